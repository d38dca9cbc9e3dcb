/* Any function of the whole line along one axis, or of all the elements along several, that
 * keeps the shape: a softmax, a running sum. */
#include "core/ops/verify/verifier.h"

static bool infer(Verifier *verifier, Shape *shape)
{
    const Op *op = verifier->op;
    const Type *input = operand_type(verifier, 0);
    Ints axes;
    operand_shape(verifier, 0, shape);
    shape->known = input->ranked;
    return op_field_is_dynamic(op, FIELD_AXIS) || op_field_is_dynamic(op, FIELD_DIMENSIONS) ||
           read_axis_or_axes(verifier, input, &axes);
}

const Family along_family = {
    "along",
    "an op along an axis",
    "along",
    .least_operands = 1,
    .functions = LINE_FUNCTIONS,
    .axis_fields = {{FIELD_AXIS, FIELD_NAMES_AXES, "axis"},
                    {FIELD_DIMENSIONS, FIELD_LISTS_AXES, "dimensions"}},
    .needs = {FIELD_AXIS, FIELD_DIMENSIONS},
    .infer = infer,
    .verify = has_inferred_shape,
};
