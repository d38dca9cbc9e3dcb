/* A product that has a flag for an operand whose last two axes have changed places. */
#include "core/rewrite/rules/rules.h"

static bool swaps_last_two(const Perm *perm)
{
    int64_t axes[2];
    return permutation_as_swap(perm, axes) && axes[0] == perm->rank - 2 &&
           axes[1] == perm->rank - 1;
}

static Verdict match_transposed_flag(Match *match)
{
    const Op *root = match->root;
    for (match->index = 0; match->index < 2; match->index++) {
        const FieldSource *flag = op_def_source(root->def, FIELD_LHS_TRANSPOSED + match->index);
        match->other = match_transpose_of(match, op_operand(root, match->index), &match->perm);
        if (match->other && flag && !field_is_fixed(flag) && swaps_last_two(&match->perm))
            return require_exact_type(match, match->other);
    }
    REQUIRE(require_either_transposed(match));
    if (!swaps_last_two(&match->perm))
        return DECLINE(match, "%s does more than swap the last two axes",
                       perm_text(&match->perm).text);
    return DECLINE(match, "%.*s takes no transposed operand", SPAN_ARG(op_name(root)));
}

static void rewrite_transposed_flag(Rewriter *rewriter, const Match *match)
{
    const Field flag = FIELD_LHS_TRANSPOSED + match->index;
    Draft draft = draft_of(rewriter, match->root, match->root);
    draft.operands[match->index] = op_operand(match->other, 0);
    draft_set_int(&draft, flag, !op_flag(match->root, flag));
    draft_replace(&draft);
}

const Rule transposed_flag_rule = {
    "product(T(x, [..., n - 1, n - 2]), y) -> product(x, y), with the operand's flag turned over",
    "the permutation moves other axes; the op has no such flag", match_transposed_flag,
    rewrite_transposed_flag, .depth = 1};
