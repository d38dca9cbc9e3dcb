/* Where one rewrite can be repeated across a group. */
#include "core/analysis/transposes.h"
#include "core/analysis/trial.h"
#include "core/ops/transposing.h"

static Op *transpose_at_or_above(Op *op)
{
    for (size_t i = 0; !op_counts_as_transpose(op) && i < op->operand_count; i++)
        if (op_operand(op, i)->op && op_counts_as_transpose(op_operand(op, i)->op))
            return op_operand(op, i)->op;
    return op_counts_as_transpose(op) ? op : NULL;
}

/* A step changes the list of uses, so they are gathered first. */
static void try_beside(Trial *trial, const Pattern *pattern, const Op *transpose,
                       const RewriteOptions *options)
{
    VEC(Op *) roots = {0};
    for (size_t i = 0; i < transpose->result_count; i++)
        FOR_EACH_USE (use, &transpose->results[i])
            VEC_PUSH(roots, use->user);
    if (transpose->operand_count && op_operand(transpose, 0)->op)
        VEC_PUSH(roots, op_operand(transpose, 0)->op);
    for (size_t i = 0; i < roots.count && !transpose->erased; i++)
        if (!roots.at[i]->erased)
            trial_apply(trial, (Candidate){pattern, roots.at[i]}, options);
    VEC_FREE(roots);
}

bool transposes_plan_alike(const Pattern *pattern, Op *place, const RewriteOptions *options,
                           const Progress *progress, Plan *plan)
{
    Op *transpose = transpose_at_or_above(place);
    if (!transpose)
        return false;
    const bool is_root =
        transpose == place && pattern_match(pattern, place, options, NULL) == VERDICT_MATCHED;
    TransposeGroups found = transpose_group_of(transpose, options, progress);
    Trial trial = {.module = op_scope(place)->module};
    for (size_t i = 0; found.groups.count && i < found.groups.at[0].count; i++) {
        Op *member = found.groups.at[0].members[i];
        if (member->erased)
            continue;
        if (is_root)
            trial_apply(&trial, (Candidate){pattern, member}, options);
        else
            try_beside(&trial, pattern, member, options);
    }
    *plan = trial_plan(&trial, 0);
    trial_free(&trial);
    transpose_groups_free(&found);
    return true;
}
