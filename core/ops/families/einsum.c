/* A product whose op carries a string with one letter for each axis. */
#include "core/ops/verify/verifier.h"

/* Upstream asks for the string, and nothing of it. */
static bool verify(Verifier *verifier)
{
    Span letters;
    return op_field(verifier->op, FIELD_EINSUM, &letters) ||
           refuse(verifier, "it has no einsum string");
}

const Family einsum_family = {
    "einsum",
    "an einsum",
    .least_operands = 1,
    .other_fields = {FIELD_EINSUM},
    .needs = {FIELD_EINSUM},
    .verify = verify,
};
