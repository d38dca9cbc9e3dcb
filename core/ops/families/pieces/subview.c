/* Takes or replaces a strided box of a tensor or a memref, and may leave out its unit axes. */
#include "core/ops/layouts/box.h"
#include "core/ops/verify/verifier.h"

static bool read_per_axis(Verifier *verifier, Field field, MixedList *list)
{
    return read_mixed_list(verifier, field, list) &&
           has_length(verifier, field, &list->numbers, box_whole_type(verifier->op)->rank);
}

static bool has_strides_of_box(Verifier *verifier, const MixedList *start, const MixedList *steps,
                               const Ints *dropped)
{
    const Op *op = verifier->op;
    Strides whole;
    if (!strides_read(op_scope(op), box_whole_type(op), &whole))
        return true;
    Strides part = {.offset = whole.offset};
    for (int axis = 0; axis < whole.steps.count; axis++) {
        const int64_t stride = whole.steps.at[axis];
        part.offset = stride_plus(part.offset, stride_times(stride, start->numbers.at[axis]));
        if (ints_find(dropped, axis) < 0)
            part.steps.at[part.steps.count++] = stride_times(stride, steps->numbers.at[axis]);
    }
    return has_strides(verifier, box_part_type(op), &part);
}

static bool verify(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Type *whole = box_whole_type(op);
    const Type *part = box_part_type(op);
    MixedList start;
    MixedList sizes;
    MixedList steps;
    Ints dropped;
    if (!is_ranked(verifier, whole) || !is_ranked(verifier, part) ||
        !same_elements(verifier, whole, part) || !read_per_axis(verifier, FIELD_START, &start) ||
        !read_per_axis(verifier, FIELD_SIZES, &sizes) ||
        !read_per_axis(verifier, FIELD_STRIDES, &steps))
        return false;
    if (!box_dropped_axes(op, &sizes, &dropped))
        return refuse(verifier, "%s should have its sizes, less some that are 1",
                      shown_type(part).text);
    return has_trait(verifier, INSERTS) ? same_types(verifier, whole, result_type(verifier))
                                        : has_strides_of_box(verifier, &start, &steps, &dropped);
}

static const char *plan(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    Ints dropped;
    box_axes_left_out(op, &dropped);
    plan_dropped_axes(&dropped, box_whole_type(op)->rank, role, perm, layout);
    return NULL;
}

#define BOX_FIELDS                                                                                 \
    {                                                                                              \
        {FIELD_START, FIELD_MIXED_PER_AXIS, "offsets"},                                            \
            {FIELD_SIZES, FIELD_MIXED_PER_AXIS, "sizes"},                                          \
            {FIELD_STRIDES, FIELD_MIXED_PER_AXIS, "strides"},                                      \
    }

const Family subview_family = {
    "subview",
    "a slice",
    "slice",
    .least_operands = 1,
    .is_variadic = true,
    .traits = PLACES_DATA | IMPLIES_INDICES,
    .axis_fields = BOX_FIELDS,
    .needs = {FIELD_SIZES},
    .verify = verify,
    .result_role = role_of_part,
    .plan = plan,
};

const Family insert_slice_family = {
    "insert_slice",
    "an insert_slice",
    "insert-slice",
    .least_operands = 2,
    .is_variadic = true,
    .traits = IMPLIES_INDICES | INSERTS,
    .axis_fields = BOX_FIELDS,
    .needs = {FIELD_SIZES},
    .verify = verify,
    .operand_role = role_in_insertion,
    .plan = plan,
};
