/* Steps written as `apply` takes them. Searches leave the module as they found it and answer with a
 * plan, which can be made again from that state. */
#pragma once

#include "core/rewrite/choice.h"

typedef struct PlanStep {
    const Pattern *pattern;
    char *address; /* owned */
} PlanStep;

/* Zero-initialise it; its owner calls plan_free. */
typedef VEC(PlanStep) Plan;

/* Takes the address that `root` has now. */
PlanStep plan_step(const Pattern *pattern, const Op *root);
/* "tosa.compose at %3", inert. */
void plan_step_print(Buffer *out, const PlanStep *step);
/* "a at %1, b at %2 and 3 more": at most `most` of the steps. */
void plan_print(Buffer *out, const Plan *plan, size_t most);
void plan_free(Plan *plan);
