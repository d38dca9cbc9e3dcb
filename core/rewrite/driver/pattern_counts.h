/* How many steps each pattern made. */
#pragma once

#include "core/rewrite/pattern.h"

typedef struct PatternCount {
    const Pattern *pattern;
    int64_t steps;
} PatternCount;

/* Zero-initialise it; its owner calls VEC_FREE. */
typedef VEC(PatternCount) PatternCounts;

void pattern_counts_add(PatternCounts *counts, const Pattern *pattern);
/* Most steps first. */
void pattern_counts_sort(PatternCounts *counts);
/* Sorts them, and writes a line for each. */
void pattern_counts_print(Buffer *out, PatternCounts *counts);
