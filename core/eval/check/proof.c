#include "core/eval/check/proof.h"

#include <math.h>

#include "core/eval/check/extents.h"
#include "core/eval/check/witness.h"
#include "core/eval/machine/unknown.h"

enum { WIDE_LEVELS = 4, MAX_EXTENT_TRIED = 1 << 17 };

static const double budgets[] = {[CHECK_QUICK] = 2e7, [CHECK_THOROUGH] = 4e9};

static CheckResult describe_proof(const Pairing *pairing, const Runs *runs)
{
    bool is_exact = true, has_unknown_ops = false;
    for (size_t i = 0; i < runs->outputs[SIDE_BEFORE].tensors.count; i++)
        is_exact &=
            tensor_view(runs->outputs[SIDE_BEFORE].tensors.at[i], pairing->terms)->term->is_exact;
    for (size_t i = 0; i < runs->probe.assumptions.count; i++)
        has_unknown_ops |=
            !catalog_kernel(pairing->experiment->catalog, runs->probe.assumptions.at[i].op).run;
    Buffer text = {0};
    if (pairing->paired) {
        buffer_add_text(&text, "by index maps, and ");
        buffer_add_count(&text, (int64_t)pairing->paired, "changed region");
        buffer_printf(&text, " within a relative %.1g on free inputs",
                      fmax(pairing->explained, ORDER_TOLERANCE));
    } else {
        buffer_add_text(&text, is_exact ? "exactly, by index maps"
                                        : "by index maps, up to the order of sums");
    }
    print_sizes(&text, &runs->probe.settings.sizes, runs->probe.found.dynamic_extents);
    print_assumptions(&text, &runs->probe.found, has_unknown_ops);
    const CheckResult result = check_result(CHECK_EQUAL, "%s", buffer_text(&text));
    buffer_free(&text);
    return result;
}

static Finding compare_outputs(Pairing *pairing, const Runs *runs, size_t index)
{
    const Tensor *before = runs->outputs[SIDE_BEFORE].tensors.at[index],
                 *after = runs->outputs[SIDE_AFTER].tensors.at[index];
    return tensors_comparable(before, after)
               ? pairing_compare(pairing, tensor_view(before, pairing->terms),
                                 tensor_view(after, pairing->terms))
               : FOUND_DIFFERENCE;
}

static void judge(Experiment *experiment, Method method, Pairing *pairing, const Runs *runs,
                  Proof *proof)
{
    double budget = budgets[experiment->effort];
    const Assumption *unmatched = unmatched_assumption(&runs->probe, true);
    proof->result =
        unmatched && method != BY_STEPS ? blame_unknown(unmatched->op) : (CheckResult){0};
    for (size_t i = 0; i < runs->outputs[SIDE_BEFORE].tensors.count; i++) {
        const Finding finding = compare_outputs(pairing, runs, i);
        if (finding == FOUND_AGREEMENT)
            continue;
        if (method == BY_STEPS) {
            if (proof->result.answer == CHECK_EQUAL)
                differs_at_a_step(pairing, runs, i, budget, &proof->result);
            continue;
        }
        proof->result.answer = CHECK_NOT_CHECKED;
        if (method != BY_REGIONS || pairing->interrupted)
            return;
        const Witness witness = witness_find(pairing, runs, i, finding, budget /= 2);
        proof->work = fmax(proof->work, witness.work);
        if (!proof->result.detail[0] || witness.result.answer == CHECK_DIFFERENT ||
            witness.result.interrupted)
            proof->result = witness.result;
        experiment->has_witness = witness.result.answer == CHECK_DIFFERENT;
        experiment->witness = runs->probe.settings;
        experiment->differing = i;
        if (experiment->has_witness || witness.result.interrupted)
            return;
    }
    if (proof->result.answer == CHECK_EQUAL && method != BY_STEPS)
        proof->result = describe_proof(pairing, runs);
}

