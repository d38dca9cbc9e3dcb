/* Which inputs beyond the usual ranges two programs are tried on. The same arithmetic needs none:
 * a misplaced element shows on ordinary numbers. */
#pragma once

#include "core/eval/machine/inputs.h"

typedef struct Contrast {
    bool in_arithmetic;
    bool in_nan_rules; /* one side has a kind of comparison, maximum or minimum of its own */
    bool shows_zero_signs;
} Contrast;

/* Steps through the ranges, with `*turn` from 0. Each comes once, and again while `has_time`, since
 * inputs of few elements take many probes to get a NaN in the right place. False at the end. */
bool special_range(const Contrast *contrast, int *turn, bool has_time, Range *range);
