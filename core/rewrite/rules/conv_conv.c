/* Two convolutions in a row are one, whose kernel is the full convolution of their kernels:
 * k[t] is the sum of a[u] * b[v] over all u * dilation(a) + v * dilation(b) * stride(a) = t. */
#include "core/rewrite/rules/rules.h"
#include "core/text/type_reader.h"

/* By spatial number; `padding` has low and high in turn. */
typedef struct Window {
    Ints strides, padding, input_dilations, kernel_dilations, reversal;
} Window;

typedef struct Convolution {
    ConvDims dims;
    Window window;
} Convolution;

static void read_or_fill(const Op *conv, Field field, int count, int64_t otherwise, Ints *ints)
{
    if (op_ints(conv, field, ints) && ints->count == count)
        return;
    ints->count = count;
    for (int i = 0; i < count; i++)
        ints->at[i] = otherwise;
}

static void read_convolution(const Op *op, Convolution *conv)
{
    conv_dims_read(op, &conv->dims);
    const int spatial = conv->dims.roles[CONV_INPUT].count - 2;
    read_or_fill(op, FIELD_WINDOW_STRIDES, spatial, 1, &conv->window.strides);
    read_or_fill(op, FIELD_PADDING, 2 * spatial, 0, &conv->window.padding);
    read_or_fill(op, FIELD_BASE_DILATIONS, spatial, 1, &conv->window.input_dilations);
    read_or_fill(op, FIELD_WINDOW_DILATIONS, spatial, 1, &conv->window.kernel_dilations);
    read_or_fill(op, FIELD_WINDOW_REVERSAL, spatial, 0, &conv->window.reversal);
}

static bool all_within(const Ints *ints, int64_t least, int64_t most)
{
    for (int i = 0; i < ints->count; i++)
        if (ints->at[i] < least || ints->at[i] > most)
            return false;
    return true;
}

static Verdict require_plain(Match *match, const Op *op, const Window *window)
{
    /* Three such factors fit in 64 bits. */
    enum { LARGEST_FACTOR = 1 << 20 };
    int64_t groups;
    if ((op_int(op, FIELD_FEATURE_GROUPS, &groups) && groups != 1) ||
        (op_int(op, FIELD_BATCH_GROUPS, &groups) && groups != 1))
        return DECLINE(match, "%s has groups", op_text(op).text);
    if (!all_within(&window->reversal, 0, 0))
        return DECLINE(match, "%s reverses its window", op_text(op).text);
    Span dims;
    if (op_field(op, FIELD_CONV_DIMENSIONS, &dims) && dims.data[0] == '{')
        return DECLINE(match, "%s is in the spelling of 2020", op_text(op).text);
    for (size_t i = 0; i <= op->operand_count; i++) {
        const Type *type = i < op->operand_count ? op_operand_type(op, i) : op->results[0].type;
        if (type_element_count(type) <= 0 || type->element->scalar == SCALAR_QUANTIZED ||
            !type_equal(type->element, match->root->results[0].type->element))
            return DECLINE(match, "%.*s is dynamic, empty, quantized or of another element type",
                           SPAN_ARG(type->spelling));
    }
    const Type *kernel = op_operand_type(op, 1);
    Ints extents = {.count = kernel->rank};
    memcpy(extents.at, kernel->extents, (size_t)kernel->rank * sizeof(int64_t));
    if (!all_within(&extents, 1, LARGEST_FACTOR) ||
        !all_within(&window->strides, 1, LARGEST_FACTOR) ||
        !all_within(&window->kernel_dilations, 1, LARGEST_FACTOR))
        return DECLINE(match, "the window of %s is too large", op_text(op).text);
    return VERDICT_MATCHED;
}