/* False if it has to be made again: at sizes that fit the first program, or minding zeros. */
static bool run_without_data(Experiment *experiment, Runs *runs, Pairing *pairing, Method method,
                             Sizes *sizes)
{
    const double budget = budgets[experiment->effort];
    terms_free(pairing->terms);
    pairing->terms->keeps_zero_signs = experiment->shows_zero_signs;
    *pairing = (Pairing){experiment, pairing->terms, method == BY_WIDE_REGIONS ? WIDE_LEVELS : 0,
                         .budget = method == BY_TERMS ? 0 : budget};
    const ProbeSettings settings = {.rounds = true,
                                    .sizes = *sizes,
                                    .budget = 4 * budget,
                                    .is_local = experiment->is_local,
                                    .terms = pairing->terms,
                                    .elided = experiment->elided,
                                    .progress = experiment->progress};
    const Watcher watchers[SIDES] = {pairing_watcher(pairing), pairing_watcher(pairing)};
    runs_make(runs, experiment, &settings, method == BY_TERMS ? NULL : watchers);
    experiment->met_scalable |= runs->probe.found.met_scalable;
    experiment->shows_zero_signs |=
        runs->probe.found.shows_zero_signs || pairing->terms->shows_zero_signs;
    if (experiment->shows_zero_signs && !pairing->terms->keeps_zero_signs && runs->reached == SIDES)
        return false;
    return runs->probe.stop != STOP_MISFIT || runs->reached != SIDE_BEFORE ||
           !sizes_repair(sizes, experiment, runs->probe.found.dynamic_extents,
                         runs->probe.pool.clash);
}

/* Terms that are the same at one choice of sizes do not tell which ops broadcast. */
static void check_broadcasts(Experiment *experiment, const Sizes *sizes, int dynamic_extents,
                             CheckResult *result)
{
    for (int i = 0; result->answer == CHECK_EQUAL && i < dynamic_extents && i < MAX_DYNAMIC_EXTENTS;
         i++) {
        Sizes lone = *sizes;
        if (!sizes_single_out(&lone, experiment, dynamic_extents, i))
            continue;
        Terms terms = {0};
        Pairing pairing = {experiment, .terms = &terms};
        Runs runs;
        run_without_data(experiment, &runs, &pairing, BY_TERMS, &lone);
        if (runs.probe.stop == STOP_INTERRUPTED)
            *result = check_interrupted();
        else if (runs.probe.stop == STOP_MISFIT && runs.reached == SIDE_AFTER)
            *result = blame_lost_broadcast(buffer_text(&runs.probe.why));
        runs_free(&runs);
        terms_free(&terms);
    }
}

Proof prove(Experiment *experiment, Method method)
{
    Sizes sizes = first_sizes(experiment, 0);
    Pairing pairing = {experiment, .terms = &experiment->terms};
    Runs runs;
    for (int repairs = 0;
         !run_without_data(experiment, &runs, &pairing, method, &sizes) && repairs < MOST_REPAIRS;
         repairs++) {
        runs_free(&runs);
        pairing_free(&pairing);
    }
    Proof proof = {check_result(CHECK_NOT_CHECKED, "%s", buffer_text(&runs.probe.why)),
                   runs.probe.found.dynamic_extents > 0, .has_terms = runs.reached == SIDES,
                   .largest_count =
                       landmarks_largest_count(&runs.probe.found.landmarks, MAX_EXTENT_TRIED)};
    if (proof.has_terms)
        judge(experiment, method, &pairing, &runs, &proof);
    const Findings *found = &runs.probe.found;
    if (method != BY_TERMS && !experiment->is_local && !experiment->growth &&
        found->broadcasts[SIDE_AFTER] < found->broadcasts[SIDE_BEFORE])
        check_broadcasts(experiment, &sizes, found->dynamic_extents, &proof.result);
    if (runs.probe.stop == STOP_INTERRUPTED || pairing.interrupted)
        proof.result = check_interrupted();
    runs_free(&runs);
    pairing_free(&pairing);
    return proof;
}
