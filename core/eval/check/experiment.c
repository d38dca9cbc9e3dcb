#include "core/eval/check/experiment.h"

#include "core/eval/check/extents.h"
#include "core/eval/check/proof.h"

/* Of one probe. */
static const double budgets[] = {[CHECK_QUICK] = 4e6, [CHECK_THOROUGH] = 5e8};
static const double budgets_before_shrinking[] = {[CHECK_QUICK] = 2e6, [CHECK_THOROUGH] = 1e7};

CheckResult experiment_decide(Experiment *experiment)
{
    static const int64_t largest_kept[] = {8, 4, 2, 24};
    CheckResult result;
    if (prove_equal(experiment, &result))
        return result;
    const double budget = budgets[experiment->effort];
    const double first =
        experiment->is_local ? budgets_before_shrinking[experiment->effort] : budget;
    const Series whole = series_run_fitted(experiment, 0, first);
    if (whole.stop != STOP_TOO_LARGE || !experiment->is_local)
        return whole.result;
    for (size_t i = 0; i < COUNT_OF(largest_kept); i++) {
        const Series shrunk = series_run_fitted(experiment, largest_kept[i], first);
        if (!shrunk.stop)
            return shrunk.result;
    }
    return series_run_fitted(experiment, 0, budget).result;
}
