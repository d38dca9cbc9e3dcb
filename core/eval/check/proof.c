#include "core/eval/check/proof.h"

#include "core/eval/check/extents.h"
#include "core/eval/machine/unknown.h"

bool prove_equal(const Experiment *experiment, CheckResult *result)
{
    Terms terms = {0};
    const ProbeSettings settings = {.rounds = true,
                                    .sizes = distinct_sizes(0),
                                    .budget = experiment->effort == CHECK_QUICK ? 2e7 : 1e10,
                                    .is_local = experiment->is_local,
                                    .terms = &terms,
                                    .elided = experiment->elided,
                                    .progress = experiment->progress};
    Runs runs;
    bool same = runs_make(&runs, experiment, &settings, NULL) &&
                !runs.probe.found.dynamic_extents && !unmatched_assumption(&runs.probe, true);
    bool is_exact = true, has_unknown_ops = false;
    for (size_t i = 0; same && i < runs.outputs[SIDE_BEFORE].tensors.count; i++) {
        const Tensor *before = runs.outputs[SIDE_BEFORE].tensors.at[i],
                     *after = runs.outputs[SIDE_AFTER].tensors.at[i];
        same = tensors_comparable(before, after) &&
               tensor_view(before, &terms) == tensor_view(after, &terms);
        is_exact &= tensor_view(before, &terms)->term->is_exact;
    }
    for (size_t i = 0; i < runs.probe.assumptions.count; i++)
        has_unknown_ops |=
            !catalog_kernel(experiment->catalog, runs.probe.assumptions.at[i].op).run;
    Buffer text = {0};
    print_assumptions(&text, &runs.probe.found, has_unknown_ops);
    *result =
        check_result(CHECK_EQUAL, "%s%s",
                     is_exact ? "exactly, by index maps" : "by index maps, up to the order of sums",
                     buffer_text(&text));
    buffer_free(&text);
    runs_free(&runs);
    terms_free(&terms);
    return same;
}
