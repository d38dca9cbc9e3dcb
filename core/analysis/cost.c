#include "core/analysis/cost.h"

#include "core/attr/constant.h"

Cost cost_of_op(const Op *op)
{
    Cost cost = {.ops = !op->is_outputs};
    if (op_is_named_transpose(op)) {
        /* On buffers there is no result, and an unranked result says less than its operand. */
        const Type *result = op->result_count ? op->results[0].type : NULL;
        const Type *operand = op->operand_count ? op_operand_type(op, 0) : NULL;
        const Type *moved = result && (!operand || type_is_static(result)) ? result : operand;
        cost.transposes = 1;
        cost.transposed_bytes = moved ? type_bytes(moved) : 0;
    } else if (op_kind(op) == OP_CONSTANT) {
        const Type *type = op->results[0].type;
        cost.constant_bytes =
            type_bytes(constant_literal(op).form == LITERAL_SPLAT ? type->element : type);
    }
    return cost;
}

Cost cost_sum(Cost a, Cost b)
{
    return (Cost){a.ops + b.ops, a.transposes + b.transposes,
                  a.transposed_bytes + b.transposed_bytes, a.constant_bytes + b.constant_bytes};
}

Cost cost_under(const Op *within)
{
    Cost cost = {0};
    FOR_EACH_OP_UNDER (op, within)
        cost = cost_sum(cost, cost_of_op(op));
    return cost;
}

Cost cost_difference(Cost after, Cost before)
{
    return (Cost){after.ops - before.ops, after.transposes - before.transposes,
                  after.transposed_bytes - before.transposed_bytes,
                  after.constant_bytes - before.constant_bytes};
}

Cost cost_of_change(const Change *change)
{
    Cost cost = {0};
    for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++)
        if (edit->kind == EDIT_INSERT)
            cost = cost_sum(cost, cost_of_op(edit->op));
        else if (edit->kind == EDIT_ERASE)
            cost = cost_difference(cost, cost_of_op(edit->op));
    return cost;
}
