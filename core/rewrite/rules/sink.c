/* Moves transposes from an op's operands to its results. */
#include "core/rewrite/rules/relayout.h"
#include "core/rewrite/rules/structured/structured.h"

/* The transpose that made an operand whose layout matters. */
static Op *transpose_at(const Match *match, size_t index, Perm *perm)
{
    Op *transpose = moving_transpose_of(match, op_operand(match->root, index), perm);
    return transpose && !operand_is_overwritten(match->root, index) &&
                   axes_operand_role(match->root, index) != PORT_FIXED
               ? transpose
               : NULL;
}

/* The first transposed operand leads: the op takes the layout of its source. */
static Verdict match_leader(Match *match, Relayout *plan)
{
    const Op *op = match->root;
    for (match->index = 0; match->index < op->operand_count; match->index++) {
        match->other = op->result_count ? transpose_at(match, match->index, &match->perm) : NULL;
        if (!match->other)
            continue;
        REQUIRE(require_exact_type(match, match->other));
        const Perm inverse = perm_inverse(&match->perm);
        return require_relayout(match, op, axes_operand_role(op, match->index), &inverse, plan);
    }
    return UNRELATED(match, "no operand of %s is a transpose that could move", op_text(op).text);
}

/* The bytes that a transpose of the value would go on moving once `default` has run. */
static double lasting_bytes(const Match *match, const Value *value)
{
    const Op *op = value->op;
    const bool absorbed =
        transposing_is_free(value) || broadcast_absorbs_transpose(value) ||
        (op_is_data_constant(op)
             ? constant_is_foldable(op, match->options)
             : op_has(op, PLACES_DATA) && op_has(op, ABSORBS_RESULT) && op_has(op, ON_TENSORS) &&
                   op->def->dialect == match->pattern->dialect);
    return absorbed ? 0 : type_bytes(value->type);
}

typedef struct Balance {
    double removed, added;
    const Value *needs_transpose; /* the largest operand that would get one, or NULL */
} Balance;

static Verdict weigh_operands(Match *match, const Relayout *plan, Balance *balance)
{
    const Op *op = match->root;
    *balance = (Balance){0};
    for (size_t i = 0; i < op->operand_count; i++) {
        const Value *value = op_operand(op, i);
        Perm perm;
        const Op *transpose = transpose_at(match, i, &perm);
        const Perm *wanted = relayout_perm(plan, axes_operand_role(op, i));
        if (!wanted || perm_is_identity(wanted))
            continue;
        const Perm undone = perm_inverse(wanted);
        if (transpose && !perm_equal(&perm, &undone))
            return DECLINE(match, "the permutations differ: %s has %s and %s has %s",
                           op_text(match->other).text, perm_text(&match->perm).text,
                           op_text(transpose).text, perm_text(&perm).text);
        if (transpose) {
            REQUIRE(require_exact_type(match, transpose));
            balance->removed += lasting_bytes(match, op_operand(transpose, 0));
        } else if (!operand_is_overwritten(op, i) && !transposing_is_free(value)) {
            balance->added += lasting_bytes(match, value);
            if (!balance->needs_transpose ||
                lasting_bytes(match, value) > lasting_bytes(match, balance->needs_transpose))
                balance->needs_transpose = value;
        }
    }
    return VERDICT_MATCHED;
}

/* An operand that gets a transpose invites the opposite sink, so only one of the two may pay. */
static bool pays(const Match *match, const Balance *balance)
{
    if (!balance->needs_transpose)
        return true;
    if (op_has(match->other, ON_VECTORS) && balance->added > 0)
        return false;
    const bool wins_ties = match->pattern->through != OP_ELEMENTWISE && match->index == 0;
    return balance->removed > balance->added || (wins_ties && balance->removed == balance->added);
}

static Verdict match_sink(Match *match)
{
    Relayout plan;
    Balance balance;
    REQUIRE(match_leader(match, &plan));
    REQUIRE(weigh_operands(match, &plan, &balance));
    if (pays(match, &balance))
        return VERDICT_MATCHED;
    return DECLINE(match,
                   "%s is not a transpose, so it would need one of its own; force-sink adds it",
                   value_text(balance.needs_transpose).text);
}

static void rewrite_sink(Rewriter *rewriter, const Match *match)
{
    Op *op = match->root;
    const Perm inverse = perm_inverse(&match->perm);
    Relayout plan;
    axes_plan(op, axes_operand_role(op, match->index), &inverse, &plan, NULL);
    relayout_op(&(Site){rewriter, op, match->other}, &plan, NULL);
}

const Rule sink_rule = {
    "op(T(x, p), T(y, p)) -> T(op(x, y), p), with the op's axis numbers and per-axis lists moved",
    "the permutations differ; the other operands would need more transposing than goes away "
    "(splats and scalars ride along)",
    match_sink,
    rewrite_sink,
    TRAIT_SINKS,
    .depth = 1};

static Verdict match_force_sink(Match *match)
{
    const Op *op = match->root;
    if (!axes_described(op, NULL))
        return UNRELATED(match, "%s has no other layout", op_text(op).text);
    Relayout plan;
    return match_leader(match, &plan);
}

const Rule force_sink_rule = {"op(T(x, p), y) -> T(op(x, T(y, inv(p))), p), whatever that costs",
                              NULL,
                              match_force_sink,
                              rewrite_sink,
                              TRAIT_SINKS | TRAIT_FORCES,
                              .depth = 1};

static Verdict match_merge_reduce(Match *match)
{
    Relayout plan;
    Balance balance;
    REQUIRE(match_leader(match, &plan));
    REQUIRE(weigh_operands(match, &plan, &balance));
    if (!perm_is_identity(&plan.part))
        return DECLINE(match, "the axes that remain would change order; sinking does that, with a "
                              "transpose of the result");
    if (balance.needs_transpose)
        return DECLINE(match, "%s is not a transpose, so it would need one of its own",
                       value_text(balance.needs_transpose).text);
    return VERDICT_MATCHED;
}

const Rule merge_reduce_rule = {
    "reduce(T(x, p), dims) -> reduce(x, p[dims])",
    "the axes that remain would change order; another input has no such transpose",
    match_merge_reduce, rewrite_sink, .depth = 1};

const Rule merge_extract_rule = {"extract(T(x, p), position) -> extract(x, position[inv(p)])",
                                 "p moves an axis that the position does not index",
                                 match_merge_reduce, rewrite_sink, .depth = 1};
