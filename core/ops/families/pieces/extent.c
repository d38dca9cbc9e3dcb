/* The extent of one axis, which an operand or an attribute names. */
#include "core/ops/verify/verifier.h"
#include "core/text/type_reader.h"

static const Type *implied_result(const Op *op, const Signature *signature)
{
    (void)signature;
    return type_read(op_scope(op), SPAN("index"));
}

static bool verify(Verifier *verifier)
{
    int64_t axis;
    if (verifier->op->operand_count == 1)
        return read_axis(verifier, operand_type(verifier, 0), &axis);
    return has_rank(verifier, "the axis", operand_type(verifier, 1), 0) &&
           has_rank(verifier, "the result", result_type(verifier), 0);
}

/* Where an attribute names the axis, the result is a list of one. */
static bool infer(Verifier *verifier, Shape *shape)
{
    *shape = (Shape){verifier->op->operand_count == 1, .extents = {1, {1}}};
    return true;
}

static const char *obstacle(const Op *op)
{
    return op->operand_count == 1 ? NULL : no_other_layout;
}

static PortRole result_role(const Op *op, size_t index)
{
    (void)op;
    (void)index;
    return PORT_FIXED;
}

const Family extent_family = {
    "extent",
    "an extent",
    .least_operands = 1,
    .traits = IMPLIES_INDICES | TOUCHES_NO_MEMORY,
    .axis_fields = {{FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    .needs = {FIELD_AXIS},
    .implied_result = implied_result,
    .infer = infer,
    .verify = verify,
    .obstacle = obstacle,
    .result_role = result_role,
};
