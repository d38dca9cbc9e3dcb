#include "core/analysis/op_set.h"

#include "core/rewrite/driver/reach.h"

/* A pattern of depth 1 and its guards look no further than a neighbour's neighbour. A value's
 * further users are passed over, so that a constant shared by a whole model costs no more than any
 * other value. */
enum { SHALLOW_REACH = 2, MOST_USERS = 64, MOST_USERS_OF_CONSTANT = 4 };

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
    size_t room = op_is_data_constant(value->op) ? MOST_USERS_OF_CONSTANT : MOST_USERS;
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

static void add_root(void *set, Op *root)
{
    op_set_add(set, root);
}

void op_set_add_around(OpSet *set, const Change *change, const RewriteOptions *options)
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
    for (int distance = 0; distance < SHALLOW_REACH; distance++)
        for (const size_t end = near.ops.count; next < end; next++)
            add_neighbours(&near, near.ops.at[next]);
    for (size_t i = 0; i < near.ops.count; i++)
        op_set_add(set, near.ops.at[i]);
    /* The first `next` are the changed ops and their neighbours, whose uses may have changed. */
    for (size_t i = 0; i < next; i++)
        visit_deep_roots(options, near.ops.at[i], add_root, set);
    op_set_free(&near);
}

Op *op_holder_in(const Block *block, Op *op)
{
    while (op && op->block != block)
        op = op_parent(op);
    return op;
}

void op_set_free(OpSet *set)
{
    VEC_FREE(set->ops);
    map_free(&set->places);
}
