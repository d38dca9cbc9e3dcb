/* Batch normalisation: inference, training, and the gradient. The first operand and result, and a
 * gradient's last operand, are whole; all else is per feature. */
#include "core/ops/verify/verifier.h"

static bool is_whole(const Op *op, size_t operand)
{
    return operand == 0 || (operand == 4 && op->def->traits & GIVES_STATISTICS);
}

static bool infer(Verifier *verifier, Shape *shape)
{
    operand_shape(verifier, 0, shape);
    shape->known = operand_type(verifier, 0)->ranked;
    return true;
}

static bool verify(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Type *input = operand_type(verifier, 0);
    int64_t axis;
    if (!has_results(verifier, has_trait(verifier, GIVES_STATISTICS) ? 3 : 1) ||
        !read_axis(verifier, input, &axis) || !keeps_elements(verifier) ||
        !same_shapes(verifier, input, result_type(verifier)))
        return false;
    const Ints features = {1, {input->ranked ? input->extents[axis] : DYNAMIC_EXTENT}};
    for (size_t i = 1; i < op->operand_count; i++) {
        const Type *operand = operand_type(verifier, i);
        if (!same_elements(verifier, input, operand) ||
            !(is_whole(op, i) ? same_shapes(verifier, input, operand)
                              : has_shape(verifier, "a per-feature operand", operand, &features)))
            return false;
    }
    for (size_t i = 1; i < op->result_count; i++)
        if (!has_shape(verifier, "a per-feature result", op->results[i].type, &features))
            return false;
    return true;
}

static PortRole operand_role(const Op *op, size_t index)
{
    return is_whole(op, index) ? PORT_FULL : PORT_FIXED;
}

static PortRole result_role(const Op *op, size_t index)
{
    (void)op;
    return index ? PORT_FIXED : PORT_FULL;
}

const Family batch_norm_family = {
    "batch_norm",
    "a batch normalisation",
    "batch-norm",
    .least_operands = 3,
    .traits = COUNTS_RESULTS,
    .axis_fields = {{FIELD_AXIS, FIELD_NAMES_AXES, "feature axis"}},
    .needs = {FIELD_AXIS},
    .infer = infer,
    .verify = verify,
    .operand_role = operand_role,
    .result_role = result_role,
};
