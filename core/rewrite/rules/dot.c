/* A dot_general names its batch and contracting axes, but its free axes keep their order. */
#include "core/rewrite/rules/rules.h"
#include "core/text/lexer.h"

/* A dot_general with its operands' transposes skipped. */
typedef struct Skipped {
    DotDims dims;
    Value *operands[2];
    const Op *transpose; /* the last one that was skipped, or NULL */
    Perm restores;       /* the old result is T(the new one, restores) */
} Skipped;

/* For each free axis of T(x, perm), its place among the free axes of x. */
static Perm free_axis_order(const DotDims *dims, int side, const Perm *perm)
{
    Ints axes;
    dot_free_axes(dims, side, perm->rank, &axes);
    ints_renumber(&axes, perm);
    Perm order = {.rank = axes.count};
    for (int i = 0; i < axes.count; i++)
        for (int k = 0; k < axes.count; k++)
            if (axes.at[k] < axes.at[i])
                order.axis[i]++;
    return order;
}

static void skip_transposes(const Match *match, bool may_reorder, Skipped *skipped)
{
    const Op *dot = match->root;
    DotDims *dims = &skipped->dims;
    dot_dims_read(dot, dims);
    skipped->transpose = NULL;
    skipped->restores = perm_identity(dot->results[0].type->rank);
    for (int side = 0, first_free = dims->batching[0].count; side < 2; side++) {
        Value *operand = skipped->operands[side] = op_operand(dot, (size_t)side);
        Perm perm = perm_identity(operand->type->rank);
        const Op *transpose = match_transpose_of(match, operand, &perm);
        const Perm order = free_axis_order(dims, side, &perm);
        if (transpose && (may_reorder || perm_is_identity(&order))) {
            skipped->transpose = transpose;
            skipped->operands[side] = op_operand(transpose, 0);
            ints_renumber(&dims->batching[side], &perm);
            ints_renumber(&dims->contracting[side], &perm);
            for (int i = 0; i < order.rank; i++)
                skipped->restores.axis[first_free + i] = (uint8_t)(first_free + order.axis[i]);
        }
        first_free += order.rank;
    }
}

static Draft draft_skipped(Rewriter *rewriter, Op *dot, const Skipped *skipped)
{
    Draft draft = draft_of(rewriter, dot, dot);
    draft.operands[0] = skipped->operands[0];
    draft.operands[1] = skipped->operands[1];
    draft_set_dot_dims(&draft, &skipped->dims);
    return draft;
}

static Verdict require_ranked(Match *match, const Op *dot)
{
    if (op_operand_type(dot, 0)->ranked && op_operand_type(dot, 1)->ranked &&
        dot->results[0].type->ranked)
        return VERDICT_MATCHED;
    return DECLINE(match, "a type of %s is unranked", op_text(dot).text);
}

static Verdict match_dot_operand(Match *match)
{
    REQUIRE(require_either_transposed(match));
    REQUIRE(require_ranked(match, match->root));
    Skipped skipped;
    skip_transposes(match, false, &skipped);
    if (skipped.transpose)
        return VERDICT_MATCHED;
    return DECLINE(match,
                   "the free axes of %s would change order; stablehlo.sink-dot does that, with a "
                   "transpose of the result",
                   op_text(match->other).text);
}

static void rewrite_dot_operand(Rewriter *rewriter, const Match *match)
{
    Skipped skipped;
    skip_transposes(match, false, &skipped);
    Draft draft = draft_skipped(rewriter, match->root, &skipped);
    draft_replace(&draft);
}

const Rule dot_operand_rule = {"dot_general(T(x, p), y) -> dot_general(x, y), on either side",
                               "the free axes would change order", match_dot_operand,
                               rewrite_dot_operand, .depth = 1};

static Verdict match_sink_dot(Match *match)
{
    REQUIRE(require_either_transposed(match));
    REQUIRE(require_ranked(match, match->root));
    Skipped skipped;
    skip_transposes(match, true, &skipped);
    if (perm_is_identity(&skipped.restores))
        return UNRELATED(match, "the free axes keep their order, which is a case for "
                                "stablehlo.dot-operand");
    const Perm inverse = perm_inverse(&skipped.restores);
    return require_transposable(match, &match->root->results[0], &inverse);
}

