#include "core/eval/check/experiment.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/eval/machine/unknown.h"
#include "core/ir/names.h"

enum { USUAL_DYNAMIC = 3, MAX_DYNAMIC_CHOICES = 6, LEAST_PROBES = 2 };

static const double budgets[] = {[CHECK_QUICK] = 2e7, [CHECK_THOROUGH] = 3e9};
/* A step that takes more than this is checked on shrunk extents, if its ops allow. */
static const double budgets_before_shrinking[] = {[CHECK_QUICK] = 4e6, [CHECK_THOROUGH] = 2e7};

CheckResult check_result(CheckAnswer answer, const char *format, ...)
{
    CheckResult result = {.answer = answer};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.detail, sizeof result.detail, format, arguments);
    va_end(arguments);
    return result;
}

bool yield_value(Yield *yield, Machine *machine, const Value *value)
{
    Tensor *tensor = machine_value(machine, value);
    if (!tensor)
        return false;
    VEC_PUSH(yield->tensors, tensor_retain(tensor));
    VEC_PUSH(yield->values, value);
    return true;
}

void yield_free(Yield *yield)
{
    tensors_free(&yield->tensors);
    VEC_FREE(yield->values);
}

void experiment_note_type(Experiment *experiment, const Type *type)
{
    Ints *extents = &experiment->extents;
    for (int i = 0; type && i < type->rank && extents->count < MAX_DYNAMIC_CHOICES; i++) {
        const bool is_scalable = i < MAX_RANK && type->scalable >> i & 1;
        const int64_t extent = type->extents[i] * (is_scalable ? VSCALE : 1);
        if (extent > 0 && extent != USUAL_DYNAMIC && ints_find(extents, extent) < 0)
            extents->at[extents->count++] = extent;
    }
}

/* What the probes at one choice of sizes have shown so far. */
typedef struct Series {
    Probe settings;
    int probes, wanted;
    double work, tolerance;
    bool shrank, met_dynamic, cut_loop, assumed;
    Stop stop; /* of the last probe that gave no answer */
    CheckResult result;
    bool decided;
} Series;

static void describe_difference(Buffer *out, const Value *value, const Tensor *before,
                                const Tensor *after)
{
    value_print(out, value);
    if (!tensors_comparable(before, after)) {
        const bool same_shape = shape_equal(&before->shape, &after->shape);
        buffer_add_text(out, same_shape ? " has another kind of element" : " had shape ");
        if (same_shape)
            return;
        shape_describe(out, &before->shape);
        buffer_add_text(out, " and now has ");
        shape_describe(out, &after->shape);
        return;
    }
    const size_t offset = tensors_first_difference(before, after);
    tensor_describe_index(out, before, offset);
    buffer_add_text(out, " was ");
    element_describe(out, before->data[offset], &before->format);
    buffer_add_text(out, " and is now ");
    element_describe(out, after->data[offset], &after->format);
}

static CheckResult blame_unknown(const Op *op)
{
    return check_result(CHECK_NOT_CHECKED,
                        "%.*s (%s) is unknown, and the other side has no such op on equal inputs",
                        SPAN_ARG(op_name(op)), op_text(op).text);
}

/* A difference counts only if nothing that was made up for the probe can have caused it. */
static CheckResult judge_difference(const Probe *probe, const Yield yields[SIDES], size_t index)
{
    const Tensor *before = yields[SIDE_BEFORE].tensors.at[index];
    const Tensor *after = yields[SIDE_AFTER].tensors.at[index];
    const Assumption *unmatched = unmatched_assumption(probe, false);
    if (unmatched && (before->lineage.assumed || after->lineage.assumed || probe->steered))
        return blame_unknown(unmatched->op);
    if (probe->stand_in && !probe->is_local)
        return check_result(CHECK_NOT_CHECKED, "what %.*s (%s) gives is not modelled",
                            SPAN_ARG(op_name(probe->stand_in)), op_text(probe->stand_in).text);
    const bool doubtful = probe->shrank && !probe->is_local;
    Buffer text = {0};
    buffer_add_text(&text, doubtful ? "too large to run; with extents shrunk, " : "");
    describe_difference(&text, yields[SIDE_BEFORE].values.at[index], before, after);
    buffer_add_text(&text, probe->shrank && !doubtful ? ", with large extents shrunk" : "");
    const CheckResult result =
        check_result(doubtful ? CHECK_NOT_CHECKED : CHECK_DIFFERENT, "%s", buffer_text(&text));
    buffer_free(&text);
    return result;
}

