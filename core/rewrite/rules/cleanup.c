/* Ops that are not needed: dead ones, and second copies. */
#include "core/attr/constant.h"
#include "core/rewrite/driver/state_hash.h"
#include "core/rewrite/rules/rules.h"
#include "core/rewrite/workspace.h"

static Verdict match_erase_dead(Match *match)
{
    const Op *op = match->root;
    if (!op_is_unused(op))
        return UNRELATED(match, "%s is in use", op_text(op).text);
    if (!op_is_dead(op))
        return UNRELATED(match, "%s may have effects beside its results", op_text(op).text);
    return VERDICT_MATCHED;
}

static void rewrite_erase_dead(Rewriter *rewriter, const Match *match)
{
    journal_erase(&rewriter->journal, match->root);
}

const Rule erase_dead_rule = {"an unused pure op -> nothing",
                              NULL,
                              match_erase_dead,
                              rewrite_erase_dead,
                              TRAIT_ERASES_DEAD,
                              .depth = 0};

/* A linalg.transpose's second operand gives only a shape, which the type gives too. */
static bool are_twins(const Op *root, const Op *op)
{
    if (op == root || op->erased || op->block != root->block || op->def != root->def || op->fault ||
        op->result_count != 1 || !op->results[0].name || op->results[0].uses_unsure ||
        op->results[0].type->canonical != root->results[0].type->canonical)
        return false;
    Perm perm;
    if (op_is_transpose(op) &&
        (op_operand(op, 0) != op_operand(root, 0) || !transpose_permutation(op, &perm) ||
         (op->permutation && root->permutation && !perm_equal(&perm, root->permutation))))
        return false;
    return op_own_hash(op) == op_own_hash(root);
}

/* A value may have users in very many small regions, and only those of one block count. */
static bool block_is_shorter_than_uses(const Op *root)
{
    enum { SHORT_BLOCK = 256 };
    const Op *op = root->block->first;
    const Use *use = op_operand(root, 0)->uses;
    for (int i = 0; op && use && i < SHORT_BLOCK; i++, use = use->next)
        op = op->next;
    return !op;
}

/* Calls `visit` with each twin of the root until it returns true, and says whether it did. */
static bool visit_twins(const Op *root, bool (*visit)(void *context, Op *twin), void *context)
{
    if (!op_is_transpose(root)) {
        ConstantIndex *index = &workspace_of(op_scope(root)->module)->constants;
        for (const IndexedConstant *candidate = constant_index_first(index, root); candidate;
             candidate = constant_index_next(index, candidate))
            if (are_twins(root, candidate->op) && visit(context, candidate->op))
                return true;
        return false;
    }
    if (block_is_shorter_than_uses(root)) {
        FOR_EACH_OP (op, root->block)
            if (are_twins(root, op) && visit(context, op))
                return true;
        return false;
    }
    /* Older uses follow the root's own, so an earlier twin tends to come up at once. */
    const Use *const own = root->operands;
    for (const Use *use = own;;) {
        use = use->next ? use->next : own->value->uses;
        if (use == own)
            return false;
        if (use == use->user->operands && are_twins(root, use->user) && visit(context, use->user))
            return true;
    }
}

static bool comes_before_root(void *root, Op *twin)
{
    return op_precedes(twin, root);
}

static Verdict match_cse(Match *match)
{
    Op *root = match->root;
    if (!op_is_transpose(root) && !op_is_literal(root))
        return UNRELATED(match, "%s is neither a transpose nor a constant", op_text(root).text);
    if (!root->result_count || !visit_twins(root, comes_before_root, root))
        return UNRELATED(match, "no earlier op of its block equals %s", op_text(root).text);
    if (op_is_transpose(root))
        return require_permutation(match, root, &match->perm);
    const Literal literal = constant_literal(root);
    if (literal.form == LITERAL_UNREADABLE)
        return DECLINE(match, "the data of %s %s, so the two may differ", op_text(root).text,
                       literal.why_unreadable);
    return VERDICT_MATCHED;
}

typedef VEC(Op *) Ops;

static bool collect(void *twins, Op *twin)
{
    VEC_PUSH(*(Ops *)twins, twin);
    return false;
}

/* All the copies go in one step, or n of them would take n searches. */
static void rewrite_cse(Rewriter *rewriter, const Match *match)
{
    Ops twins = {0};
    VEC_PUSH(twins, match->root);
    visit_twins(match->root, collect, &twins);
    Op *first = match->root;
    for (size_t i = 0; i < twins.count; i++)
        if (op_precedes(twins.at[i], first))
            first = twins.at[i];
    for (size_t i = 0; i < twins.count; i++)
        if (twins.at[i] != first)
            rewriter_forward(rewriter, twins.at[i], &first->results[0]);
    VEC_FREE(twins);
}

const Rule cse_rule = {"equal transposes or constants of one block -> the first of them",
                       "their data is elided", match_cse, rewrite_cse, .depth = 0};
