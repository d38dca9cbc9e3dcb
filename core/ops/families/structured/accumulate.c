/* Reduces its inputs along some axes into as many destinations, as linalg.reduce does. */
#include "core/ops/verify/verifier.h"

static bool verify(Verifier *verifier)
{
    const Op *op = verifier->op;
    const size_t count = op->operand_count / 2;
    const Type *input = operand_type(verifier, 0);
    Ints axes;
    if (op->operand_count % 2)
        return refuse(verifier, "each input should have one destination");
    if (!is_ranked(verifier, input) || !read_axes(verifier, FIELD_DIMENSIONS, input, &axes))
        return false;
    Shape kept = {0};
    add_other_extents(&kept, input, &axes);
    for (size_t i = 0; i < count; i++)
        if (!same_shapes(verifier, input, operand_type(verifier, i)) ||
            !is_ranked(verifier, operand_type(verifier, count + i)) ||
            !has_shape(verifier, "a destination", operand_type(verifier, count + i), &kept.extents))
            return false;
    Span applied;
    return results_match_outs(verifier, count) &&
           ((!op->region_count && reduce_applied_op(op, &applied)) ||
            has_region_arity(verifier, 0, 2 * count, count));
}

static const char *obstacle(const Op *op)
{
    return op_is_pure(op) && !op_reads_loop_indices(op)
               ? NULL
               : "its body has an op that may depend on the loop order";
}

static PortRole operand_role(const Op *op, size_t index)
{
    return index < op->operand_count / 2 ? PORT_FULL : PORT_PART;
}

const Family accumulate_family = {
    "accumulate",
    "a reduction",
    "reduce",
    .least_operands = 1,
    .is_variadic = true,
    .traits = HAS_DESTINATION | COUNTS_RESULTS,
    .axis_fields = {{FIELD_DIMENSIONS, FIELD_NAMES_AXES, "dimensions"}},
    .needs = {FIELD_DIMENSIONS},
    .verify = verify,
    .adds_to_destination = true,
    .obstacle = obstacle,
    .operand_role = operand_role,
    .result_role = role_of_part,
    .plan = plan_reduced_axes,
};
