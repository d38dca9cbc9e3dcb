#include "core/eval/check/proof.h"

#include <math.h>

#include "core/eval/check/extents.h"
#include "core/eval/check/witness.h"
#include "core/eval/machine/unknown.h"

enum { WIDE_LEVELS = 4 };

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
    print_assumptions(&text, &runs->probe.found, has_unknown_ops);
    const CheckResult result = check_result(CHECK_EQUAL, "%s", buffer_text(&text));
    buffer_free(&text);
    return result;
}

static bool outputs_agree(Pairing *pairing, const Runs *runs, size_t index)
{
    const Tensor *before = runs->outputs[SIDE_BEFORE].tensors.at[index],
                 *after = runs->outputs[SIDE_AFTER].tensors.at[index];
    return tensors_comparable(before, after) &&
           pairing_compare(pairing, tensor_view(before, pairing->terms),
                           tensor_view(after, pairing->terms));
}

static void judge(Experiment *experiment, Method method, Pairing *pairing, const Runs *runs,
                  Proof *proof)
{
    double budget = budgets[experiment->effort];
    const Assumption *unmatched = unmatched_assumption(&runs->probe, true);
    proof->result = unmatched ? blame_unknown(unmatched->op) : (CheckResult){0};
    for (size_t i = 0; i < runs->outputs[SIDE_BEFORE].tensors.count; i++) {
        if (outputs_agree(pairing, runs, i))
            continue;
        proof->result.answer = CHECK_NOT_CHECKED;
        if (method != BY_REGIONS || pairing->interrupted)
            return;
        const Witness witness = witness_find(pairing, runs, i, budget /= 2);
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
    if (proof->result.answer == CHECK_EQUAL)
        proof->result = describe_proof(pairing, runs);
}

Proof prove(Experiment *experiment, Method method)
{
    const double budget = budgets[experiment->effort];
    terms_free(&experiment->terms);
    const ProbeSettings settings = {.rounds = true,
                                    .sizes = distinct_sizes(0),
                                    .budget = 4 * budget,
                                    .is_local = experiment->is_local,
                                    .terms = &experiment->terms,
                                    .elided = experiment->elided,
                                    .progress = experiment->progress};
    Pairing pairing = {experiment, &experiment->terms, method == BY_WIDE_REGIONS ? WIDE_LEVELS : 0,
                       .budget = method == BY_TERMS ? 0 : budget};
    const Watcher watchers[SIDES] = {pairing_watcher(&pairing), pairing_watcher(&pairing)};
    Runs runs;
    const bool ran = runs_make(&runs, experiment, &settings, method == BY_TERMS ? NULL : watchers);
    Proof proof = {check_result(CHECK_NOT_CHECKED, "%s", buffer_text(&runs.probe.why)),
                   .has_terms = ran && !runs.probe.found.dynamic_extents};
    if (proof.has_terms)
        judge(experiment, method, &pairing, &runs, &proof);
    if (runs.probe.stop == STOP_INTERRUPTED || pairing.interrupted)
        proof.result = (CheckResult){CHECK_NOT_CHECKED, true, "interrupted"};
    runs_free(&runs);
    pairing_free(&pairing);
    return proof;
}
