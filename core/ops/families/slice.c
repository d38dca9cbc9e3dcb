/* Takes a box of its operand: from `start` to `limit` by `strides`, or from `start` for `sizes`.
 * The lists are of every axis, or of those that the op names. */
#include <inttypes.h>

#include "core/ops/verify/verifier.h"

static bool infer_plain(Verifier *verifier, Shape *shape)
{
    Ints start, limit, strides;
    if (!read_first_list(verifier, FIELD_START, &start, shape) ||
        !read_sized_list(verifier, FIELD_LIMIT, start.count, &limit) ||
        !read_sized_list(verifier, FIELD_STRIDES, start.count, &strides) ||
        !all_at_least(verifier, FIELD_START, &start, 0) ||
        !all_at_least(verifier, FIELD_STRIDES, &strides, 1))
        return false;
    for (int i = 0; i < start.count; i++) {
        int64_t *extent = &shape->extents.at[i];
        if (limit.at[i] < start.at[i] || (*extent >= 0 && limit.at[i] > *extent))
            return refuse(verifier, "%" PRId64 ":%" PRId64 " is no range within axis %d of %s",
                          start.at[i], limit.at[i], i, shown_type(operand_type(verifier, 0)).text);
        const int64_t length = limit.at[i] - start.at[i];
        *extent = length / strides.at[i] + (length % strides.at[i] != 0);
    }
    return true;
}

static bool infer_sized(Verifier *verifier, Shape *shape)
{
    Ints start, sizes;
    if (!read_shaping(verifier, FIELD_START, 1, &start, shape) ||
        !read_shaping(verifier, FIELD_SIZES, 1, &sizes, shape))
        return false;
    if (shape->known)
        shape->extents = sizes;
    return true;
}

/* As in Python: an index may count from the end, and stops at either end. */
static int64_t clamped(int64_t index, int64_t extent, int64_t stride)
{
    const int64_t least = stride < 0 ? -1 : 0;
    index = index < 0 ? saturating_add(index, extent) : index;
    return index < least ? least : index > extent + least ? extent + least : index;
}

static bool names_its_axes(const Op *op)
{
    Span text;
    return op_field_operand(op, FIELD_DIMENSIONS) >= 0 || op_describes(op, FIELD_AXIS) ||
           op_field(op, FIELD_DIMENSIONS, &text);
}

static bool has_dynamic_field(const Op *op)
{
    for (size_t i = 0; i < op->def->source_count; i++)
        if (op_field_is_dynamic(op, op->def->sources[i].field))
            return true;
    return false;
}

static bool infer_clamped(Verifier *verifier, Shape *shape)
{
    const Op *op = verifier->op;
    const Type *input = operand_type(verifier, 0);
    Ints start, limit, strides, axes;
    if (has_dynamic_field(op) || !input->ranked)
        return true;
    if (!read_list(verifier, FIELD_START, &start) ||
        !read_sized_list(verifier, FIELD_LIMIT, start.count, &limit) ||
        !read_optional_list(verifier, FIELD_STRIDES, start.count, 1, &strides))
        return false;
    for (axes.count = 0; axes.count < start.count && axes.count < input->rank; axes.count++)
        axes.at[axes.count] = axes.count;
    if ((names_its_axes(op) && !read_axis_or_axes(verifier, input, &axes)) ||
        !has_length(verifier, FIELD_START, &start, axes.count))
        return false;
    operand_shape(verifier, 0, shape);
    for (int i = 0; i < axes.count; i++) {
        int64_t *extent = &shape->extents.at[axes.at[i]];
        const int64_t stride = strides.at[i];
        if (!stride)
            return refuse(verifier, "its strides %s should hold no 0", shown_ints(&strides).text);
        if (*extent == DYNAMIC_EXTENT)
            continue;
        const int64_t length =
            clamped(limit.at[i], *extent, stride) - clamped(start.at[i], *extent, stride);
        *extent =
            length && (length < 0) == (stride < 0) ? length / stride + (length % stride != 0) : 0;
    }
    return true;
}

static bool infer(Verifier *verifier, Shape *shape)
{
    if (op_describes(verifier->op, FIELD_SIZES))
        return infer_sized(verifier, shape);
    return has_trait(verifier, HAS_PLAIN_AXES) ? infer_plain(verifier, shape)
                                               : infer_clamped(verifier, shape);
}

static const char *obstacle(const Op *op)
{
    Ints start;
    if (names_its_axes(op) || !op_ints(op, FIELD_START, &start))
        return NULL;
    return start.count < op_operand_type(op, 0)->rank ? "its lists leave out the last axes" : NULL;
}

static const AxisField *moving_fields(const Op *op)
{
    static const AxisField named[] = {{FIELD_DIMENSIONS, FIELD_LISTS_AXES, "dimensions"},
                                      {FIELD_AXIS, FIELD_NAMES_AXES, "axis"},
                                      {0}};
    return names_its_axes(op) ? named : NULL;
}

static const char *check_description(const OpDef *def)
{
    return op_def_source(def, FIELD_LIMIT) || op_def_source(def, FIELD_SIZES)
               ? NULL
               : "a slice needs `limit` or `sizes`";
}

const Family slice_family = {
    "slice",
    "a slice",
    "slice",
    .least_operands = 1,
    .axis_fields = {{FIELD_START, FIELD_PER_AXIS, "start"},
                    {FIELD_LIMIT, FIELD_PER_AXIS, "limit"},
                    {FIELD_STRIDES, FIELD_PER_AXIS, "strides"},
                    {FIELD_SIZES, FIELD_PER_AXIS, "size"}},
    .other_fields = {FIELD_DIMENSIONS, FIELD_AXIS},
    .needs = {FIELD_START},
    .check_description = check_description,
    .infer = infer,
    .verify = verify_movement,
    .obstacle = obstacle,
    .moving_fields = moving_fields,
};
