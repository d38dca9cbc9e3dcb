/* Joins its operands along one axis. */
#include <inttypes.h>

#include "core/ops/verify/verifier.h"

static bool join_extents(Verifier *verifier, Ints *joined, const Type *part, int64_t axis)
{
    for (int i = 0; i < joined->count; i++) {
        const int64_t extent = part->ranked ? part->extents[i] : DYNAMIC_EXTENT;
        int64_t *sum = &joined->at[i];
        if (i == axis)
            *sum = *sum < 0 || extent < 0 ? DYNAMIC_EXTENT : saturating_add(*sum, extent);
        else if (!extents_agree(*sum, extent))
            return refuse(verifier, "axis %d of %s should be %" PRId64 ", as in the other operands",
                          i, shown_type(part).text, *sum);
        else if (extent != DYNAMIC_EXTENT)
            *sum = extent;
    }
    return true;
}

static bool infer(Verifier *verifier, Shape *shape)
{
    const size_t count = op_data_count(verifier->op);
    const Type *ranked = result_type(verifier);
    for (size_t i = count; i-- > 0;)
        ranked = operand_type(verifier, i)->ranked ? operand_type(verifier, i) : ranked;
    int64_t axis;
    if (op_field_is_dynamic(verifier->op, FIELD_AXIS))
        return true;
    if (!read_axis(verifier, ranked, &axis))
        return false;
    Ints *joined = &shape->extents;
    shape->known = ranked->ranked;
    for (joined->count = 0; joined->count < ranked->rank; joined->count++)
        joined->at[joined->count] = joined->count == axis ? 0 : DYNAMIC_EXTENT;
    for (size_t i = 0; i < count; i++) {
        const Type *part = operand_type(verifier, i);
        if (!same_elements(verifier, part, result_type(verifier)) ||
            !has_rank(verifier, "an operand", part, ranked->rank) ||
            !join_extents(verifier, joined, part, axis))
            return false;
    }
    return true;
}

static PortRole operand_role(const Op *op, size_t index)
{
    return op_operand_holds_numbers(op, index) ? PORT_FIXED : PORT_FULL;
}

const Family concat_family = {
    "concat",
    "a concatenation",
    "concat",
    .least_operands = 1,
    .is_variadic = true,
    .axis_fields = {{FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    .needs = {FIELD_AXIS},
    .infer = infer,
    .verify = has_inferred_shape,
    .operand_role = operand_role,
};
