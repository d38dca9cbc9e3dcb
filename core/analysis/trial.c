#include "core/analysis/trial.h"

bool trial_apply(Trial *trial, Candidate step, const RewriteOptions *options)
{
    Change change;
    if (!pattern_apply(step.pattern, step.root, options, &change, NULL))
        return false;
    VEC_PUSH(trial->steps, (TrialStep){step, change, cost_of_change(&change)});
    return true;
}

typedef struct Recorder {
    Trial *trial;
    const RunHooks *hooks;
} Recorder;

static bool before_step(void *context, const Candidate *next)
{
    const RunHooks *hooks = ((const Recorder *)context)->hooks;
    return !hooks->before_step || hooks->before_step(hooks->context, next);
}

static bool keep_step(void *context, const Candidate *made, const Change *change)
{
    Trial *trial = ((Recorder *)context)->trial;
    VEC_PUSH(trial->steps, (TrialStep){*made, *change, cost_of_change(change)});
    return true;
}

RunEnd trial_run(Trial *trial, const RewriteOptions *options, const RunHooks *hooks)
{
    Recorder recorder = {trial, hooks};
    Driver *driver = driver_create(trial->module, options);
    const RunEnd end =
        driver_run(driver, &(RunHooks){before_step, keep_step, &recorder, hooks->progress}, NULL);
    driver_free(driver);
    return end;
}

void trial_rewind(Trial *trial, size_t count)
{
    while (trial->steps.count > count)
        change_discard(trial->module, &VEC_POP(trial->steps).change);
}

Cost trial_cost(const Trial *trial, size_t first)
{
    Cost cost = {0};
    for (size_t i = first; i < trial->steps.count; i++)
        cost = cost_sum(cost, trial->steps.at[i].cost);
    return cost;
}

Plan trial_plan(const Trial *trial, size_t first)
{
    for (size_t i = trial->steps.count; i-- > first;)
        change_undo(&trial->steps.at[i].change);
    Plan plan = {0};
    for (size_t i = first; i < trial->steps.count; i++) {
        const TrialStep *step = &trial->steps.at[i];
        VEC_PUSH(plan, plan_step(step->made.pattern, step->made.root));
        change_redo(&step->change);
    }
    return plan;
}

void trial_free(Trial *trial)
{
    trial_rewind(trial, 0);
    VEC_FREE(trial->steps);
}
