#include "core/eval/check/experiment.h"

#include "core/eval/check/extents.h"
#include "core/eval/check/proof.h"

/* Of one probe: of programs so small that they are simply run, and of the largest that are. */
static const double small_budgets[] = {[CHECK_QUICK] = 1e6, [CHECK_THOROUGH] = 4e6};
static const double full_budgets[] = {[CHECK_QUICK] = 4e6, [CHECK_THOROUGH] = 4e8};

static bool is_final(const CheckResult *result)
{
    return result->answer != CHECK_NOT_CHECKED || result->interrupted;
}

/* The ops of one step may have smaller extents; those of a whole program depend on each other. */
static Series run_shrunk(Experiment *experiment, Series series)
{
    static const int64_t largest_kept[] = {8, 4, 2, 24};
    for (size_t i = 0; experiment->is_local && i < COUNT_OF(largest_kept); i++) {
        const Series shrunk =
            series_run_fitted(experiment, largest_kept[i], small_budgets[experiment->effort]);
        if (!shrunk.stop)
            return shrunk;
    }
    return series;
}

CheckResult experiment_decide(Experiment *experiment)
{
    Proof proof = prove(experiment, BY_TERMS);
    if (is_final(&proof.result))
        return proof.result;
    const Series small = series_run_fitted(experiment, 0, small_budgets[experiment->effort]);
    if (is_final(&small.result))
        return small.result;
    const bool has_terms = proof.has_terms;
    if (has_terms) {
        proof = prove(experiment, BY_REGIONS);
        /* What a run of the whole has doubted, a sample of it does not settle. */
        if (is_final(&proof.result) && (small.stop || proof.result.answer != CHECK_DIFFERENT))
            return proof.result;
        const Proof wide = prove(experiment, BY_WIDE_REGIONS);
        if (is_final(&wide.result))
            return wide.result;
    }
    if (small.stop != STOP_TOO_LARGE)
        return small.result;
    const double budget = full_budgets[experiment->effort];
    Series whole = has_terms ? small : run_shrunk(experiment, small);
    if (whole.stop && proof.work < budget)
        whole = series_run_fitted(experiment, 0, budget);
    return has_terms && !is_final(&whole.result) ? proof.result : whole.result;
}

void experiment_free(Experiment *experiment)
{
    terms_free(&experiment->terms);
}
