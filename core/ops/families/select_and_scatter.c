/* The gradient of a pooling: each window selects one element of the operand, and the source's
 * element for that window is combined into that place of the result. */
#include "core/ops/fields/indexing.h"
#include "core/ops/verify/window.h"

static bool infer(Verifier *verifier, Shape *shape)
{
    const Type *input = operand_type(verifier, 0);
    Ints places;
    Sliding sliding;
    operand_shape(verifier, 0, shape);
    shape->known = input->ranked;
    if (!input->ranked)
        return true;
    if (!read_optional_list(verifier, FIELD_WINDOW, input->rank, 1, &places) ||
        !all_at_least(verifier, FIELD_WINDOW, &places, 1) ||
        !read_sliding(verifier, input->rank, &sliding))
        return false;
    for (int i = 0; i < input->rank; i++)
        places.at[i] = window_positions(&sliding, i, input->extents[i], places.at[i]);
    return has_shape(verifier, "the source", operand_type(verifier, 1), &places);
}

static bool verify(Verifier *verifier)
{
    return has_rank(verifier, "the initial value", operand_type(verifier, 2), 0) &&
           has_region_arity(verifier, 0, 2, 1) && has_region_arity(verifier, 1, 2, 1) &&
           has_inferred_shape(verifier);
}

static PortRole operand_role(const Op *op, size_t index)
{
    (void)op;
    return index < 2 ? PORT_FULL : PORT_FIXED;
}

/* Of equal elements a window selects the first, and a flat region is full of them. */
static const char *plan(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    (void)role, (void)layout;
    Ints window, spanned = {0};
    for (int axis = 0; op_ints(op, FIELD_WINDOW, &window) && axis < window.count; axis++)
        if (window.at[axis] > 1)
            spanned.at[spanned.count++] = axis;
    return order_is_kept(&spanned, perm)
               ? NULL
               : "its window's axes would change order, and with them the winner of a tie";
}

const Family select_and_scatter_family = {
    "select_and_scatter",
    "a select_and_scatter",
    "select-and-scatter",
    .least_operands = 3,
    .axis_fields = {{FIELD_WINDOW, FIELD_PER_AXIS, "window"},
                    {FIELD_WINDOW_STRIDES, FIELD_PER_AXIS, "strides"},
                    {FIELD_PADDING, FIELD_PAIR_PER_AXIS, "padding"}},
    .needs = {FIELD_WINDOW},
    .infer = infer,
    .verify = verify,
    .operand_role = operand_role,
    .plan = plan,
};
