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
    if (op_has(root, ON_VECTORS) && same_type &&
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

static const OpDef *composed_op(const Match *match)
{
    const OpDef *def = match->root->def;
    return transposing_op(op_scope(match->root)->module->registry, def->dialect, def, &match->perm);
}

static bool cancels(const Match *match)
{
    return perm_is_identity(&match->perm) &&
           type_equal(op_operand_type(match->other, 0), match->root->results[0].type);
}

static Verdict match_compose(Match *match)
{
    REQUIRE(require_transpose_of(match, OP_TRANSPOSE));
    Perm inner;
    REQUIRE(require_permutation(match, match->other, &inner));
    if (inner.rank != match->perm.rank)
        return DECLINE(match, "%s has rank %d and %s has rank %d", op_text(match->other).text,
                       inner.rank, op_text(match->root).text, match->perm.rank);
    match->perm = perm_compose(&inner, &match->perm);
    if (!composed_op(match) && !cancels(match))
        return DECLINE(match, "no transpose of this dialect can express %s",
                       perm_text(&match->perm).text);
    return VERDICT_MATCHED;
}

static void rewrite_compose(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    Value *source = op_operand(match->other, 0);
    const OpDef *def = composed_op(match);
    if (!def) {
        rewriter_forward(rewriter, root, source);
        return;
    }
    Draft draft = def == root->def ? draft_of(rewriter, root, root)
                                   : draft_transpose(&(Site){rewriter, root, root}, source,
                                                     &match->perm, root->results[0].type, SPAN(""));
    if (def == root->def) {
        draft.operands[0] = source;
        draft_set_permutation(&draft, &match->perm);
    }
    draft_replace(&draft);
}

const Rule compose_rule = {"T(T(x, a), b) -> T(x, c), c[i] = a[b[i]]",
                           "a permutation is not constant; no op of the dialect can express c",
                           match_compose, rewrite_compose, .depth = 1};
