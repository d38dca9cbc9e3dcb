/* Its operands are its elements, in row-major order. */
#include <inttypes.h>

#include "core/ops/verify/verifier.h"

static const Type *implied_type(const Op *op, const Signature *signature, size_t index)
{
    (void)op;
    (void)index;
    return signature->slots[0].type->element;
}

static bool verify(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    return type_element_count(result) == verifier->op->operand_count ||
           refuse(verifier, "it has %u operands, and %s has %" PRId64 " elements",
                  verifier->op->operand_count, shown_type(result).text, type_element_count(result));
}

const Family from_elements_family = {
    "from_elements",       "a list of elements",         .is_variadic = true,
    .traits = PLACES_DATA, .implied_type = implied_type, .verify = verify,
};
