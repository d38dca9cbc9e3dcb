/* Looks for inputs on which two large programs give different results. A region that differs on
 * free inputs may be right on those that it gets, so these are inputs of the programs themselves.
 */
#pragma once

#include "core/eval/check/pairing.h"

typedef struct Witness {
    CheckResult result; /* different, or not checked */
    double work;        /* as in Subgraph */
} Witness;

/* For an output whose views the pairing has left unlike. */
Witness witness_find(const Pairing *pairing, const Runs *runs, size_t index, double budget);
