#include "core/eval/check/excerpt.h"

static void add_outer_operands(const Op *user, const Op *outermost, ValueList *reads)
{
    for (size_t i = 0; i < user->operand_count; i++) {
        const Value *value = op_operand(user, i);
        const Op *home = value_block(value) ? value_block(value)->region->owner : value->op;
        if (!home || !op_is_within(home, outermost))
            VEC_PUSH(*reads, value);
    }
}

void op_outer_reads(const Op *op, ValueList *reads)
{
    add_outer_operands(op, op, reads);
    if (op->region_count)
        FOR_EACH_OP_UNDER (nested, op)
            add_outer_operands(nested, op, reads);
}

static void note_read(Excerpt *excerpt, const Value *value)
{
    if (map_find(&excerpt->is_read, POINTER_KEY(value)))
        return;
    map_entry(&excerpt->is_read, POINTER_KEY(value));
    VEC_PUSH(excerpt->reads, value);
}

void excerpt_add(Excerpt *excerpt, const Op *op)
{
    if (map_find(&excerpt->members, POINTER_KEY(op)))
        return;
    map_entry(&excerpt->members, POINTER_KEY(op));
    VEC_PUSH(excerpt->ops, op);
    ValueList reads = {0};
    op_outer_reads(op, &reads);
    for (size_t i = 0; i < reads.count; i++)
        note_read(excerpt, reads.at[i]);
    VEC_FREE(reads);
}

void excerpt_free(Excerpt *excerpt)
{
    VEC_FREE(excerpt->ops);
    VEC_FREE(excerpt->outputs);
    VEC_FREE(excerpt->reads);
    map_free(&excerpt->members);
    map_free(&excerpt->is_read);
}

typedef struct Survey {
    const Change *change;
    Map inserted, erased;
    OpList masks;             /* whose one op changes; they run as a whole on both sides */
    VEC(const Use *) rebound; /* by ops that are there on both sides */
    ValueList unused[SIDES];  /* results without uses, and what replaces them */
} Survey;

static bool is_changed(const Survey *survey, const Op *op)
{
    return map_find(&survey->inserted, POINTER_KEY(op)) ||
           map_find(&survey->erased, POINTER_KEY(op));
}

static bool is_in_changed_op(const Survey *survey, const Op *op)
{
    for (op = op_parent(op); op; op = op_parent(op))
        if (is_changed(survey, op))
            return true;
    return false;
}

/* Whether the op is there on just one side, whose changed ops are `own`. */
static bool belongs_to(const Survey *survey, const Map *own, const Op *op)
{
    const Map *other = own == &survey->inserted ? &survey->erased : &survey->inserted;
    return map_find(own, POINTER_KEY(op)) && !map_find(other, POINTER_KEY(op));
}

static bool is_function(const Op *op)
{
    return op->region_count && op_region(op, 0)->scope->function == op;
}

static void add_changed_ops(Survey *survey, EditKind kind, Excerpt *excerpt)
{
    const Map *own = kind == EDIT_INSERT ? &survey->inserted : &survey->erased;
    for (size_t i = 0; i < survey->change->count; i++) {
        const Op *op = survey->change->edits[i].op;
        if (survey->change->edits[i].kind != kind || op->is_note || !belongs_to(survey, own, op) ||
            is_in_changed_op(survey, op) || is_function(op))
            continue;
        if (op_is_masked(op))
            VEC_PUSH(survey->masks, op_parent(op));
        else
            excerpt_add(excerpt, op);
    }
}

static void find_outputs(Survey *survey)
{
    for (size_t i = 0; i < survey->change->count; i++) {
        const Edit *edit = &survey->change->edits[i];
        if (edit->kind != EDIT_REBIND || is_changed(survey, edit->op) ||
            is_in_changed_op(survey, edit->op))
            continue;
        if (op_is_masked(edit->op) && edit->op == block_terminator(edit->op->block))
            VEC_PUSH(survey->masks, op_parent(edit->op));
        else
            VEC_PUSH(survey->rebound, edit->use);
    }
}

/* Runs on the state before the change. Nothing else would show a result that has no use. */
static void find_unused_outputs(Survey *survey)
{
    for (size_t i = 0; i < survey->change->count; i++) {
        const Edit *edit = &survey->change->edits[i];
        if (edit->kind == EDIT_REPLACE && !edit->from->uses &&
            belongs_to(survey, &survey->erased, edit->op) && !is_in_changed_op(survey, edit->op) &&
            !op_is_masked(edit->op) && !map_find(&survey->erased, POINTER_KEY(edit->to->op))) {
            VEC_PUSH(survey->unused[SIDE_BEFORE], edit->from);
            VEC_PUSH(survey->unused[SIDE_AFTER], edit->to);
        }
    }
}

static void add_outputs(const Survey *survey, Side side, Excerpt *excerpt)
{
    for (size_t i = 0; i < survey->rebound.count; i++)
        VEC_PUSH(excerpt->outputs, survey->rebound.at[i]->value);
    for (size_t i = 0; i < survey->unused[side].count; i++)
        VEC_PUSH(excerpt->outputs, survey->unused[side].at[i]);
    for (size_t i = 0; i < survey->masks.count; i++) {
        const Op *mask = survey->masks.at[i];
        excerpt_add(excerpt, mask);
        for (size_t k = 0; k < mask->result_count; k++)
            VEC_PUSH(excerpt->outputs, &mask->results[k]);
    }
    for (size_t i = 0; i < excerpt->outputs.count; i++)
        note_read(excerpt, excerpt->outputs.at[i]);
}

void excerpts_find(const Change *change, Excerpt sides[SIDES])
{
    Survey survey = {.change = change};
    for (size_t i = 0; i < change->count; i++) {
        const Edit *edit = &change->edits[i];
        if (edit->kind == EDIT_INSERT || edit->kind == EDIT_ERASE)
            map_entry(edit->kind == EDIT_INSERT ? &survey.inserted : &survey.erased,
                      POINTER_KEY(edit->op));
    }
    add_changed_ops(&survey, EDIT_INSERT, &sides[SIDE_AFTER]);
    find_outputs(&survey);
    change_undo(change);
    add_changed_ops(&survey, EDIT_ERASE, &sides[SIDE_BEFORE]);
    find_unused_outputs(&survey);
    add_outputs(&survey, SIDE_BEFORE, &sides[SIDE_BEFORE]);
    change_redo(change);
    add_outputs(&survey, SIDE_AFTER, &sides[SIDE_AFTER]);
    map_free(&survey.inserted);
    map_free(&survey.erased);
    VEC_FREE(survey.masks);
    VEC_FREE(survey.rebound);
    for (Side side = 0; side < SIDES; side++)
        VEC_FREE(survey.unused[side]);
}