static Verdict match_conv_conv(Match *match)
{
    const Value *input = op_operand(match->root, 0);
    match->other = input->op;
    if (!match_is_through(match, input->op))
        return UNRELATED(match, "its input %s is not a convolution", value_text(input).text);
    REQUIRE(require_only_user(match));
    REQUIRE(require_annotations_follow(match, match->root, RESTATE_IN_PARTS));
    Convolution inner;
    Convolution outer;
    read_convolution(match->other, &inner);
    read_convolution(match->root, &outer);
    REQUIRE(require_plain(match, match->other, &inner.window));
    REQUIRE(require_plain(match, match->root, &outer.window));
    if (!all_within(&outer.window.padding, 0, 0) ||
        !all_within(&outer.window.input_dilations, 1, 1))
        return DECLINE(match, "%s pads or dilates its input", op_text(match->root).text);
    const Ints *between = &inner.dims.roles[CONV_OUTPUT];
    if (memcmp(between->at, outer.dims.roles[CONV_INPUT].at,
               (size_t)between->count * sizeof(int64_t)) != 0)
        return DECLINE(match, "the two give the axes of %s different roles",
                       value_text(input).text);
    return VERDICT_MATCHED;
}

static Span spell_window(Rewriter *rewriter, const Scope *scope, const Window *window)
{
    if (!window->strides.count)
        return SPAN("");
    const Span strides = spell_list(rewriter, &window->strides);
    const Span padding = spell_ints(rewriter, scope, SPAN("[[0, 0]]"), &window->padding);
    const Span input = spell_list(rewriter, &window->input_dilations);
    const Span kernel = spell_list(rewriter, &window->kernel_dilations);
    const Span reversal = spell_list(rewriter, &window->reversal);
    return rewriter_printf(
        rewriter, "stride = %.*s, pad = %.*s, lhs_dilate = %.*s, rhs_dilate = %.*s, reverse = %.*s",
        SPAN_ARG(strides), SPAN_ARG(padding), SPAN_ARG(input), SPAN_ARG(kernel),
        SPAN_ARG(reversal));
}

/* MHLO, and StableHLO before 2024, hold these lists as dense tensors. */
static Span spell_window_entries(Rewriter *rewriter, const Op *root, const Window *window)
{
    const Scope *scope = op_scope(root);
    Span old;
    const bool dense = span_is(op_prefix(root), "mhlo") ||
                       (op_attribute(root, "window_strides|lhs_dilation|rhs_dilation", &old) &&
                        span_starts_with(old, "dense"));
    const Span list = dense ? SPAN("dense<0> : tensor<1xi64>") : SPAN("array<i64>");
    const Span strides = spell_ints(rewriter, scope, list, &window->strides);
    const Span padding =
        spell_ints(rewriter, scope, SPAN("dense<0> : tensor<1x2xi64>"), &window->padding);
    const Span input = spell_ints(rewriter, scope, list, &window->input_dilations);
    const Span kernel = spell_ints(rewriter, scope, list, &window->kernel_dilations);
    const Span reversal =
        spell_ints(rewriter, scope, dense ? SPAN("dense<0> : tensor<1xi1>") : SPAN("array<i1>"),
                   &window->reversal);
    return rewriter_printf(rewriter,
                           "window_strides = %.*s, padding = %.*s, lhs_dilation = %.*s, "
                           "rhs_dilation = %.*s, window_reversal = %.*s",
                           SPAN_ARG(strides), SPAN_ARG(padding), SPAN_ARG(input), SPAN_ARG(kernel),
                           SPAN_ARG(reversal));
}

static Draft draft_convolution(Rewriter *rewriter, Op *root, const Convolution *conv,
                               Value *const operands[2], const Type *result)
{
    const Span dims = spell_conv_dims(rewriter, &conv->dims);
    const Span window = root->generic ? spell_window_entries(rewriter, root, &conv->window)
                                      : spell_window(rewriter, op_scope(root), &conv->window);
    const Span others = spell_attributes(
        rewriter, root,
        "dimension_numbers|window_strides|padding|lhs_dilation|rhs_dilation|window_reversal");
    if (root->generic) {
        /* With all of them in one dictionary, which every release reads. */
        const Span entries = rewriter_printf(
            rewriter, "dimension_numbers = #%.*s.conv<%.*s>, %.*s, %.*s", SPAN_ARG(op_prefix(root)),
            SPAN_ARG(dims), SPAN_ARG(window), SPAN_ARG(others));
        return draft_from_recipe(rewriter, root,
                                 &(Recipe){root,
                                           "convolution",
                                           {operands[0], operands[1]},
                                           .attributes = entries,
                                           .result = result});
    }
    const Span text = rewriter_printf(
        rewriter,
        "%.*s(%%, %%) dim_numbers = %.*s, window = {%.*s} {%.*s} : (%.*s, %.*s) -> %.*s%.*s",
        SPAN_ARG(op_name(root)), SPAN_ARG(dims), SPAN_ARG(window), SPAN_ARG(others),
        SPAN_ARG(operands[0]->type->spelling), SPAN_ARG(operands[1]->type->spelling),
        SPAN_ARG(result->spelling), SPAN_ARG(op_location(root)));
    return draft_from_text(rewriter, root, text, operands, 2);
}

