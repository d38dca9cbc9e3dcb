/* Combines a vector's elements along some axes with an accumulator. */
#include "core/ops/verify/verifier.h"

static bool infer(Verifier *verifier, Shape *shape)
{
    const Type *source = operand_type(verifier, 0);
    Ints axes;
    if (!read_axes(verifier, FIELD_DIMENSIONS, source, &axes))
        return false;
    shape->known = true;
    add_other_extents(shape, source, &axes);
    return true;
}

static bool verify(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    Shape kept = {0};
    return has_kind(verifier, operand_type(verifier, 0), TYPE_VECTOR) && keeps_elements(verifier) &&
           infer(verifier, &kept) &&
           (verifier->op->operand_count < 2 ||
            same_types(verifier, operand_type(verifier, 1), result)) &&
           has_kind(verifier, result, kept.extents.count ? TYPE_VECTOR : TYPE_SCALAR) &&
           has_exact_shape(verifier, "the result", result, &kept.extents, kept.scalable);
}

static PortRole result_role(const Op *op, size_t index)
{
    (void)index;
    return op->results[0].type->rank ? PORT_PART : PORT_FIXED;
}

static PortRole operand_role(const Op *op, size_t index)
{
    return index ? result_role(op, 0) : PORT_FULL;
}

const Family multi_reduction_family = {
    "multi_reduction",
    "a multi_reduction",
    "reduce",
    .least_operands = 1,
    .traits = IS_MASKABLE,
    .axis_fields = {{FIELD_DIMENSIONS, FIELD_NAMES_AXES, "dimensions"}},
    .other_fields = {FIELD_KIND},
    .needs = {FIELD_DIMENSIONS},
    .infer = infer,
    .verify = verify,
    .operand_role = operand_role,
    .result_role = result_role,
    .plan = plan_reduced_axes,
};
