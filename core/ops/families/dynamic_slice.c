/* Takes or replaces a box whose corner is given by one operand for each axis. */
#include <inttypes.h>

#include "core/ops/verify/verifier.h"

static bool has_start_indices(Verifier *verifier, size_t first, int rank)
{
    const size_t count = verifier->op->operand_count - first;
    if (count != (size_t)rank)
        return refuse(verifier, "its number of start indices is %zu and should be %d", count, rank);
    for (size_t i = first; i < first + count; i++) {
        const Type *index = operand_type(verifier, i);
        const ScalarKind scalar = index->element->scalar;
        if (scalar != SCALAR_INTEGER && scalar != SCALAR_UNSIGNED)
            return refuse(verifier, "a start index is %s and should be an integer",
                          shown_type(index).text);
        if (!has_rank(verifier, "a start index", index, 0) ||
            !same_elements(verifier, index, operand_type(verifier, first)))
            return false;
    }
    return true;
}

static bool fits_operand(Verifier *verifier, const Ints *sizes, const Ints *extents)
{
    for (int i = 0; i < sizes->count; i++)
        if (extents->at[i] != DYNAMIC_EXTENT && sizes->at[i] > extents->at[i])
            return refuse(verifier, "a slice of %" PRId64 " does not fit axis %d of %s",
                          sizes->at[i], i, shown_type(operand_type(verifier, 0)).text);
    return true;
}

static bool infer_slice(Verifier *verifier, Shape *shape)
{
    Ints sizes;
    if (!read_first_list(verifier, FIELD_SIZES, &sizes, shape) ||
        !has_start_indices(verifier, 1, sizes.count) ||
        !all_at_least(verifier, FIELD_SIZES, &sizes, 0) ||
        !fits_operand(verifier, &sizes, &shape->extents))
        return false;
    shape->extents = sizes;
    return true;
}

const Family dynamic_slice_family = {
    "dynamic_slice",           "a dynamic_slice",
    "dynamic-slice",           .least_operands = 1,
    .is_variadic = true,       .axis_fields = {{FIELD_SIZES, FIELD_PER_AXIS, "sizes"}},
    .needs = {FIELD_SIZES},    .infer = infer_slice,
    .verify = verify_movement, .first_index_operand = 1,
};

static bool infer_update(Verifier *verifier, Shape *shape)
{
    const Type *update = operand_type(verifier, 1);
    Ints sizes;
    type_extents(update, &sizes);
    operand_shape(verifier, (int)verifier->op->operand_count - 2, shape);
    return same_elements(verifier, update, result_type(verifier)) &&
           has_rank(verifier, "the update", update, shape->extents.count) &&
           has_start_indices(verifier, 2, shape->extents.count) &&
           fits_operand(verifier, &sizes, &shape->extents);
}

static PortRole update_role(const Op *op, size_t index)
{
    (void)op;
    return index < 2 ? PORT_FULL : PORT_FIXED;
}

const Family dynamic_update_slice_family = {
    "dynamic_update_slice",    "a dynamic_update_slice",    "dynamic-update-slice",
    .least_operands = 2,       .is_variadic = true,         .infer = infer_update,
    .verify = verify_movement, .operand_role = update_role, .first_index_operand = 2,
};
