#include "core/analysis/best/descent.h"

bool descent_spend(Descent *descent, size_t work)
{
    descent->work += (int64_t)work;
    descent->interrupted |=
        !progress_continues(descent->progress, "choosing layouts", descent->work, 0);
    return !descent->interrupted && descent->work < descent->budget;
}

static void tidy_op(Descent *descent, Op *op)
{
    const Patterns *patterns = patterns_at(&descent->tidying, op);
    for (size_t i = 0; i < patterns->count && !op->erased; i++)
        if (trial_apply(&descent->trial, (Candidate){patterns->at[i], op}, &descent->options))
            return;
}

void descent_tidy(Descent *descent, size_t first)
{
    for (bool goes_on = true; goes_on && first < descent->trial.steps.count;) {
        OpSet near = {0};
        for (; first < descent->trial.steps.count; first++)
            op_set_add_around(&near, &descent->trial.steps.at[first].change, &descent->tidying);
        for (size_t i = 0; i < near.ops.count; i++)
            tidy_op(descent, near.ops.at[i]);
        goes_on = descent_spend(descent, near.ops.count);
        op_set_free(&near);
    }
}

bool descent_keep_if_better(Descent *descent, size_t first)
{
    Cost added = trial_cost(&descent->trial, first);
    added.ops = 0;
    const bool better = cost_compare(added, (Cost){0}) < 0;
    if (!better)
        trial_rewind(&descent->trial, first);
    return better;
}
