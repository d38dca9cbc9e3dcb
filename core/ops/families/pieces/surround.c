/* Pads a tensor with what its body yields for each index, as tensor.pad does. */
#include "core/ops/layouts/mixed_list.h"
#include "core/ops/verify/verifier.h"

static bool infer(Verifier *verifier, Shape *shape)
{
    const Type *source = operand_type(verifier, 0);
    operand_shape(verifier, 0, shape);
    for (Field field = FIELD_LOW; field <= FIELD_HIGH; field++) {
        MixedList edge;
        if (!read_mixed_list(verifier, field, &edge) ||
            !has_length(verifier, field, &edge.numbers, source->rank))
            return false;
        for (int axis = 0; axis < source->rank; axis++) {
            int64_t *extent = &shape->extents.at[axis];
            *extent = *extent < 0 || edge.numbers.at[axis] == MIXED_OPERAND
                          ? DYNAMIC_EXTENT
                          : saturating_add(*extent, edge.numbers.at[axis]);
        }
    }
    return true;
}

static bool verify(Verifier *verifier)
{
    const Type *source = operand_type(verifier, 0);
    return is_ranked(verifier, source) && verify_movement(verifier) &&
           has_region_arity(verifier, 0, (size_t)source->rank, 1);
}

static const char *obstacle(const Op *op)
{
    const Block *body = op_entry(op, 0);
    for (size_t i = 0; i < body->argument_count; i++)
        if (body->arguments[i]->uses)
            return "its padding depends on the index";
    return op_is_pure(op) ? NULL : "its body has an op that may have effects";
}

const Family surround_family = {
    "surround",
    "a pad",
    "pad",
    .least_operands = 1,
    .is_variadic = true,
    .traits = IMPLIES_INDICES,
    .axis_fields = {{FIELD_LOW, FIELD_MIXED_PER_AXIS, "low"},
                    {FIELD_HIGH, FIELD_MIXED_PER_AXIS, "high"}},
    .needs = {FIELD_LOW},
    .infer = infer,
    .verify = verify,
    .obstacle = obstacle,
};
