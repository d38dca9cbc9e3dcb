/* Ops on whole memrefs: a copy, and a view with a type or a layout of its own. */
#include "core/ops/layouts/mixed_list.h"
#include "core/ops/verify/verifier.h"

static bool verify_copy(Verifier *verifier)
{
    const Type *from = operand_type(verifier, 0);
    const Type *to = operand_type(verifier, 1);
    return has_results(verifier, 0) && has_kind(verifier, from, TYPE_MEMREF) &&
           has_kind(verifier, to, TYPE_MEMREF) && same_elements(verifier, from, to) &&
           same_shapes(verifier, from, to);
}

const Family copy_family = {
    "copy",
    "a copy",
    .least_operands = 2,
    .traits = HAS_EFFECTS | COUNTS_RESULTS,
    .verify = verify_copy,
};

static bool verify_cast(Verifier *verifier)
{
    const Type *from = operand_type(verifier, 0);
    Strides strides;
    return keeps_elements(verifier) && same_shapes(verifier, from, result_type(verifier)) &&
           (!strides_read(op_scope(verifier->op), from, &strides) ||
            has_strides(verifier, result_type(verifier), &strides));
}

const Family cast_family = {
    "cast", "a cast", .least_operands = 1, .traits = TOUCHES_NO_MEMORY, .verify = verify_cast,
};

static bool verify_reinterpretation(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    MixedList offset;
    MixedList sizes;
    MixedList steps;
    if (!keeps_elements(verifier) || !is_ranked(verifier, result) ||
        !read_mixed_list(verifier, FIELD_START, &offset) ||
        !read_mixed_list(verifier, FIELD_SIZES, &sizes) ||
        !read_mixed_list(verifier, FIELD_STRIDES, &steps) ||
        !has_length(verifier, FIELD_START, &offset.numbers, 1) ||
        !has_length(verifier, FIELD_STRIDES, &steps.numbers, result->rank))
        return false;
    Ints extents = sizes.numbers;
    for (int axis = 0; axis < extents.count; axis++)
        extents.at[axis] = mixed_list_extent(&sizes, axis);
    return has_shape(verifier, "the result", result, &extents) &&
           has_strides(verifier, result, &(Strides){steps.numbers, .offset = offset.numbers.at[0]});
}

const Family reinterpret_family = {
    "reinterpret",
    "a reinterpret_cast",
    .least_operands = 1,
    .is_variadic = true,
    .traits = IMPLIES_INDICES | TOUCHES_NO_MEMORY,
    .other_fields = {FIELD_START, FIELD_SIZES, FIELD_STRIDES},
    .needs = {FIELD_STRIDES},
    .verify = verify_reinterpretation,
};
