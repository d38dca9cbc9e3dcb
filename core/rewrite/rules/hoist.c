/* Moves transposes from an op's results to its operands. */
#include "core/rewrite/rules/relayout.h"

static PortRole hoisted_role(const Match *match)
{
    return axes_result_role(match->other,
                            (size_t)(op_operand(match->root, 0) - match->other->results));
}

static Verdict match_layout(Match *match, Relayout *plan)
{
    if (hoisted_role(match) == PORT_FIXED)
        return DECLINE(match, "%s keeps its layout whatever that of the operands",
                       value_text(op_operand(match->root, 0)).text);
    REQUIRE(require_exact_type(match, match->root));
    return require_relayout(match, match->other, hoisted_role(match), &match->perm, plan);
}

static Verdict match_hoist(Match *match)
{
    REQUIRE(require_transpose_of(match, match->pattern->through));
    const Op *op = match->other;
    /* Upstream's canonicalizer has this one, and counts uses. */
    if (op_describes(op, FIELD_ADDED_AXES))
        REQUIRE(require_only_user(match));
    Relayout plan;
    REQUIRE(match_layout(match, &plan));
    for (size_t i = 0; i < op->result_count; i++)
        if (axes_result_role(op, i) != PORT_FIXED)
            REQUIRE(require_users_transpose(match, &op->results[i],
                                            relayout_perm(&plan, axes_result_role(op, i))));
    return VERDICT_MATCHED;
}

static void rewrite_hoist(Rewriter *rewriter, const Match *match)
{
    Relayout plan;
    axes_plan(match->other, hoisted_role(match), &match->perm, &plan, NULL);
    relayout_op(&(Site){rewriter, match->other, match->root}, &plan, match->root);
}

const Rule hoist_rule = {
    "T(op(x, y), p) -> op(T(x, p), T(y, p)), with the op's axis numbers and per-axis lists moved",
    "the op has a user that is not such a transpose, so it would be computed twice",
    match_hoist,
    rewrite_hoist,
    TRAIT_HOISTS,
    .depth = 1};

static Verdict match_force_hoist(Match *match)
{
    const Value *operand = op_operand(match->root, 0);
    if (!op_is_known(operand->op) || !axes_described(operand->op, NULL))
        return UNRELATED(match, "%s has no other layout", value_text(operand).text);
    REQUIRE(require_transpose_of(match, op_kind(operand->op)));
    Relayout plan;
    return match_layout(match, &plan);
}

const Rule force_hoist_rule = {
    "T(op(x), p) -> op(T(x, p)); the op's other users get T(op(...), inv(p)), whatever that costs",
    NULL,
    match_force_hoist,
    rewrite_hoist,
    TRAIT_HOISTS | TRAIT_FORCES,
    .depth = 1};
