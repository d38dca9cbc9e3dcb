/* Writes one value all over its destination. */
#include "core/ops/verify/verifier.h"

static bool verify(Verifier *verifier)
{
    const Type *value = operand_type(verifier, 0);
    const Type *outs = operand_type(verifier, 1);
    return (type_equal(value, outs->element) || has_rank(verifier, "the value", value, 0)) &&
           is_ranked(verifier, outs) && results_match_outs(verifier, 1);
}

const Family fill_family = {
    "fill",           "a fill", .least_operands = 1, .traits = PLACES_DATA | HAS_DESTINATION,
    .verify = verify,
};
