/* The rules for StableHLO's ops that sum over axes or windows. */
#include <inttypes.h>

#include "core/attr/constant.h"
#include "core/ops/dimensions.h"
#include "core/ops/families/verify_rules.h"

static void add_other_extents(Ints *extents, const Type *type, const Ints *dropped)
{
    for (int i = 0; i < type->rank; i++)
        if (ints_find(dropped, i) < 0)
            extents->at[extents->count++] = type->extents[i];
}

/* The inputs come first, then an initial value for each; each has a result. */
static bool verify_reduction_operands(Verifier *verifier)
{
    const Op *op = verifier->op;
    const size_t count = op->operand_count / 2;
    if (!count || op->operand_count % 2)
        return refuse(verifier, "each input should have one initial value");
    if (!has_results(verifier, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!same_shapes(verifier, operand_type(verifier, 0), operand_type(verifier, i)) ||
            !has_rank(verifier, "an initial value", operand_type(verifier, count + i), 0))
            return false;
    Span applied;
    if (op->region_count || op->def->kind != OP_REDUCE || !reduce_applied_op(op, &applied))
        return has_region_arity(verifier, 0, 2 * count, count);
    return has_results(verifier, 1) &&
           same_elements(verifier, operand_type(verifier, 0), result_type(verifier));
}

static bool results_have_shape(Verifier *verifier, const Ints *extents)
{
    for (size_t i = 0; i < verifier->op->result_count; i++)
        if (!has_shape(verifier, "the result", verifier->op->results[i].type, extents))
            return false;
    return true;
}

bool verify_reduce(Verifier *verifier)
{
    if (!verify_reduction_operands(verifier))
        return false;
    const Type *input = operand_type(verifier, 0);
    Ints axes;
    if (!read_axes(verifier, FIELD_DIMENSIONS, input, &axes))
        return false;
    Ints extents = {0};
    add_other_extents(&extents, input, &axes);
    return !input->ranked || results_have_shape(verifier, &extents);
}

typedef struct Window {
    Ints strides, padding, base_dilations, window_dilations;
} Window;

static bool pads_in_pairs(Verifier *verifier)
{
    Span text;
    if (!op_field(verifier->op, FIELD_PADDING, &text) || !span_starts_with(text, "dense"))
        return true;
    const Type *type = literal_read(op_scope(verifier->op), text).type;
    return type->rank != 2 || type->extents[1] == 2 ||
           refuse(verifier, "its padding is %s and should hold pairs", shown_type(type).text);
}

static bool read_window(Verifier *verifier, int rank, Window *window)
{
    return pads_in_pairs(verifier) &&
           read_optional_list(verifier, FIELD_WINDOW_STRIDES, rank, 1, &window->strides) &&
           read_optional_list(verifier, FIELD_PADDING, 2 * rank, 0, &window->padding) &&
           read_optional_list(verifier, FIELD_BASE_DILATIONS, rank, 1, &window->base_dilations) &&
           read_optional_list(verifier, FIELD_WINDOW_DILATIONS, rank, 1,
                              &window->window_dilations) &&
           all_at_least(verifier, FIELD_WINDOW_STRIDES, &window->strides, 1) &&
           all_at_least(verifier, FIELD_BASE_DILATIONS, &window->base_dilations, 1) &&
           all_at_least(verifier, FIELD_WINDOW_DILATIONS, &window->window_dilations, 1);
}

static int64_t dilated(int64_t extent, int64_t dilation)
{
    return extent ? saturating_add(saturating_multiply(extent - 1, dilation), 1) : 0;
}

/* In how many places a window of `size` fits along window axis `axis`. */
static int64_t window_positions(const Window *window, int axis, int64_t extent, int64_t size)
{
    if (extent == DYNAMIC_EXTENT || size == DYNAMIC_EXTENT)
        return DYNAMIC_EXTENT;
    const int64_t *padding = &window->padding.at[2 * axis];
    const int64_t padded = saturating_add(dilated(extent, window->base_dilations.at[axis]),
                                          saturating_add(padding[0], padding[1]));
    const int64_t reach = dilated(size, window->window_dilations.at[axis]);
    if (padded <= 0 || reach > padded)
        return 0;
    return saturating_add((padded - reach) / window->strides.at[axis], 1);
}

bool verify_reduce_window(Verifier *verifier)
{
    if (!verify_reduction_operands(verifier))
        return false;
    const Type *input = operand_type(verifier, 0);
    Ints extents;
    Window window;
    if (!read_list(verifier, FIELD_WINDOW, &extents) ||
        !has_length(verifier, FIELD_WINDOW, &extents,
                    input->ranked || extents.count > MAX_RANK ? input->rank : extents.count) ||
        !all_at_least(verifier, FIELD_WINDOW, &extents, 1) ||
        !read_window(verifier, extents.count, &window))
        return false;
    for (int i = 0; i < extents.count; i++)
        extents.at[i] = window_positions(
            &window, i, input->ranked ? input->extents[i] : DYNAMIC_EXTENT, extents.at[i]);
    return results_have_shape(verifier, &extents);
}

typedef struct Convolution {
    ConvDims dims;
    const Type *types[CONV_SIDES];
    int64_t feature_groups, batch_groups;
} Convolution;

static int64_t role_extent(const Convolution *conv, ConvSide side, int64_t role)
{
    const Type *type = conv->types[side];
    return type->ranked ? type->extents[ints_find(&conv->dims.roles[side], role)] : DYNAMIC_EXTENT;
}

static bool verify_roles(Verifier *verifier, const Convolution *conv, ConvSide side)
{
    static const char *const names[] = {"the input", "the kernel", "the result"};
    const Ints *roles = &conv->dims.roles[side];
    const int rank = conv->dims.roles[CONV_INPUT].count;
    bool complete = roles->count == rank && rank <= MAX_RANK &&
                    ints_find(roles, side == CONV_KERNEL ? ROLE_KERNEL_INPUT : ROLE_BATCH) >= 0 &&
                    ints_find(roles, side == CONV_KERNEL ? ROLE_KERNEL_OUTPUT : ROLE_FEATURE) >= 0;
    for (int spatial = 0; complete && spatial < rank - 2; spatial++)
        complete = ints_find(roles, spatial) >= 0;
    if (!complete)
        return refuse(verifier, "the dimension numbers of %s should give each of %d roles one axis",
                      names[side], rank);
    return has_rank(verifier, names[side], conv->types[side], rank);
}

static bool read_group_count(Verifier *verifier, Field field, int64_t *count)
{
    Ints list;
    if (!read_sized_list(verifier, field, 1, &list) || !all_at_least(verifier, field, &list, 1))
        return false;
    *count = list.at[0];
    return true;
}

static bool divides(Verifier *verifier, int64_t groups, const char *what, int64_t extent)
{
    return extent == DYNAMIC_EXTENT || extent % groups == 0 ||
           refuse(verifier, "%s (%" PRId64 ") cannot be split into %" PRId64 " groups", what,
                  extent, groups);
}

static bool verify_groups(Verifier *verifier, Convolution *conv)
{
    if (!read_group_count(verifier, FIELD_FEATURE_GROUPS, &conv->feature_groups) ||
        !read_group_count(verifier, FIELD_BATCH_GROUPS, &conv->batch_groups))
        return false;
    if (conv->feature_groups > 1 && conv->batch_groups > 1)
        return refuse(verifier, "it has both %" PRId64 " feature and %" PRId64 " batch groups",
                      conv->feature_groups, conv->batch_groups);
    const int64_t features = role_extent(conv, CONV_INPUT, ROLE_FEATURE);
    const int64_t inputs = role_extent(conv, CONV_KERNEL, ROLE_KERNEL_INPUT);
    const int64_t outputs = role_extent(conv, CONV_KERNEL, ROLE_KERNEL_OUTPUT);
    if (!divides(verifier, conv->batch_groups, "the batch",
                 role_extent(conv, CONV_INPUT, ROLE_BATCH)) ||
        !divides(verifier, conv->feature_groups, "the input's features", features) ||
        !divides(verifier, conv->feature_groups * conv->batch_groups, "the kernel's outputs",
                 outputs))
        return false;
    return features == DYNAMIC_EXTENT || extents_agree(features / conv->feature_groups, inputs) ||
           refuse(verifier, "the input has %" PRId64 " features a group and the kernel %" PRId64,
                  features / conv->feature_groups, inputs);
}

static int64_t output_extent(const Convolution *conv, const Window *window, int64_t role)
{
    if (role == ROLE_FEATURE)
        return role_extent(conv, CONV_KERNEL, ROLE_KERNEL_OUTPUT);
    const int64_t extent = role_extent(conv, CONV_INPUT, role);
    if (role == ROLE_BATCH)
        return extent == DYNAMIC_EXTENT ? extent : extent / conv->batch_groups;
    return window_positions(window, (int)role, extent, role_extent(conv, CONV_KERNEL, role));
}

bool verify_convolution(Verifier *verifier)
{
    Convolution conv = {
        .types = {operand_type(verifier, 0), operand_type(verifier, 1), result_type(verifier)}};
    if (!conv_dims_read(verifier->op, &conv.dims))
        return refuse(verifier, "its dimension numbers are missing or malformed");
    for (ConvSide side = CONV_INPUT; side < CONV_SIDES; side++)
        if (!verify_roles(verifier, &conv, side))
            return false;
    const Ints *roles = &conv.dims.roles[CONV_OUTPUT];
    Window window;
    Ints reversal;
    if (!verify_groups(verifier, &conv) || !read_window(verifier, roles->count - 2, &window) ||
        !read_optional_list(verifier, FIELD_WINDOW_REVERSAL, roles->count - 2, 0, &reversal))
        return false;
    Ints extents = {.count = roles->count};
    for (int i = 0; i < roles->count; i++)
        extents.at[i] = output_extent(&conv, &window, roles->at[i]);
    return has_shape(verifier, "the result", conv.types[CONV_OUTPUT], &extents);
}

static bool verify_dot_side(Verifier *verifier, const DotDims *dims, int side, Ints *named)
{
    const Type *type = operand_type(verifier, side);
    const Ints *contracting = &dims->contracting[side];
    if (!are_axes(verifier, "batching dimensions", &dims->batching[side], type) ||
        !are_axes(verifier, "contracting dimensions", contracting, type))
        return false;
    *named = dims->batching[side];
    for (int i = 0; i < contracting->count; i++)
        named->at[named->count++] = contracting->at[i];
    return are_axes(verifier, "batching and contracting dimensions", named, type);
}

static bool verify_dot_pairs(Verifier *verifier, const char *what, const Ints axes[2])
{
    const Type *left = operand_type(verifier, 0);
    const Type *right = operand_type(verifier, 1);
    if (axes[0].count != axes[1].count)
        return refuse(verifier, "its %s dimensions %s and %s should have the same length", what,
                      shown_ints(&axes[0]).text, shown_ints(&axes[1]).text);
    for (int i = 0; left->ranked && right->ranked && i < axes[0].count; i++)
        if (!extents_agree(left->extents[axes[0].at[i]], right->extents[axes[1].at[i]]))
            return refuse(
                verifier, "the %s axes %" PRId64 " of %s and %" PRId64 " of %s differ in extent",
                what, axes[0].at[i], shown_type(left).text, axes[1].at[i], shown_type(right).text);
    return true;
}

bool verify_dot_general(Verifier *verifier)
{
    DotDims dims;
    Ints named[2];
    if (!dot_dims_read(verifier->op, &dims))
        return refuse(verifier, "its dimension numbers are missing or malformed");
    if (!verify_dot_side(verifier, &dims, 0, &named[0]) ||
        !verify_dot_side(verifier, &dims, 1, &named[1]) ||
        !verify_dot_pairs(verifier, "batching", dims.batching) ||
        !verify_dot_pairs(verifier, "contracting", dims.contracting))
        return false;
    const Type *left = operand_type(verifier, 0);
    const Type *right = operand_type(verifier, 1);
    if (!left->ranked || !right->ranked)
        return true;
    Ints extents = {.count = dims.batching[0].count};
    for (int i = 0; i < extents.count; i++)
        extents.at[i] = left->extents[dims.batching[0].at[i]];
    add_other_extents(&extents, left, &named[0]);
    add_other_extents(&extents, right, &named[1]);
    return has_shape(verifier, "the result", result_type(verifier), &extents);
}
