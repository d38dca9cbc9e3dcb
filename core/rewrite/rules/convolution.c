/* A convolution names the role of every axis, so it can take any layout without a transpose. */
#include "core/rewrite/rules/rules.h"

static void rewrite_conv_operand(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->root, match->root);
    ConvDims dims;
    conv_dims_read(match->root, &dims);
    for (int side = CONV_INPUT; side <= CONV_KERNEL; side++) {
        Perm perm;
        const Op *transpose = match_transpose_of(match, draft.operands[side], &perm);
        if (!transpose)
            continue;
        const Perm inverse = perm_inverse(&perm);
        ints_permute(&dims.roles[side], &inverse);
        draft.operands[side] = op_operand(transpose, 0);
    }
    draft_set_conv_dims(&draft, &dims);
    draft_replace(&draft);
}

const Rule conv_operand_rule = {
    "conv(T(x, p), T(w, q)) -> conv(x, w); each dimension number d becomes p[d] or q[d]", NULL,
    require_either_transposed, rewrite_conv_operand, .depth = 1};
