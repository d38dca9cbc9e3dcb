/* Looks for the steps that leave the fewest transposed bytes. It draws on the whole catalogue
 * except the user's own rules and the rewrites that change rounding or duplicate constants, and is
 * deterministic. The result is never worse than a run of `default`, `sink` or `hoist`, and is not
 * proved the least. */
#pragma once

#include "core/analysis/cost.h"
#include "core/analysis/plan.h"
#include "core/base/progress.h"

typedef struct Best {
    Plan plan; /* the caller frees it */
    Cost cost; /* of the module after it */
    bool interrupted, over_budget;
} Best;

/* Of `options`, the choice of patterns plays no part. The module ends as it was. */
Best best_find(Module *module, const RewriteOptions *options, const Progress *progress);
