/* Reorders all its operands alike along one axis, by a comparison of two elements of each. */
#include "core/ops/verify/verifier.h"

static bool infer(Verifier *verifier, Shape *shape)
{
    const Type *input = operand_type(verifier, 0);
    int64_t axis;
    operand_shape(verifier, 0, shape);
    shape->known = input->ranked;
    return !input->ranked || read_axis(verifier, input, &axis);
}

static bool verify(Verifier *verifier)
{
    const Op *op = verifier->op;
    if (!has_results(verifier, op->operand_count) ||
        !has_region_arity(verifier, 0, 2 * (size_t)op->operand_count, 1))
        return false;
    for (size_t i = 0; i < op->operand_count; i++)
        if (!same_shapes(verifier, operand_type(verifier, i), operand_type(verifier, 0)) ||
            !same_elements(verifier, operand_type(verifier, i), op->results[i].type))
            return false;
    return has_inferred_shape(verifier);
}

static PortRole operand_role(const Op *op, size_t index)
{
    (void)op, (void)index;
    return PORT_FULL;
}

const Family sort_family = {
    "sort",
    "a sort",
    "sort",
    .least_operands = 1,
    .is_variadic = true,
    .traits = COUNTS_RESULTS,
    .counts_from_end = true,
    .axis_fields = {{FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    .needs = {FIELD_AXIS},
    .infer = infer,
    .verify = verify,
    .operand_role = operand_role,
};
