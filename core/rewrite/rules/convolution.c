/* A convolution names the role of every axis, so it can take any layout without a transpose. */
#include "core/rewrite/rules/rules.h"

static void skip_operand_transposes(const Match *match, Draft *draft, ConvDims *dims)
{
    conv_dims_read(match->root, dims);
    for (int side = CONV_INPUT; side <= CONV_KERNEL; side++) {
        Perm perm;
        const Op *transpose = match_transpose_of(match, draft->operands[side], &perm);
        if (!transpose)
            continue;
        const Perm inverse = perm_inverse(&perm);
        ints_permute(&dims->roles[side], &inverse);
        draft->operands[side] = op_operand(transpose, 0);
    }
}

static void rewrite_conv_operand(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->root, match->root);
    ConvDims dims;
    skip_operand_transposes(match, &draft, &dims);
    draft_set_conv_dims(&draft, &dims);
    draft_replace(&draft);
}

const Rule conv_operand_rule = {
    "conv(T(x, p), T(w, q)) -> conv(x, w); each dimension number d becomes p[d] or q[d]", NULL,
    require_either_transposed, rewrite_conv_operand, .depth = 1};

static Verdict match_conv_result(Match *match)
{
    REQUIRE(require_transposed_result(match));
    return require_only_user(match);
}

static void rewrite_conv_result(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->other, match->other);
    ConvDims dims;
    conv_dims_read(match->other, &dims);
    ints_permute(&dims.roles[CONV_OUTPUT], &match->perm);
    draft_set_conv_dims(&draft, &dims);
    draft_absorb(&draft, match->root);
}

const Rule conv_result_rule = {
    "T(conv(x, w), p) -> conv(x, w); each output dimension number d becomes inv(p)[d]",
    "the convolution has other users", match_conv_result, rewrite_conv_result, .depth = 1};

static Verdict match_conv_sink(Match *match)
{
    REQUIRE(require_either_transposed(match));
    Perm perms[2];
    for (size_t side = 0; side < 2; side++)
        if (!match_transpose_of(match, op_operand(match->root, side), &perms[side]))
            return DECLINE(match, "%s is not a transpose, and both operands must be",
                           value_text(op_operand(match->root, side)).text);
    if (!perm_equal(&perms[0], &perms[1]))
        return DECLINE(match, "the permutations differ: %s and %s", perm_text(&perms[0]).text,
                       perm_text(&perms[1]).text);
    const Perm inverse = perm_inverse(&match->perm);
    return require_transposable(match, &match->root->results[0], &inverse);
}

static void rewrite_conv_sink(Rewriter *rewriter, const Match *match)
{
    Op *conv = match->root;
    const Perm inverse = perm_inverse(&match->perm);
    Draft draft = draft_of(rewriter, conv, conv);
    ConvDims dims;
    skip_operand_transposes(match, &draft, &dims);
    ints_permute(&dims.roles[CONV_OUTPUT], &inverse);
    draft_set_conv_dims(&draft, &dims);
    replace_with_transposed(&draft, op_operand(conv, 0)->op, &match->perm);
}

const Rule conv_sink_rule = {
    "conv(T(x, p), T(w, p)) -> T(conv(x, w), p), with all dimension numbers renumbered",
    "the permutations differ",
    match_conv_sink,
    rewrite_conv_sink,
    TRAIT_SINKS,
    .depth = 1};

static Verdict match_conv_hoist(Match *match)
{
    REQUIRE(match_conv_result(match));
    REQUIRE(require_transposable(match, op_operand(match->other, 0), &match->perm));
    return require_transposable(match, op_operand(match->other, 1), &match->perm);
}

static void rewrite_conv_hoist(Rewriter *rewriter, const Match *match)
{
    Op *conv = match->other;
    const Site site = {rewriter, conv, match->root};
    Draft draft = draft_of(rewriter, conv, conv);
    ConvDims dims;
    conv_dims_read(conv, &dims);
    for (int side = 0; side < CONV_SIDES; side++)
        ints_permute(&dims.roles[side], &match->perm);
    for (int side = CONV_INPUT; side <= CONV_KERNEL; side++)
        draft.operands[side] = make_transpose(&site, draft.operands[side], &match->perm);
    draft_set_conv_dims(&draft, &dims);
    draft_absorb(&draft, match->root);
}

const Rule conv_hoist_rule = {
    "T(conv(x, w), p) -> conv(T(x, p), T(w, p)), with all dimension numbers renumbered",
    "the convolution has other users",
    match_conv_hoist,
    rewrite_conv_hoist,
    TRAIT_HOISTS,
    .depth = 1};
