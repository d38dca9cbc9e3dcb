/* What the driver is about to do, and what it has done. */
#pragma once

#include "core/rewrite/driver.h"

/* The next step and the patterns tried for it, in order: why each declines, which one wins, and
 * which would match but come too late. Then up to `queued` ops of the worklist. Lines are inert.
 * It calls driver_next, so the module does not change. */
void driver_view_print(Buffer *out, Driver *driver, const RewriteOptions *options, size_t queued);

/* Steps by pattern_index. Zero-initialise it. */
typedef struct PatternCounts {
    int64_t steps[MAX_PATTERNS];
} PatternCounts;

/* A line for each pattern that made a step, most first. */
void pattern_counts_print(Buffer *out, const PatternCounts *counts);
