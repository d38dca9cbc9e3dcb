/* The reshapes that name the axes of extent 1 that they take away or put in. */
#include <inttypes.h>

#include "core/ops/verify/verifier.h"

static bool has_dynamic_axes(const Op *op)
{
    return op_field_is_dynamic(op, FIELD_AXIS) || op_field_is_dynamic(op, FIELD_DIMENSIONS);
}

/* A squeeze that names no axes takes every one of extent 1. */
static bool names_no_axes(const Op *op)
{
    Span text;
    return op_describes(op, FIELD_DIMENSIONS) && op_field_operand(op, FIELD_DIMENSIONS) < 0 &&
           !op_field(op, FIELD_DIMENSIONS, &text);
}

static Ints squeezed_axes(const Op *op)
{
    const Type *input = op_operand_type(op, 0);
    Ints axes = {0};
    if (!names_no_axes(op))
        op_axes(op, &axes);
    else
        for (int axis = 0; axis < input->rank; axis++)
            if (type_axis_is_unit(input, axis))
                axes.at[axes.count++] = axis;
    return axes;
}

static bool infer_squeeze(Verifier *verifier, Shape *shape)
{
    const Op *op = verifier->op;
    const Type *input = operand_type(verifier, 0);
    Ints axes;
    if (has_dynamic_axes(op) || !input->ranked || (names_no_axes(op) && !type_is_static(input)))
        return true;
    if (!names_no_axes(op) && !read_axis_or_axes(verifier, input, &axes))
        return false;
    axes = squeezed_axes(op);
    for (int i = 0; i < axes.count; i++)
        if (!extents_agree(input->extents[axes.at[i]], 1))
            return refuse(verifier, "axis %" PRId64 " of %s should have an extent of 1", axes.at[i],
                          shown_type(input).text);
    shape->known = true;
    add_other_extents(shape, input, &axes);
    return true;
}

static const char *squeeze_obstacle(const Op *op)
{
    return names_no_axes(op) && !type_is_static(op_operand_type(op, 0))
               ? "which of its axes go is only known at run time"
               : NULL;
}

static PortRole part_role(const Op *op, size_t index)
{
    (void)op;
    return index == 0 ? PORT_PART : PORT_FIXED;
}

static const char *plan_squeeze(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    const Ints axes = squeezed_axes(op);
    plan_dropped_axes(&axes, op_operand_type(op, 0)->rank, role, perm, layout);
    return NULL;
}

const Family squeeze_family = {
    "squeeze",
    "a squeeze",
    "squeeze",
    .least_operands = 1,
    .traits = KEEPS_ORDER | PLACES_DATA,
    .axis_fields = {{FIELD_DIMENSIONS, FIELD_NAMES_AXES, "dimensions"},
                    {FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    .needs = {FIELD_DIMENSIONS, FIELD_AXIS},
    .infer = infer_squeeze,
    .verify = verify_movement,
    .obstacle = squeeze_obstacle,
    .result_role = part_role,
    .plan = plan_squeeze,
};

/* Its axes are the result's, so one that counts from the end needs that rank. */
static bool infer_unsqueeze(Verifier *verifier, Shape *shape)
{
    const Type *input = operand_type(verifier, 0);
    Ints axes;
    if (has_dynamic_axes(verifier->op) || !input->ranked || !result_type(verifier)->ranked)
        return true;
    if (!op_axes(verifier->op, &axes) || input->rank + axes.count > MAX_RANK)
        return refuse(verifier, "its axes should be given as integers");
    Ints *extents = &shape->extents;
    shape->known = true;
    for (int next = 0; extents->count < input->rank + axes.count; extents->count++) {
        const bool is_new = ints_find(&axes, extents->count) >= 0;
        if (!is_new && next == input->rank)
            return refuse(verifier, "its axes %s should be distinct axes of the result",
                          shown_ints(&axes).text);
        extents->at[extents->count] = is_new ? 1 : input->extents[next++];
    }
    return true;
}

static const char *plan_unsqueeze(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    Ints axes = {0};
    op_axes(op, &axes);
    plan_dropped_axes(&axes, op->results[0].type->rank, role, perm, layout);
    return NULL;
}

const Family unsqueeze_family = {
    "unsqueeze",
    "an unsqueeze",
    "unsqueeze",
    .least_operands = 1,
    .traits = KEEPS_ORDER | PLACES_DATA,
    .axis_fields = {{FIELD_DIMENSIONS, FIELD_NAMES_AXES, "dimensions"},
                    {FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    .needs = {FIELD_DIMENSIONS, FIELD_AXIS},
    .infer = infer_unsqueeze,
    .verify = verify_movement,
    .operand_role = part_role,
    .plan = plan_unsqueeze,
};
