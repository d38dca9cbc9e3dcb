/* Chooses sizes for dynamic extents. A wrong axis hides wherever two extents are equal, so they all
 * start out different, and two become one only when an op needs that. */
#pragma once

#include "core/eval/check/series.h"

/* series_run, with sizes that fit. */
Series series_run_fitted(Experiment *experiment, int64_t largest_kept, double budget);
Sizes distinct_sizes(int64_t largest_kept);
