/* Sums of products under a sliding window. Dimension numbers give each axis its role. */
#include <inttypes.h>

#include "core/ops/fields/dimensions.h"
#include "core/ops/verify/window.h"

typedef struct Convolution {
    ConvDims dims;
    const Type *types[CONV_SIDES];
    int64_t feature_groups, batch_groups;
    bool is_depthwise; /* the kernel has each input feature, and that many outputs for each */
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
    *count = 1;
    if (!op_describes(verifier->op, field))
        return true;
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
    if (conv->is_depthwise)
        return extents_agree(role_extent(conv, CONV_INPUT, ROLE_FEATURE),
                             role_extent(conv, CONV_KERNEL, ROLE_KERNEL_INPUT)) ||
               refuse(verifier, "the input and the kernel should have as many features");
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

static int64_t output_extent(const Convolution *conv, const Sliding *sliding, int64_t role)
{
    if (role == ROLE_FEATURE) {
        const int64_t outputs = role_extent(conv, CONV_KERNEL, ROLE_KERNEL_OUTPUT);
        const int64_t each =
            conv->is_depthwise ? role_extent(conv, CONV_KERNEL, ROLE_KERNEL_INPUT) : 1;
        return outputs < 0 || each < 0 ? DYNAMIC_EXTENT : saturating_multiply(outputs, each);
    }
    const int64_t extent = role_extent(conv, CONV_INPUT, role);
    if (role == ROLE_BATCH)
        return extent == DYNAMIC_EXTENT ? extent : extent / conv->batch_groups;
    return window_positions(sliding, (int)role, extent, role_extent(conv, CONV_KERNEL, role));
}

static bool infer(Verifier *verifier, Shape *shape)
{
    static const Type any_result = {.kind = TYPE_TENSOR};
    Convolution conv = {
        .types = {operand_type(verifier, 0), operand_type(verifier, 1), &any_result}};
    conv.is_depthwise = op_flag(verifier->op, FIELD_DEPTHWISE);
    if (!conv.types[CONV_INPUT]->ranked && !conv.types[CONV_KERNEL]->ranked &&
        !has_trait(verifier, HAS_PLAIN_AXES))
        return true;
    if (!conv_dims_read(verifier->op, &conv.dims))
        return refuse(verifier, "its dimension numbers are missing or malformed");
    for (ConvSide side = CONV_INPUT; side < CONV_SIDES; side++)
        if (!verify_roles(verifier, &conv, side))
            return false;
    const Ints *roles = &conv.dims.roles[CONV_OUTPUT];
    Sliding sliding;
    Ints reversal;
    if (!verify_groups(verifier, &conv) || !read_sliding(verifier, roles->count - 2, &sliding) ||
        !read_optional_list(verifier, FIELD_WINDOW_REVERSAL, roles->count - 2, 0, &reversal))
        return false;
    shape->known = true;
    shape->extents.count = roles->count;
    for (int i = 0; i < roles->count; i++)
        shape->extents.at[i] = output_extent(&conv, &sliding, roles->at[i]);
    return true;
}

const Family convolution_family = {
    "convolution",
    "a convolution",
    .least_operands = 2,
    .other_fields = {FIELD_CONV_DIMENSIONS, FIELD_WINDOW_STRIDES, FIELD_PADDING, FIELD_EDGES,
                     FIELD_BASE_DILATIONS, FIELD_WINDOW_DILATIONS, FIELD_WINDOW_REVERSAL,
                     FIELD_FEATURE_GROUPS, FIELD_BATCH_GROUPS, FIELD_PRECISION, FIELD_BIAS,
                     FIELD_DEPTHWISE},
    .needs = {FIELD_CONV_DIMENSIONS},
    .infer = infer,
    .verify = has_inferred_shape,
};
