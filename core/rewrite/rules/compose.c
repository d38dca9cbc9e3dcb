/* The algebra of transposes alone. */
#include "core/rewrite/rules/rules.h"

static Verdict match_identity(Match *match)
{
    const Op *root = match->root;
    REQUIRE(require_permutation(match, root, &match->perm));
    const Type *operand = op_operand_type(root, 0);
    const bool same_type = type_equal(operand, root->results[0].type);
    if (perm_is_identity(&match->perm))
        return same_type
                   ? VERDICT_MATCHED
                   : DECLINE(match, "the types differ: %s is %.*s and %s is %.*s",
                             value_text(op_operand(root, 0)).text, SPAN_ARG(operand->spelling),
                             op_text(root).text, SPAN_ARG(root->results[0].type->spelling));
    /* Upstream's vector folder also takes a transpose that only swaps unit axes. */
    if (match->pattern->dialect == DIALECT_VECTOR && same_type &&
        require_order_kept(&(Match){0}, operand, &match->perm) == VERDICT_MATCHED)
        return VERDICT_MATCHED;
    return UNRELATED(match, "%s is not the identity", perm_text(&match->perm).text);
}

static void rewrite_identity(Rewriter *rewriter, const Match *match)
{
    rewriter_forward(rewriter, match->root, op_operand(match->root, 0));
}

const Rule identity_rule = {"T(x, [0, 1, ...]) -> x", "the types differ", match_identity,
                            rewrite_identity,         TRAIT_FOLD,         .depth = 0};

static Verdict match_compose(Match *match)
{
    REQUIRE(require_transpose_of(match, OP_TRANSPOSE));
    Perm inner;
    REQUIRE(require_permutation(match, match->other, &inner));
    if (inner.rank != match->perm.rank)
        return DECLINE(match, "%s has rank %d and %s has rank %d", op_text(match->other).text,
                       inner.rank, op_text(match->root).text, match->perm.rank);
    match->perm = perm_compose(&inner, &match->perm);
    return VERDICT_MATCHED;
}

static void rewrite_compose(Rewriter *rewriter, const Match *match)
{
    Ints axes;
    perm_to_ints(&match->perm, &axes);
    Draft draft = draft_of(rewriter, match->root, match->root);
    draft.operands[0] = op_operand(match->other, 0);
    draft_set_ints(&draft, FIELD_PERMUTATION, &axes);
    draft_replace(&draft);
}

const Rule compose_rule = {"T(T(x, a), b) -> T(x, c), c[i] = a[b[i]]",
                           "a permutation is not constant", match_compose, rewrite_compose,
                           .depth = 1};
