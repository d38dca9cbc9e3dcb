/* A tensor with a shape and no contents, or any value that must not be used. */
#include "core/ops/verify/verifier.h"

static bool verify(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    uint32_t dynamic = 0;
    for (int i = 0; i < result->rank; i++)
        dynamic += result->extents[i] == DYNAMIC_EXTENT;
    return has_kind(verifier, result, TYPE_TENSOR) && is_ranked(verifier, result) &&
           (verifier->op->operand_count == dynamic ||
            refuse(verifier, "its number of sizes is %u and should be %u, one for each ? of %s",
                   verifier->op->operand_count, dynamic, shown_type(result).text));
}

const Family empty_family = {
    "empty",
    "an empty tensor",
    .is_variadic = true,
    .traits = PLACES_DATA | IMPLIES_INDICES,
    .verify = verify,
};

static bool verify_poison(Verifier *verifier)
{
    return has_results(verifier, 1);
}

const Family poison_family = {"poison", "a poison value", .traits = PLACES_DATA,
                              .verify = verify_poison};
