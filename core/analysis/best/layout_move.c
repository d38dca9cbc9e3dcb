/* Turns a labelling into steps. A member flips when a transpose of the right layout is forced
 * across it, and that leaves such a transpose beside each of its neighbours. */
#include "core/analysis/best/descent.h"
#include "core/base/hash.h"

typedef VEC(Member *) Members;

static bool force(Descent *descent, Op *root, PatternTrait direction)
{
    for (size_t i = 0; i < descent->forcing.count; i++) {
        const Pattern *pattern = descent->forcing.at[i];
        if (pattern->rule->traits & direction &&
            trial_apply(&descent->trial, (Candidate){pattern, root}, &descent->options))
            return true;
    }
    return false;
}

static bool hoist_across(Descent *descent, const Member *member)
{
    const Op *op = member->op;
    for (size_t i = 0; i < op->result_count; i++) {
        const PortRole role = axes_result_role(op, i);
        Perm perm;
        FOR_EACH_USE (use, &op->results[i])
            if (role != PORT_FIXED && use == use->user->operands &&
                is_known_transpose(use->user, &perm) &&
                perm_equal(&perm, relayout_perm(&member->plan, role)))
                return force(descent, use->user, TRAIT_HOISTS);
    }
    return false;
}

/* The layout in which the operand's transpose is not needed. */
static bool layout_without_operand(const Op *op, size_t index, Perm *layout)
{
    if (axes_operand_role(op, index) == PORT_FIXED ||
        !is_known_transpose(op_operand(op, index)->op, layout))
        return false;
    *layout = perm_inverse(layout);
    return true;
}

static bool has_wanted_operand(const Member *member, size_t *transposed_before)
{
    *transposed_before = 0;
    for (size_t i = 0; i < member->op->operand_count; i++) {
        Perm layout;
        if (!layout_without_operand(member->op, i, &layout))
            continue;
        if (perm_equal(&layout, relayout_perm(&member->plan, axes_operand_role(member->op, i))))
            return true;
        ++*transposed_before;
    }
    return false;
}

static Op *successor_of(const Descent *descent, const Op *op)
{
    const Change *change = &VEC_LAST(descent->trial.steps).change;
    for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++)
        if (edit->kind == EDIT_INSERT && edit->op->def == op->def && edit->op->block == op->block)
            return edit->op;
    return NULL;
}

/* A sink follows the first transposed operand. If that is another than the wanted one, it is a
 * transposed operand no longer afterwards, and a second sink follows the next. */
static bool sink_across(Descent *descent, const Member *member)
{
    size_t before;
    if (!has_wanted_operand(member, &before) || before > 1 ||
        !force(descent, member->op, TRAIT_SINKS))
        return false;
    Op *successor = before ? successor_of(descent, member->op) : NULL;
    if (successor)
        force(descent, successor, TRAIT_SINKS);
    return true;
}

static void queue_member(Members *queue, const LayoutGroup *group, const Op *op, uint32_t piece)
{
    Member *member = layout_group_find(group, op);
    if (member && member->flipped && member->piece == piece)
        VEC_PUSH(*queue, member);
}

static void queue_neighbours(Members *queue, const LayoutGroup *group, const Member *member)
{
    const Op *op = member->op;
    for (size_t i = 0; i < op->operand_count; i++)
        queue_member(queue, group, op_operand(op, i)->op, member->piece);
    for (size_t i = 0; i < op->result_count; i++)
        FOR_EACH_USE (use, &op->results[i])
            queue_member(queue, group, use->user, member->piece);
}

/* `queue` starts as the members of one piece. */
static bool flip_piece(Descent *descent, const LayoutGroup *group, Members *queue)
{
    const size_t first = descent->trial.steps.count;
    for (size_t next = 0; next < queue->count && descent_spend(descent, 1); next++) {
        const Member *member = queue->at[next];
        if (member->op->erased)
            continue;
        const size_t queued = queue->count;
        queue_neighbours(queue, group, member);
        if (!hoist_across(descent, member) && !sink_across(descent, member))
            queue->count = queued;
    }
    descent_tidy(descent, first);
    return descent_keep_if_better(descent, first);
}

typedef struct Tally {
    size_t kept, refused;
} Tally;

static Tally flip_pieces(Descent *descent, const LayoutGroup *group)
{
    const size_t count = group->members.count;
    Members *pieces = memory_zeroed(count, sizeof *pieces);
    for (Member *member = group->members.at; member < group->members.at + count; member++)
        if (member->flipped)
            VEC_PUSH(pieces[member->piece], member);
    Tally tally = {0};
    descent_spend(descent, count);
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].count)
            ++*(flip_piece(descent, group, &pieces[i]) ? &tally.kept : &tally.refused);
        VEC_FREE(pieces[i]);
    }
    free(pieces);
    return tally;
}

static uint64_t attempt_key(const Op *op, const Relayout *plan, bool hoists)
{
    return hash_span((Span){(const char *)plan->full.axis, (size_t)plan->full.rank},
                     (uint64_t)op->id << 1 | hoists);
}

/* Any member would grow the same group, so `tried` gets them all. */
static bool try_layout(Descent *descent, Map *tried, Op *op, PortRole role, const Perm *perm,
                       bool hoists)
{
    Relayout plan;
    if (role == PORT_FIXED || !axes_plan(op, role, perm, &plan, NULL) ||
        map_find(tried, attempt_key(op, &plan, hoists)))
        return false;
    LayoutGroup group = layout_group_grow(op, role, perm, descent->most_members);
    if (descent->largest_group < group.members.count)
        descent->largest_group = group.members.count;
    for (size_t i = 0; i < group.members.count; i++)
        map_entry(tried, attempt_key(group.members.at[i].op, &group.members.at[i].plan, hoists));
    const bool in_order = descent->in_order;
    const bool was_hopeful = layout_group_label(&group, (Assumptions){true, hoists, in_order});
    Tally tally = flip_pieces(descent, &group);
    if (was_hopeful && tally.refused && !tally.kept) {
        layout_group_label(&group, (Assumptions){false, hoists, in_order});
        tally = flip_pieces(descent, &group);
    }
    layout_group_free(&group);
    return tally.kept > 0;
}

static bool try_transpose(Descent *descent, Map *tried, const Op *transpose, const Perm *perm)
{
    const Value *operand = op_operand(transpose, 0);
    Op *producer = operand->op;
    if (producer && axes_described(producer, NULL) &&
        try_layout(descent, tried, producer,
                   axes_result_role(producer, (size_t)(operand - producer->results)), perm, true))
        return true;
    const Perm inverse = perm_inverse(perm);
    FOR_EACH_USE (use, &transpose->results[0])
        if (axes_described(use->user, NULL) &&
            try_layout(descent, tried, use->user,
                       axes_operand_role(use->user, (size_t)(use - use->user->operands)), &inverse,
                       false))
            return true;
    return false;
}

bool descent_move_layouts(Descent *descent, const OpSet *ops)
{
    Map tried = {0};
    bool moved = false;
    for (size_t i = 0; i < ops->ops.count && descent_spend(descent, 1); i++) {
        Perm perm;
        if (!ops->ops.at[i]->erased && is_known_transpose(ops->ops.at[i], &perm))
            moved |= try_transpose(descent, &tried, ops->ops.at[i], &perm);
    }
    map_free(&tried);
    return moved;
}
