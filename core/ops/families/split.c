/* Cuts its operand along one axis into the results, whose types give the sizes. */
#include <inttypes.h>

#include "core/ops/verify/verifier.h"

static bool verify(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Type *input = operand_type(verifier, 0);
    int64_t axis, total = 0;
    if (!op->result_count)
        return has_results(verifier, 1);
    if (!read_axis(verifier, input, &axis))
        return false;
    for (size_t i = 0; input->ranked && i < op->result_count; i++) {
        const Type *part = op->results[i].type;
        Ints extents;
        type_extents(input, &extents);
        extents.at[axis] = DYNAMIC_EXTENT;
        if (!same_elements(verifier, input, part) ||
            !has_shape(verifier, "a result", part, &extents))
            return false;
        const int64_t size = part->ranked ? part->extents[axis] : DYNAMIC_EXTENT;
        total = total < 0 || size < 0 ? DYNAMIC_EXTENT : saturating_add(total, size);
    }
    return !input->ranked || extents_agree(total, input->extents[axis]) ||
           refuse(verifier, "its results add up to %" PRId64 " along axis %" PRId64 " of %s", total,
                  axis, shown_type(input).text);
}

const Family split_family = {
    "split",
    "a split",
    "split",
    .least_operands = 1,
    .traits = COUNTS_RESULTS,
    .axis_fields = {{FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    .needs = {FIELD_AXIS},
    .verify = verify,
};
