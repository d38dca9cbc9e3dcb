/* Where one loop of the op around it has got to. */
#include "core/ops/verify/verifier.h"

static bool verify(Verifier *verifier)
{
    Ints loop;
    return read_sized_list(verifier, FIELD_LOOP, 1, &loop) &&
           all_at_least(verifier, FIELD_LOOP, &loop, 0);
}

bool op_reads_loop_indices(const Op *op)
{
    FOR_EACH_OP_UNDER (nested, op)
        if (op_describes(nested, FIELD_LOOP))
            return true;
    return false;
}

const Family loop_index_family = {
    "loop_index",          "a loop's index", .other_fields = {FIELD_LOOP},
    .needs = {FIELD_LOOP}, .verify = verify,
};
