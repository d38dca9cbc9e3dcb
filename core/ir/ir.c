#include "core/ir/ir.h"

void module_free(Module *module)
{
    if (!module)
        return;
    if (module->workspace)
        module->free_workspace(module->workspace);
    for (size_t i = 0; i < module->scopes.count; i++) {
        Scope *scope = module->scopes.at[i];
        VEC_FREE(scope->undefined);
        map_free(&scope->aliases);
        map_free(&scope->resources);
    }
    VEC_FREE(module->scopes);
    VEC_FREE(module->constants);
    VEC_FREE(module->forms);
    map_free(&module->forms_of_new_ops);
    free(module->names.buckets);
    VEC_FREE(module->names.pages);
    VEC_FREE(module->names.namesakes);
    map_free(&module->types);
    map_free(&module->examples);
    map_free(&module->permutations);
    map_free(&module->functions);
    map_free(&module->signatures);
    map_free(&module->literals);
    arena_free(&module->ops);
    arena_free(&module->tables);
    if (!module->source_is_mapped)
        free((void *)module->source.data);
    free(module->path);
    free(module);
}

uint16_t module_new_form(Module *module)
{
    return module->form_count < UINT16_MAX ? ++module->form_count : 0;
}

struct SpareMemory {
    struct SpareMemory *next;
    size_t size;
};

void *module_take(Module *module, size_t size)
{
    struct SpareMemory *spare = module->spare;
    if (!spare || spare->size < size)
        return arena_take(&module->ops, size);
    module->spare = spare->next;
    return spare;
}

static Op *skip_notes(Op *op)
{
    while (op && op->is_note)
        op = op->next;
    return op;
}

static Op *skip_notes_backwards(Op *op)
{
    while (op && op->is_note)
        op = op->previous;
    return op;
}

Op *block_first(const Block *block)
{
    return skip_notes(block->first);
}

Op *block_last(const Block *block)
{
    return skip_notes_backwards(block->last);
}

Op *op_next(const Op *op)
{
    return skip_notes(op->next);
}

Op *op_previous(const Op *op)
{
    return skip_notes_backwards(op->previous);
}

static Op *first_from_block(const Block *block)
{
    for (; block; block = block->next) {
        Op *op = block_first(block);
        if (op)
            return op;
    }
    return NULL;
}

static Op *first_from_region(const Op *owner, size_t region)
{
    for (; region < owner->region_count; region++) {
        Op *op = first_from_block(op_entry(owner, region));
        if (op)
            return op;
    }
    return NULL;
}

Op *op_walk_next(const Op *op, const Op *within)
{
    op_prefetch_ahead(op);
    if (!op->region_count && op->next && !op->next->is_note && op != within)
        return op->next;
    Op *next = first_from_region(op, 0);
    for (; !next && op != within; op = op_parent(op)) {
        next = op_next(op);
        if (!next)
            next = first_from_block(op->block->next);
        if (!next)
            next = first_from_region(op_parent(op), op->block->region->index + 1);
    }
    return next;
}

bool op_is_within(const Op *op, const Op *ancestor)
{
    while (op && op != ancestor)
        op = op_parent(op);
    return op != NULL;
}

bool op_precedes(const Op *a, const Op *b)
{
    if (a->position != b->position)
        return a->position < b->position;
    for (const Op *op = a->next; op && op->position == a->position; op = op->next)
        if (op == b)
            return true;
    return false;
}

bool op_is_unused(const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        if (op->results[i].uses || op->results[i].uses_unsure)
            return false;
    return true;
}

size_t value_use_count(const Value *value)
{
    size_t count = 0;
    FOR_EACH_USE (use, value)
        count++;
    return count;
}

Op *value_only_user(const Value *value)
{
    FOR_EACH_USE (use, value)
        if (use->user != value->uses->user)
            return NULL;
    return value->uses ? value->uses->user : NULL;
}

static size_t op_bytes(size_t operands, size_t results, size_t regions)
{
    return sizeof(Op) + operands * sizeof(Use) + regions * sizeof(RegionSlot) +
           results * sizeof(Value);
}

static Op *lay_out(Op *op, size_t operands, size_t results, size_t regions)
{
    memset(op, 0, op_bytes(operands, results, regions));
    op->results = (Value *)((char *)op + op_bytes(operands, 0, regions));
    op->operand_count = (uint32_t)operands;
    op->result_count = (uint32_t)results;
    op->region_count = (uint32_t)regions;
    op->text = "";
    for (size_t i = 0; i < operands; i++)
        op->operands[i].user = op;
    for (size_t i = 0; i < results; i++)
        op->results[i].op = op;
    return op;
}

Op *op_allocate(Arena *arena, size_t operands, size_t results, size_t regions)
{
    return lay_out(arena_take(arena, op_bytes(operands, results, regions)), operands, results,
                   regions);
}

Op *op_create(Module *module, size_t operands, size_t results, size_t regions)
{
    Op *op = lay_out(module_take(module, op_bytes(operands, results, regions)), operands, results,
                     regions);
    op->id = module->op_ids++;
    return op;
}

Value *argument_create(Module *module, Block *block)
{
    Argument *argument = ARENA_NEW(&module->ops, Argument, 1);
    *argument = (Argument){{.is_argument = true}, block};
    return &argument->value;
}

void op_recycle(Op *op)
{
    Module *module = op_scope(op)->module;
    const size_t size = op_bytes(op->operand_count, 0, op->region_count);
    /* Results that the text leaves unnamed are added later, elsewhere. */
    const size_t results = (char *)op->results == (char *)op + size ? op->result_count : 0;
    const struct SpareMemory spare = {module->spare, size + results * sizeof(Value)};
    module->spare = memcpy(op, &spare, sizeof spare);
}

void use_link(Use *use, Use **link)
{
    use->next = *link;
    use->link = link;
    if (use->next)
        use->next->link = &use->next;
    *link = use;
}

void use_unlink(Use *use)
{
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
}

void block_link(Block *block, Op *op, Op *before)
{
    op->block = block;
    op->next = before;
    op->previous = before ? before->previous : block->last;
    *(op->previous ? &op->previous->next : &block->first) = op;
    *(before ? &before->previous : &block->last) = op;
}
