#include "core/ir/journal.h"

#include "core/ir/names.h"

static void unlink_from_block(Op *op)
{
    *(op->previous ? &op->previous->next : &op->block->first) = op->next;
    *(op->next ? &op->next->previous : &op->block->last) = op->previous;
    op->erased = true;
    for (size_t i = 0; i < op->result_count; i++)
        name_unlink(&op_scope(op)->module->names, &op->results[i]);
}

static void link_into_block(Op *op, Block *block, Op *before)
{
    block_link(block, op, before);
    op->erased = false;
    for (size_t i = 0; i < op->result_count; i++)
        name_link(&op_scope(op)->module->names, &op->results[i]);
}

static void give_regions(const Op *op, Op *owner)
{
    for (size_t i = 0; i < op->region_count; i++)
        op_region(op, i)->owner = owner;
}

static void swap_retyping(Retyping *retyping)
{
    Value *argument = retyping->argument;
    const Retyping in_force = {argument, argument->type, value_block(argument)->label};
    argument->type = retyping->type;
    value_block(argument)->label = retyping->label;
    *retyping = in_force;
}

static void make(const Edit *edit)
{
    Op *op = edit->op;
    switch (edit->kind) {
    case EDIT_INSERT:
        link_into_block(op, edit->before->block, edit->before);
        give_regions(op, op);
        for (size_t i = 0; i < op->operand_count; i++)
            use_link(&op->operands[i], &op_operand(op, i)->uses);
        break;
    case EDIT_ERASE:
        unlink_from_block(op);
        for (size_t i = 0; i < op->operand_count; i++)
            use_unlink(&op->operands[i]);
        break;
    case EDIT_REBIND:
        use_unlink(edit->use);
        edit->use->value = edit->to;
        edit->use->rebound = true;
        use_link(edit->use, &edit->to->uses);
        break;
    case EDIT_RETYPE:
        swap_retyping(edit->retyping);
        break;
    case EDIT_REPLACE:
        break;
    }
}

/* An unlinked op or use still knows its neighbours, and they are back by the time it returns. */
static void take_back(const Edit *edit)
{
    Op *op = edit->op;
    switch (edit->kind) {
    case EDIT_INSERT:
        for (size_t i = op->operand_count; i-- > 0;)
            use_unlink(&op->operands[i]);
        give_regions(op, edit->former_owner);
        unlink_from_block(op);
        break;
    case EDIT_ERASE:
        for (size_t i = op->operand_count; i-- > 0;)
            use_link(&op->operands[i], op->operands[i].link);
        link_into_block(op, op->block, op->next);
        break;
    case EDIT_REBIND:
        use_unlink(edit->use);
        edit->use->value = edit->from;
        edit->use->rebound = edit->was_rebound;
        use_link(edit->use, edit->link);
        break;
    case EDIT_RETYPE:
        swap_retyping(edit->retyping);
        break;
    case EDIT_REPLACE:
        break;
    }
}

static void record(Journal *journal, Edit edit)
{
    VEC_PUSH(journal->edits, edit);
    make(&edit);
}

void journal_begin(Journal *journal, Module *module)
{
    journal->module = module;
    journal->edits.count = 0;
    journal->open = (Change){.memory_before = module->ops, .op_ids_before = module->op_ids};
}

void journal_insert(Journal *journal, Op *op, Op *before)
{
    op->position = before->position;
    Op *former_owner = op->region_count ? op_region(op, 0)->owner : NULL;
    record(journal,
           (Edit){.kind = EDIT_INSERT, .op = op, .before = before, .former_owner = former_owner});
}

void journal_erase(Journal *journal, Op *op)
{
    for (size_t i = 0; i < op->region_count; i++) {
        const Region *region = op_region(op, i);
        for (Block *block = region->first; block && region->owner == op; block = block->next)
            for (Op *nested = block_last(block), *previous; nested; nested = previous) {
                previous = op_previous(nested);
                journal_erase(journal, nested);
            }
    }
    record(journal, (Edit){.kind = EDIT_ERASE, .op = op});
}

void journal_rebind(Journal *journal, Use *use, Value *to)
{
    record(journal, (Edit){.kind = EDIT_REBIND,
                           .op = use->user,
                           .was_rebound = use->rebound,
                           .from = use->value,
                           .to = to,
                           .use = use,
                           .link = use->link});
}

void journal_replace(Journal *journal, Value *from, Value *to)
{
    record(journal, (Edit){.kind = EDIT_REPLACE, .op = from->op, .from = from, .to = to});
    while (from != to && from->uses)
        journal_rebind(journal, from->uses, to);
}

void journal_retype(Journal *journal, Value *argument, const Type *type, Span label)
{
    Retyping *retyping = ARENA_NEW(&journal->module->ops, Retyping, 1);
    *retyping = (Retyping){argument, type, label};
    record(journal, (Edit){.kind = EDIT_RETYPE,
                           .op = value_block(argument)->region->owner,
                           .retyping = retyping});
}

Change journal_commit(Journal *journal)
{
    Change change = journal->open;
    change.count = journal->edits.count;
    change.edits =
        arena_copy(&journal->module->ops, journal->edits.at, change.count * sizeof(Edit));
    return change;
}

Change change_join(Module *module, const Change *changes, size_t count)
{
    Change joined = changes[0];
    if (count == 1)
        return joined;
    for (size_t i = 1; i < count; i++)
        joined.count += changes[i].count;
    joined.edits = ARENA_NEW(&module->ops, Edit, joined.count);
    for (size_t i = 0, at = 0; i < count; at += changes[i++].count)
        memcpy(joined.edits + at, changes[i].edits, changes[i].count * sizeof(Edit));
    return joined;
}

void change_undo(const Change *change)
{
    for (size_t i = change->count; i-- > 0;)
        take_back(&change->edits[i]);
}

void change_redo(const Change *change)
{
    for (size_t i = 0; i < change->count; i++)
        make(&change->edits[i]);
}

void change_forget(Module *module, Change *change)
{
    if (module->ops.next == (char *)(change->edits + change->count))
        module->ops.next = (char *)change->edits;
    change->count = 0;
}

void change_discard(Module *module, const Change *change)
{
    const Change discarded = *change;
    change_undo(&discarded);
    module->op_ids = discarded.op_ids_before;
    arena_rewind(&module->ops, &discarded.memory_before);
}
