#include "core/eval/check/experiment.h"

#include <stdio.h>

#include "core/eval/check/extents.h"
#include "core/eval/check/proof.h"
#include "core/ir/names.h"

/* Of one probe: of programs so small that they are simply run, and of the largest that are. */
static const double small_budgets[] = {[CHECK_QUICK] = 1e6, [CHECK_THOROUGH] = 4e6};
static const double full_budgets[] = {[CHECK_QUICK] = 4e6, [CHECK_THOROUGH] = 4e8};

static bool is_final(const CheckResult *result)
{
    return result->answer != CHECK_NOT_CHECKED || result->interrupted;
}

static bool ends_search(const CheckResult *result)
{
    return result->answer == CHECK_DIFFERENT || result->interrupted;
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

/* Agreement on samples says nothing of a way that none of them took. */
static CheckResult doubt_agreement(Experiment *experiment, const Series *series, bool has_terms)
{
    if (series->result.answer != CHECK_EQUAL)
        return series->result;
    const Op *one_way =
        series->one_way_branch || has_terms ? series->one_way_branch : series->one_way_select;
    if (one_way)
        return check_result(CHECK_NOT_CHECKED, "%s goes the same way on every input tried",
                            op_text(one_way).text);
    const CheckResult steps = has_terms ? prove(experiment, BY_STEPS).result : series->result;
    return steps.answer == CHECK_EQUAL ? series->result : steps;
}

/* For programs that have terms, and on which a run of the whole has left the question open. */
static CheckResult decide_by_regions(Experiment *experiment, const Series *small)
{
    const Proof narrow = prove(experiment, BY_REGIONS);
    /* What a run of the whole has doubted, a sample of it does not settle. */
    if (is_final(&narrow.result) && (small->stop || narrow.result.answer != CHECK_DIFFERENT))
        return narrow.result;
    Series whole = {prove(experiment, BY_WIDE_REGIONS).result, .stop = STOP_NONE};
    const double budget = full_budgets[experiment->effort];
    if (!is_final(&whole.result) && small->stop == STOP_TOO_LARGE && narrow.work < budget)
        whole = series_run_fitted(experiment, 0, budget);
    if (is_final(&whole.result))
        return doubt_agreement(experiment, &whole, true);
    return small->stop == STOP_TOO_LARGE ? narrow.result : small->result;
}

static CheckResult decide_by_runs(Experiment *experiment, Proof proof)
{
    Series series = series_run_fitted(experiment, 0, small_budgets[experiment->effort]);
    /* A proof at one choice of sizes says nothing of a way that those sizes never take. */
    if (series.result.answer == CHECK_EQUAL && proof.result.answer == CHECK_EQUAL &&
        !series.one_way_branch)
        return series.result;
    if (proof.has_terms && !is_final(&series.result))
        return decide_by_regions(experiment, &series);
    if (series.stop == STOP_TOO_LARGE)
        series = run_shrunk(experiment, series);
    if (series.stop == STOP_TOO_LARGE)
        series = series_run_fitted(experiment, 0, full_budgets[experiment->effort]);
    return doubt_agreement(experiment, &series, proof.has_terms);
}

/* Programs that agree at one choice of sizes may part at an extent of 1, or past a constant. Loops
 * grow long there, so this gets little effort. */
static CheckResult confirm_without_data(Experiment *experiment, const Proof *proof,
                                        CheckResult agreement)
{
    const int64_t growths[] = {1 - LEAST_SIZE, proof->largest_count};
    const CheckEffort effort = experiment->effort;
    experiment->effort = CHECK_QUICK;
    CheckResult other = agreement;
    for (size_t i = 0; i < COUNT_OF(growths) && growths[i] && !ends_search(&other); i++) {
        experiment->growth = growths[i];
        other = prove(experiment, BY_REGIONS).result;
    }
    experiment->growth = 0;
    experiment->effort = effort;
    return ends_search(&other) ? other : agreement;
}

static CheckResult decide_at_one_vscale(Experiment *experiment)
{
    const Proof proof = prove(experiment, BY_TERMS);
    if (is_final(&proof.result) && (!proof.is_dynamic || proof.result.interrupted))
        return proof.result;
    const CheckResult result = decide_by_runs(experiment, proof);
    return result.answer == CHECK_EQUAL && proof.is_dynamic && proof.has_terms &&
                   !experiment->is_local
               ? confirm_without_data(experiment, &proof, result)
               : result;
}

CheckResult experiment_decide(Experiment *experiment)
{
    static const int64_t other_vscales[] = {1, 4, 16};
    experiment->vscale = FIRST_VSCALE;
    const CheckResult first = decide_at_one_vscale(experiment);
    if (first.answer != CHECK_EQUAL || !experiment->met_scalable)
        return first;
    for (size_t i = 0; i < COUNT_OF(other_vscales); i++) {
        experiment->vscale = other_vscales[i];
        CheckResult other = decide_at_one_vscale(experiment);
        if (other.answer == CHECK_EQUAL)
            continue;
        const size_t length = strlen(other.detail);
        if (!other.interrupted)
            snprintf(other.detail + length, sizeof other.detail - length, "; at vscale %d",
                     (int)experiment->vscale);
        return other;
    }
    return first;
}

void experiment_free(Experiment *experiment)
{
    terms_free(&experiment->terms);
}
