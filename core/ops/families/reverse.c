/* Turns its operand round along some axes. */
#include "core/ops/verify/verifier.h"

static bool infer(Verifier *verifier, Shape *shape)
{
    const Op *op = verifier->op;
    const Type *input = operand_type(verifier, 0);
    Ints axes;
    operand_shape(verifier, 0, shape);
    shape->known = input->ranked;
    return op_field_is_dynamic(op, FIELD_DIMENSIONS) || is_along_a_scalar(op, &axes) ||
           read_axis_or_axes(verifier, input->ranked ? input : result_type(verifier), &axes);
}

const Family reverse_family = {
    "reverse",
    "a reverse",
    "reverse",
    .least_operands = 1,
    .axis_fields = {{FIELD_DIMENSIONS, FIELD_NAMES_AXES, "dimensions"},
                    {FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    .needs = {FIELD_DIMENSIONS, FIELD_AXIS},
    .infer = infer,
    .verify = verify_movement,
};
