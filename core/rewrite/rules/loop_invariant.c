/* A transpose of what a loop never changes is made once, before the loop. */
#include "core/rewrite/rules/rules.h"

static bool is_made_within(const Value *value, const Op *loop)
{
    const Op *maker = value->op            ? value->op
                      : value_block(value) ? value_block(value)->region->owner
                                           : NULL;
    return maker && op_is_within(maker, loop);
}

/* A constant permutation or an empty destination, which can as well be made again outside. */
static bool can_be_copied(const Value *value)
{
    return op_is_pure(value->op) && !value->op->operand_count && !value->op->region_count;
}

/* The innermost op around it that runs it more than once, or NULL. */
static Op *loop_around(const Op *op)
{
    for (; op_parent(op)->block && op_scope(op_parent(op)) == op_scope(op); op = op_parent(op))
        if (op->block->trips && op->block->trips->assumed > 1 && !op->block->region->first->next)
            return op_parent(op);
    return NULL;
}

static Verdict match_out_of_loop(Match *match)
{
    const Op *transpose = match->root;
    match->other = loop_around(transpose);
    if (!match->other)
        return UNRELATED(match, "%s is in no loop", op_text(transpose).text);
    REQUIRE(require_permutation(match, transpose, &match->perm));
    for (size_t i = 0; i < transpose->operand_count; i++) {
        const Value *operand = op_operand(transpose, i);
        if (is_made_within(operand, match->other) && (i == 0 || !can_be_copied(operand)))
            return DECLINE(match, "%s is made within the loop", value_text(operand).text);
    }
    return VERDICT_MATCHED;
}

static void rewrite_out_of_loop(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->root, match->other);
    for (size_t i = 1; i < match->root->operand_count; i++)
        if (is_made_within(draft.operands[i], match->other)) {
            Draft copy = draft_of(rewriter, draft.operands[i]->op, match->other);
            draft.operands[i] = draft_insert(&copy)->results;
        }
    rewriter_forward(rewriter, match->root, draft_insert(&draft)->results);
}

const Rule out_of_loop_rule = {
    .formula = "loop { T(x, p) } -> T(x, p) before the loop, when x comes from outside it",
    .guards = "an operand is made within the loop",
    .match = match_out_of_loop,
    .rewrite = rewrite_out_of_loop,
    .depth = 1};
