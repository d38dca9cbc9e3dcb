/* Chooses sizes for dynamic extents. A wrong axis hides wherever two extents are equal, so they all
 * start out different, and two become one only when an op needs that. */
#pragma once

#include "core/eval/check/series.h"

/* series_run, with sizes that fit. */
Series series_run_fitted(Experiment *experiment, int64_t largest_kept, double budget);

enum { LEAST_SIZE = 3, MOST_REPAIRS = 2 * MAX_DYNAMIC_EXTENTS };

Sizes first_sizes(const Experiment *experiment, int64_t largest_kept);
/* Makes the extents of a clash equal. False if neither is dynamic. */
bool sizes_repair(Sizes *sizes, const Experiment *experiment, int dynamic_extents,
                  const int64_t clash[2]);
/* Makes one extent 1. False if it shared its size with no other, so that nothing is broadcast. */
bool sizes_single_out(Sizes *sizes, const Experiment *experiment, int dynamic_extents, int index);
/* For a misfit that only the second program has at such sizes. */
CheckResult blame_lost_broadcast(const char *misfit);
