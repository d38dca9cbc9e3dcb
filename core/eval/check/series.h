/* Runs two programs on inputs from every range, at one choice of sizes. */
#pragma once

#include "core/eval/check/experiment.h"

typedef struct Series {
    CheckResult result;
    Stop stop; /* why the sizes or the budget allowed no answer; STOP_NONE if they did */
    Side stopped_side;
    int64_t clash[2]; /* as in TensorPool */
    int dynamic_extents;
    bool broadcasts;       /* the first program does, where a dynamic extent is 1 */
    int64_t largest_count; /* among the constants that could be a tile's size or a bound on one */
    double work;
    const Op *one_way_branch, *one_way_select; /* whose condition was the same on all inputs */
} Series;

/* `budget` is for one probe. */
Series series_run(Experiment *experiment, const Sizes *sizes, double budget);
