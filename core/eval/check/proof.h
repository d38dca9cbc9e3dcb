/* Checks the change and not the model: runs both programs without data, and compares their terms.
 */
#pragma once

#include "core/eval/check/experiment.h"

typedef enum Method {
    BY_TERMS,        /* equal if the terms are the same */
    BY_REGIONS,      /* values that agree on free inputs are paired; a difference is looked for */
    BY_WIDE_REGIONS, /* regions take in what feeds them */
} Method;

typedef struct Proof {
    CheckResult result;
    bool has_terms; /* both programs ran without data */
    double work;    /* about what it would take to run all that leads to the first open result */
} Proof;

/* The terms are left in the experiment. */
Proof prove(Experiment *experiment, Method method);
