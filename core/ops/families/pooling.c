/* Combines the elements under a window that slides along the spatial axes of one layout. */
#include "core/ops/fields/dimensions.h"
#include "core/ops/verify/window.h"

static bool infer(Verifier *verifier, Shape *shape)
{
    const Type *input = operand_type(verifier, 0);
    Ints roles, window;
    Sliding sliding;
    if (!input->ranked)
        return true;
    if (!pooling_roles_read(verifier->op, &roles))
        return refuse(verifier, "%s does not have the axes of its layout", shown_type(input).text);
    const int spatial_count = roles.count - 2;
    if (!read_sliding_list(verifier, FIELD_WINDOW, spatial_count, 0, &window) ||
        !all_at_least(verifier, FIELD_WINDOW, &window, 1) ||
        !read_sliding(verifier, spatial_count, &sliding))
        return false;
    operand_shape(verifier, 0, shape);
    for (int i = 0; i < spatial_count; i++) {
        int64_t *extent = &shape->extents.at[ints_find(&roles, i)];
        *extent = window_positions(&sliding, i, *extent, window.at[i]);
    }
    return true;
}

const Family pooling_family = {
    "pooling",
    "a pooling",
    .least_operands = 1,
    .functions = COMBINING_FUNCTIONS,
    .other_fields = {FIELD_CONV_DIMENSIONS, FIELD_WINDOW, FIELD_WINDOW_STRIDES,
                     FIELD_WINDOW_DILATIONS, FIELD_PADDING, FIELD_EDGES, FIELD_COUNTS_PADDING},
    .needs = {FIELD_CONV_DIMENSIONS},
    .infer = infer,
    .verify = verify_movement,
};