static void rewrite_sink_dot(Rewriter *rewriter, const Match *match)
{
    Skipped skipped;
    skip_transposes(match, true, &skipped);
    Draft draft = draft_skipped(rewriter, match->root, &skipped);
    replace_with_transposed(&draft, skipped.transpose, &skipped.restores);
}

const Rule sink_dot_rule = {
    "dot_general(T(x, p), y) -> T(dot_general(x, y), q), when the free axes change order",
    NULL,
    match_sink_dot,
    rewrite_sink_dot,
    TRAIT_SINKS,
    .depth = 1};

/* Whether the axes from `first` on come out rotated left by `shift`. */
static bool rotates_from(const Perm *perm, int first, int shift)
{
    for (int i = first; i < perm->rank; i++)
        if (perm->axis[i] != first + (i - first + shift) % (perm->rank - first))
            return false;
    return true;
}

static bool is_quantized(const Op *dot, size_t side)
{
    return op_operand_type(dot, side)->element->scalar == SCALAR_QUANTIZED;
}

static Verdict match_dot_result(Match *match)
{
    REQUIRE(require_transposed_result(match));
    const Op *dot = match->other;
    REQUIRE(require_only_user(match));
    REQUIRE(require_ranked(match, dot));
    DotDims dims;
    dot_dims_read(dot, &dims);
    const int batch = dims.batching[0].count;
    if (rotates_from(&match->perm, batch, 0))
        return VERDICT_MATCHED;
    const int left_free = op_operand_type(dot, 0)->rank - batch - dims.contracting[0].count;
    if (!rotates_from(&match->perm, batch, left_free))
        return DECLINE(match, "%s does more than reorder the batch axes and swap the operands",
                       perm_text(&match->perm).text);
    Span algorithm;
    if (op_keyword(dot, "algorithm", &algorithm) || op_attribute(dot, "algorithm", &algorithm) ||
        is_quantized(dot, 0) || is_quantized(dot, 1))
        return DECLINE(match, "the algorithm or quantization of %s tells its operands apart",
                       op_text(dot).text);
    return VERDICT_MATCHED;
}

static void swap_sides(Ints pair[2])
{
    const Ints left = pair[0];
    pair[0] = pair[1];
    pair[1] = left;
}

static void swap_precisions(Draft *draft)
{
    Span list;
    Span left;
    Span right;
    if (!op_field(draft->model, FIELD_PRECISION, &list))
        return;
    list = group_contents(list);
    if (next_item(&list, &left) && next_item(&list, &right))
        draft_set_text(
            draft, FIELD_PRECISION,
            rewriter_printf(draft->rewriter, "[%.*s, %.*s]", SPAN_ARG(right), SPAN_ARG(left)));
}

static void rewrite_dot_result(Rewriter *rewriter, const Match *match)
{
    Op *dot = match->other;
    Draft draft = draft_of(rewriter, dot, dot);
    DotDims dims;
    dot_dims_read(dot, &dims);
    Perm batch_order = match->perm;
    batch_order.rank = dims.batching[0].count;
    ints_permute(&dims.batching[0], &batch_order);
    ints_permute(&dims.batching[1], &batch_order);
    if (!rotates_from(&match->perm, batch_order.rank, 0)) {
        draft.operands[0] = op_operand(dot, 1);
        draft.operands[1] = op_operand(dot, 0);
        swap_sides(dims.batching);
        swap_sides(dims.contracting);
        swap_precisions(&draft);
    }
    draft_set_dot_dims(&draft, &dims);
    draft_absorb(&draft, match->root);
}

const Rule dot_result_rule = {
    "T(dot_general(x, y), p) -> dot_general, with the batch axes reordered or the operands swapped",
    "the dot_general has other users; the permutation is any other", match_dot_result,
    rewrite_dot_result, .depth = 1};
