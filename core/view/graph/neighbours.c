#include "core/view/graph/neighbours.h"

#include "core/ops/fields/fields.h"

enum { MAX_NESTED_OPERANDS = 200 };

static void add_input(Inputs *inputs, Value *value)
{
    if (inputs->count < MAX_INPUTS)
        inputs->at[inputs->count++] = value;
    else
        inputs->left_out++;
}

static bool is_new_capture(const Inputs *inputs, const Value *value, const Op *op)
{
    for (int i = 0; i < inputs->count; i++)
        if (inputs->at[i] == value)
            return false;
    const Op *definer = value_block(value) ? value_block(value)->region->owner : value->op;
    return definer ? !op_is_within(definer, op) : op_region(op, 0)->scope == op_scope(op);
}

Inputs op_inputs(const Op *op)
{
    Inputs inputs = {0};
    for (size_t i = 0; i < op->operand_count && i < MAX_INPUTS; i++)
        add_input(&inputs, op_operand(op, i));
    inputs.left_out = op->operand_count - (size_t)inputs.count;
    int budget = MAX_NESTED_OPERANDS;
    for (const Op *nested = op_walk_next(op, op); nested && budget-- > 0;
         nested = op_walk_next(nested, op))
        for (size_t i = 0; i < nested->operand_count && budget-- > 0; i++)
            if (is_new_capture(&inputs, op_operand(nested, i), op))
                add_input(&inputs, op_operand(nested, i));
    return inputs;
}

int op_compare_order(const void *a, const void *b)
{
    const Op *first = *(const Op *const *)a, *second = *(const Op *const *)b;
    return first == second ? 0 : op_precedes(first, second) ? -1 : 1;
}

static bool lists(const Users *users, const Op *op)
{
    for (int i = 0; i < users->count; i++)
        if (users->at[i] == op)
            return true;
    return false;
}

void value_users(const Value *value, const Region *region, Users *users)
{
    users->count = 0;
    const Use *use = value->uses;
    for (int seen = 0; use && seen < MAX_USERS; seen++, use = use->next) {
        Op *user = use->user;
        while (user->block && user->block->region != region)
            user = op_parent(user);
        if (user->block && !lists(users, user))
            users->at[users->count++] = user;
    }
    users->has_more = use != NULL;
    qsort(users->at, (size_t)users->count, sizeof *users->at, op_compare_order);
}

Op *value_producer(const Value *value, const Region *region)
{
    return value->op && value->op->block->region == region ? value->op : NULL;
}

bool op_spells_input(const Op *op, int index)
{
    Perm perm;
    return op_is_transpose(op) && op_field_operand(op, FIELD_PERMUTATION) == index &&
           transpose_permutation(op, &perm);
}

Op *op_first_with_operand(Op *op)
{
    while (op && !op->operand_count && op_next(op))
        op = op_next(op);
    return op;
}