static void judge(Experiment *experiment, Series *series, const Probe *probe,
                  const Yield yields[SIDES])
{
    bool blind = false;
    for (size_t i = 0; i < yields[SIDE_BEFORE].tensors.count; i++) {
        const Tensor *before = yields[SIDE_BEFORE].tensors.at[i];
        const Tensor *after = yields[SIDE_AFTER].tensors.at[i];
        if (!tensors_agree(before, after)) {
            series->result = judge_difference(probe, yields, i);
            series->decided = true;
            experiment->witness = series->settings;
            experiment->differing = i;
            if (series->result.answer == CHECK_DIFFERENT)
                return;
        }
        blind |= tensor_is_blind(before);
        series->tolerance =
            fmax(series->tolerance, lineage_merge(before->lineage, after->lineage).tolerance);
    }
    const Assumption *unmatched = unmatched_assumption(probe, true);
    if (unmatched && !series->decided) {
        series->result = blame_unknown(unmatched->op);
        series->decided = true;
    }
    series->probes += !blind;
    if (blind && !series->decided)
        series->result = check_result(CHECK_NOT_CHECKED, "a result holds no finite number");
}

static void run_probe(Experiment *experiment, Series *series)
{
    Probe probe = series->settings;
    Yield yields[SIDES] = {0};
    bool ran = true;
    for (Side side = 0; ran && side < SIDES; side++) {
        Machine machine = {.probe = &probe, .side = side};
        ran = experiment->run(experiment->context, &machine, &yields[side]);
        machine_free(&machine);
    }
    if (ran) {
        judge(experiment, series, &probe, yields);
    } else {
        series->stop = probe.stop;
        series->result = check_result(CHECK_NOT_CHECKED, "%s", buffer_text(&probe.why));
        series->decided = series->result.interrupted = probe.stop == STOP_INTERRUPTED;
    }
    series->work += probe.work;
    series->wanted = probe.probes_wanted > series->wanted ? probe.probes_wanted : series->wanted;
    series->shrank |= probe.shrank;
    series->met_dynamic |= probe.met_dynamic;
    series->cut_loop |= probe.cut_loop;
    series->assumed |= probe.assumptions.count > 0 || probe.stand_in;
    for (Side side = 0; side < SIDES; side++)
        yield_free(&yields[side]);
    probe_free(&probe);
}

static CheckResult describe_agreement(const Series *series)
{
    Buffer text = {0};
    if (series->tolerance > 0)
        buffer_printf(&text, "within a relative %g on ", series->tolerance);
    else
        buffer_add_text(&text, "exactly, on ");
    buffer_add_count(&text, series->probes, "seeded input");
    buffer_add_text(&text, series->shrank ? "; large extents shrunk" : "");
    if (series->met_dynamic)
        buffer_printf(&text, "; dynamic extents set to %" PRId64, series->settings.sizes.dynamic);
    buffer_add_text(&text, series->cut_loop ? "; loops cut short" : "");
    buffer_add_text(&text, series->assumed ? "; unknown ops matched, not run" : "");
    const CheckResult result = check_result(CHECK_EQUAL, "%s", buffer_text(&text));
    buffer_free(&text);
    return result;
}

static Series run_series(Experiment *experiment, Sizes sizes, double budget)
{
    Series series = {{.sizes = sizes,
                      .budget = budget,
                      .is_local = experiment->is_local,
                      .progress = experiment->progress},
                     .wanted = LEAST_PROBES};
    /* A whole function takes seconds at its budget, and one probe of it shows nearly all. */
    const double enough = experiment->is_local ? 2 * budget : budget / 4;
    for (int *number = &series.settings.number; *number < series.wanted; ++*number) {
        run_probe(experiment, &series);
        if (series.decided)
            return series;
        /* Sizes that do not fit at first never will, unless the inputs include indices. */
        const bool may_fit = series.stop == STOP_MISFIT && series.wanted >= PROBES_FOR_INDICES;
        if ((series.stop && *number == 0 && !may_fit) || series.work > enough)
            break;
    }
    series.decided = series.probes > 0;
    if (series.decided)
        series.result = describe_agreement(&series);
    return series;
}

static Series run_with_fitting_sizes(Experiment *experiment, int64_t largest_kept, double budget)
{
    Series series = run_series(experiment, (Sizes){USUAL_DYNAMIC, largest_kept}, budget);
    for (int i = 0; i < experiment->extents.count; i++)
        if (!series.decided && series.stop == STOP_MISFIT && series.met_dynamic)
            series =
                run_series(experiment, (Sizes){experiment->extents.at[i], largest_kept}, budget);
    return series;
}

CheckResult experiment_decide(Experiment *experiment)
{
    static const int64_t largest_kept[] = {8, 4, 2, 24};
    const double budget = budgets[experiment->effort];
    const double first =
        experiment->is_local ? budgets_before_shrinking[experiment->effort] : budget;
    const Series whole = run_with_fitting_sizes(experiment, 0, first);
    if (whole.decided || whole.stop != STOP_TOO_LARGE)
        return whole.result;
    for (size_t i = 0; i < COUNT_OF(largest_kept); i++) {
        const Series shrunk =
            run_with_fitting_sizes(experiment, largest_kept[i], fmin(first, budget / 10));
        if (shrunk.decided)
            return shrunk.result;
    }
    return first < budget ? run_with_fitting_sizes(experiment, 0, budget).result : whole.result;
}
