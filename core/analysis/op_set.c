#include "core/analysis/op_set.h"

#include "core/ops/op_table.h"

/* No pattern looks further from its root than a producer's producer. A value's further users are
 * passed over, so that a constant shared by a whole model costs no more than any other value. */
enum { PATTERN_REACH = 2, MOST_USERS = 64, MOST_USERS_OF_CONSTANT = 4 };

bool op_set_add(OpSet *set, Op *op)
{
    if (!op || op_set_has(set, op))
        return false;
    map_entry(&set->places, POINTER_KEY(op))->number = set->ops.count;
    VEC_PUSH(set->ops, op);
    return true;
}

bool op_set_has(const OpSet *set, const Op *op)
{
    return map_find(&set->places, POINTER_KEY(op)) != NULL;
}

static void add_ends(OpSet *set, const Value *value)
{
    size_t room = op_kind(value->op) == OP_CONSTANT ? MOST_USERS_OF_CONSTANT : MOST_USERS;
    op_set_add(set, value->op);
    for (const Use *use = value->uses; use && room > 0; use = use->next, room--)
        op_set_add(set, use->user);
}

static void add_neighbours(OpSet *set, const Op *op)
{
    for (size_t i = 0; i < op->operand_count && i < MOST_USERS; i++)
        add_ends(set, op_operand(op, i));
    for (size_t i = 0; i < op->result_count && i < MOST_USERS; i++)
        add_ends(set, &op->results[i]);
}

void op_set_add_around(OpSet *set, const Change *change)
{
    OpSet near = {0};
    for (size_t i = 0; i < change->count; i++) {
        const Edit *edit = &change->edits[i];
        op_set_add(&near, edit->op);
        if (edit->kind == EDIT_REBIND) {
            add_ends(&near, edit->from);
            add_ends(&near, edit->to);
        }
    }
    size_t next = 0;
    for (int distance = 0; distance < PATTERN_REACH; distance++)
        for (const size_t end = near.ops.count; next < end; next++)
            add_neighbours(&near, near.ops.at[next]);
    for (size_t i = 0; i < near.ops.count; i++)
        op_set_add(set, near.ops.at[i]);
    op_set_free(&near);
}

void op_set_free(OpSet *set)
{
    VEC_FREE(set->ops);
    map_free(&set->places);
}
