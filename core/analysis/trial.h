/* Steps that a search makes for a while and takes back for good. Set `module`, and zero the rest.
 */
#pragma once

#include "core/analysis/cost.h"
#include "core/analysis/plan.h"
#include "core/rewrite/driver/driver.h"

typedef struct TrialStep {
    Candidate made;
    Change change;
    Cost cost; /* that it added */
} TrialStep;

typedef struct Trial {
    Module *module;
    VEC(TrialStep) steps;
} Trial;

typedef VEC(Candidate) Candidates;

/* False, with nothing changed, if the pattern does not apply. */
bool trial_apply(Trial *trial, Candidate step, const RewriteOptions *options);
/* Runs a new driver and keeps its steps. The `after_step` of `hooks` plays no part. */
RunEnd trial_run(Trial *trial, const RewriteOptions *options, const RunHooks *hooks);
/* Takes back all but the first `count` steps. */
void trial_rewind(Trial *trial, size_t count);
/* What the steps from `first` on have added to the cost. */
Cost trial_cost(const Trial *trial, size_t first);
/* The steps from `first` on, each with the address that its root had at the time. */
Plan trial_plan(const Trial *trial, size_t first);
/* Takes back every step. */
void trial_free(Trial *trial);
