/* A gather says where its result's axes go and which of its operand's it drops, but within each
 * sort the axes keep their order. It takes in the transposes that respect that. */
#include "core/ops/fields/indexing.h"
#include "core/rewrite/rules/relayout.h"

static Verdict require_order(Match *match, const Ints *axes, const Perm *perm, const char *sort)
{
    return order_is_kept(axes, perm)
               ? VERDICT_MATCHED
               : DECLINE(match, "%s reorders the %s, and a gather keeps their order",
                         perm_text(&match->perm).text, sort);
}

static Verdict match_result(Match *match, Relayout *plan)
{
    REQUIRE(require_transposed_result(match));
    REQUIRE(require_exact_type(match, match->root));
    REQUIRE(require_only_user(match));
    Indexing indexing;
    if (!axes_described(match->other, NULL) || !indexing_read(match->other, &indexing))
        return DECLINE(match, "%s has no other layout", op_text(match->other).text);
    const Ints batch = other_axes(&indexing.windows, match->perm.rank);
    *plan = (Relayout){perm_identity(op_operand_type(match->other, 0)->rank), match->perm};
    REQUIRE(require_order(match, &indexing.windows, &plan->part, "axes of a slice"));
    return require_order(match, &batch, &plan->part, "axes that come from the indices");
}

static Verdict match_operand(Match *match, Relayout *plan)
{
    REQUIRE(require_transposed_operand(match, 0));
    REQUIRE(require_exact_type(match, match->other));
    Indexing indexing;
    if (!axes_described(match->root, NULL) || !indexing_read(match->root, &indexing))
        return DECLINE(match, "%s has no other layout", op_text(match->root).text);
    const Ints kept = indexing_kept_axes(&indexing, match->perm.rank);
    *plan =
        (Relayout){perm_inverse(&match->perm), perm_identity(match->root->results[0].type->rank)};
    REQUIRE(require_order(match, &kept, &plan->full, "axes of a slice"));
    return require_order(match, &indexing.batching, &plan->full, "batching axes");
}

static Verdict find_plan(Match *match, Relayout *plan)
{
    REQUIRE(op_is_transpose(match->root) ? match_result(match, plan) : match_operand(match, plan));
    return perm_is_identity(&match->perm) ? UNRELATED(match, "the transpose moves no axis")
                                          : VERDICT_MATCHED;
}

static Verdict match_merge_gather(Match *match)
{
    Relayout plan;
    return find_plan(match, &plan);
}

static void rewrite_merge_gather(Rewriter *rewriter, const Match *match)
{
    Match again = *match;
    Relayout plan;
    find_plan(&again, &plan);
    if (op_is_transpose(match->root))
        relayout_op(&(Site){rewriter, match->other, match->root}, &plan, match->root);
    else
        relayout_op(&(Site){rewriter, match->root, match->other}, &plan, NULL);
}

const Rule merge_gather_rule = {
    "T(gather(x), p) -> gather(x), or gather(T(x, p)) -> gather(x), with other dimension numbers",
    "the transpose reorders the axes of a slice, or those that come from the indices; the gather "
    "has other users",
    match_merge_gather, rewrite_merge_gather, .depth = 1};
