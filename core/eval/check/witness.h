/* Looks for inputs on which two large programs give different results. A region that differs on
 * free inputs may be right on those that it gets, so these are inputs of the programs themselves.
 */
#pragma once

#include "core/eval/check/pairing.h"

typedef struct Witness {
    CheckResult result; /* different, or not checked */
    double work;        /* as in Subgraph */
} Witness;

/* For an output whose views the pairing has left unlike, with `on_free_inputs` for its reason. */
Witness witness_find(const Pairing *pairing, const Runs *runs, size_t index, Finding on_free_inputs,
                     double budget);
/* Sets `*result`, to not checked, if the output differs on free inputs and a comparison, a choice
 * or a rounding has a part in it. Those can confine a difference to inputs that no sample hits.
 * Likewise if one of the first two always goes the same way. */
void differs_at_a_step(const Pairing *pairing, const Runs *runs, size_t index, double budget,
                       CheckResult *result);