static int64_t kernel_extent(const Value *kernel, const Convolution *conv, int64_t role)
{
    return kernel->type->extents[ints_find(&conv->dims.roles[CONV_KERNEL], role)];
}

/* The inner kernel is the input here, with its input features as the batch. The result is laid out
 * as that kernel is. */
static Value *convolve_kernels(Rewriter *rewriter, const Match *match, const Convolution *inner,
                               const Convolution *outer)
{
    Value *const kernels[] = {op_operand(match->other, 1), op_operand(match->root, 1)};
    Convolution conv = *outer;
    Ints *roles = &conv.dims.roles[CONV_INPUT];
    Ints shape = {.count = roles->count};
    for (int axis = 0; axis < shape.count; axis++) {
        const int64_t role = inner->dims.roles[CONV_KERNEL].at[axis];
        if (role < 0) {
            const bool is_input = role == ROLE_KERNEL_INPUT;
            roles->at[axis] = is_input ? ROLE_BATCH : ROLE_FEATURE;
            shape.at[axis] = is_input ? kernel_extent(kernels[0], inner, role)
                                      : kernel_extent(kernels[1], outer, role);
            continue;
        }
        const int64_t own_step = inner->window.kernel_dilations.at[role];
        const int64_t step =
            outer->window.kernel_dilations.at[role] * inner->window.strides.at[role];
        const int64_t reach = (kernel_extent(kernels[1], outer, role) - 1) * step;
        roles->at[axis] = role;
        shape.at[axis] = (kernel_extent(kernels[0], inner, role) - 1) * own_step + 1 + reach;
        conv.window.strides.at[role] = conv.window.reversal.at[role] = 1;
        conv.window.padding.at[2 * role] = conv.window.padding.at[2 * role + 1] = reach;
        conv.window.input_dilations.at[role] = own_step;
        conv.window.kernel_dilations.at[role] = step;
    }
    conv.dims.roles[CONV_OUTPUT] = *roles;
    Draft draft =
        draft_convolution(rewriter, match->root, &conv, kernels,
                          type_with_shape(op_scope(match->root), kernels[0]->type, &shape, 0));
    return &draft_insert(&draft)->results[0];
}

static void rewrite_conv_conv(Rewriter *rewriter, const Match *match)
{
    Convolution conv;
    Convolution outer;
    read_convolution(match->other, &conv);
    read_convolution(match->root, &outer);
    Value *const operands[] = {op_operand(match->other, 0),
                               convolve_kernels(rewriter, match, &conv, &outer)};
    for (int i = 0; i < conv.window.strides.count; i++) {
        conv.window.strides.at[i] *= outer.window.strides.at[i];
        conv.window.kernel_dilations.at[i] = 1;
    }
    conv.dims.roles[CONV_OUTPUT] = outer.dims.roles[CONV_OUTPUT];
    Draft draft =
        draft_convolution(rewriter, match->root, &conv, operands, match->root->results[0].type);
    draft_replace(&draft);
}

const Rule conv_conv_rule = {
    "conv(conv(x, a), b) -> conv(x, k), where k is the full convolution of a and b",
    "the first has other users; either has groups or reversal; the second pads or dilates its "
    "input",
    match_conv_conv,
    rewrite_conv_conv,
    TRAIT_CHANGES_ROUNDING,
    .depth = 1};
