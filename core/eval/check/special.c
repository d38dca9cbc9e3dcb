#include "core/eval/check/special.h"

enum { SPECIAL_RANGES = RANGES - USUAL_RANGES, MOST_ROUNDS = 24 };

static bool is_wanted(const Contrast *contrast, Range range)
{
    if (range == RANGE_NOT_FINITE)
        return contrast->in_nan_rules;
    return (contrast->in_arithmetic || contrast->in_nan_rules) &&
           (range != RANGE_ZEROS || contrast->shows_zero_signs);
}

bool special_range(const Contrast *contrast, int *turn, bool has_time, Range *range)
{
    while (*turn < SPECIAL_RANGES * (has_time ? MOST_ROUNDS : 1)) {
        const Range next = USUAL_RANGES + (*turn)++ % SPECIAL_RANGES;
        if (is_wanted(contrast, next)) {
            *range = next;
            return true;
        }
    }
    return false;
}
