/* Combines the elements under a window that slides along every axis. */
#include "core/ops/verify/window.h"

static bool infer(Verifier *verifier, Shape *shape)
{
    const Type *input = operand_type(verifier, 0);
    Ints *extents = &shape->extents;
    Sliding sliding;
    if (!read_list(verifier, FIELD_WINDOW, extents) ||
        !has_length(verifier, FIELD_WINDOW, extents,
                    input->ranked || extents->count > MAX_RANK ? input->rank : extents->count) ||
        !all_at_least(verifier, FIELD_WINDOW, extents, 1) ||
        !read_sliding(verifier, extents->count, &sliding))
        return false;
    shape->known = true;
    for (int i = 0; i < extents->count; i++)
        extents->at[i] = window_positions(
            &sliding, i, input->ranked ? input->extents[i] : DYNAMIC_EXTENT, extents->at[i]);
    return true;
}

static bool verify(Verifier *verifier)
{
    return has_initial_values(verifier) && has_inferred_shape(verifier);
}

static PortRole operand_role(const Op *op, size_t index)
{
    return index < op->result_count ? PORT_FULL : PORT_FIXED;
}

const Family reduce_window_family = {
    "reduce_window",
    "a reduce_window",
    "reduce-window",
    .least_operands = 2,
    .is_variadic = true,
    .traits = HAS_INITIAL_VALUES,
    .axis_fields = {{FIELD_WINDOW, FIELD_PER_AXIS, "window"},
                    {FIELD_WINDOW_STRIDES, FIELD_PER_AXIS, "strides"},
                    {FIELD_BASE_DILATIONS, FIELD_PER_AXIS, "base dilations"},
                    {FIELD_WINDOW_DILATIONS, FIELD_PER_AXIS, "window dilations"},
                    {FIELD_PADDING, FIELD_PAIR_PER_AXIS, "padding"}},
    .needs = {FIELD_WINDOW},
    .infer = infer,
    .verify = verify,
    .operand_role = operand_role,
};
