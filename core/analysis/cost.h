/* What a state costs. Bytes are those of results, with unknown extents counted as 1. */
#pragma once

#include "core/ir/journal.h"

typedef struct Cost {
    int64_t ops;
    int64_t transposes;
    double transposed_bytes;
    double constant_bytes; /* a splat counts as one element */
} Cost;

Cost cost_of_op(const Op *op);
/* Of everything nested in `within`: Module.root, or one function. */
Cost cost_under(const Op *within);
/* After minus before, at the price of the change. It may be made or undone. */
Cost cost_of_change(const Change *change);
Cost cost_sum(Cost a, Cost b);
Cost cost_difference(Cost after, Cost before);
