/* Checks the change and not the model: runs both programs without data, and compares their terms.
 */
#pragma once

#include "core/eval/check/experiment.h"

typedef enum Method {
    BY_TERMS,   /* equal if the terms are the same */
    BY_REGIONS, /* values that agree on free inputs are paired; a difference is looked for */
    BY_STEPS,   /* equal unless a region with a step function in it is in doubt on free inputs */
    BY_WIDE_REGIONS, /* regions take in what feeds them */
} Method;

typedef struct Proof {
    CheckResult result;
    bool is_dynamic; /* so it holds only for the sizes chosen */
    bool has_terms;  /* both programs ran without data */
    double work;     /* about what it would take to run all that leads to the first open result */
    int64_t largest_count; /* among the constants that an extent may be compared with */
} Proof;

/* The terms are left in the experiment. */
Proof prove(Experiment *experiment, Method method);
