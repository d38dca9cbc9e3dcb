/* The extent of one axis, which an operand names. */
#include "core/ops/verify/verifier.h"
#include "core/text/type_reader.h"

static const Type *implied_result(const Op *op, const Signature *signature)
{
    (void)signature;
    return type_read(op_scope(op), SPAN("index"));
}

static bool verify(Verifier *verifier)
{
    return has_rank(verifier, "the axis", operand_type(verifier, 1), 0) &&
           has_rank(verifier, "the result", result_type(verifier), 0);
}

const Family extent_family = {
    "extent",
    "an extent",
    .least_operands = 1,
    .traits = IMPLIES_INDICES | TOUCHES_NO_MEMORY,
    .other_fields = {FIELD_AXIS},
    .needs = {FIELD_AXIS},
    .implied_result = implied_result,
    .verify = verify,
};
