#include "core/analysis/best/descent.h"
#include "core/ops/build/make.h"

bool is_known_transpose(const Op *op, Perm *perm)
{
    return op_is_transpose(op) && op->result_count && transpose_permutation(op, perm);
}

bool value_has_no_layout(const Value *value)
{
    return value->type->rank < 2 || transposing_is_free(value);
}

Member *layout_group_find(const LayoutGroup *group, const Op *op)
{
    const MapEntry *place = map_find(&group->places, POINTER_KEY(op));
    return place ? &group->members.at[place->number] : NULL;
}

static bool may_join(const LayoutGroup *group, const Op *op)
{
    return op && !layout_group_find(group, op) && axes_described(op, NULL);
}

static void join(LayoutGroup *group, Op *op, PortRole role, const Perm *perm)
{
    Member member = {.op = op};
    if (role == PORT_FIXED || !axes_plan(op, role, perm, &member.plan, NULL))
        return;
    map_entry(&group->places, POINTER_KEY(op))->number = group->members.count;
    VEC_PUSH(group->members, member);
}

static void spread(LayoutGroup *group, Map *seen, const Value *value, const Perm *perm)
{
    if (perm_is_identity(perm) || value_has_no_layout(value) ||
        map_entry(seen, POINTER_KEY(value))->number++)
        return;
    Op *producer = value->op;
    if (may_join(group, producer))
        join(group, producer, axes_result_role(producer, (size_t)(value - producer->results)),
             perm);
    FOR_EACH_USE (use, value)
        if (may_join(group, use->user))
            join(group, use->user,
                 axes_operand_role(use->user, (size_t)(use - use->user->operands)), perm);
}

LayoutGroup layout_group_grow(Op *op, PortRole role, const Perm *perm, size_t most_members)
{
    LayoutGroup group = {0};
    Map seen = {0};
    join(&group, op, role, perm);
    for (size_t next = 0; next < group.members.count && group.members.count < most_members;
         next++) {
        const Member member = group.members.at[next];
        op = member.op;
        for (size_t i = 0; i < op->operand_count; i++)
            if ((role = axes_operand_role(op, i)) != PORT_FIXED)
                spread(&group, &seen, op_operand(op, i), relayout_perm(&member.plan, role));
        for (size_t i = 0; i < op->result_count; i++)
            if ((role = axes_result_role(op, i)) != PORT_FIXED)
                spread(&group, &seen, &op->results[i], relayout_perm(&member.plan, role));
    }
    map_free(&seen);
    return group;
}

void layout_group_free(LayoutGroup *group)
{
    VEC_FREE(group->members);
    map_free(&group->places);
}
