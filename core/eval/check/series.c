#include "core/eval/check/series.h"

#include <math.h>

#include "core/eval/check/rounding.h"
#include "core/eval/check/sharing.h"
#include "core/eval/check/special.h"
#include "core/eval/machine/unknown.h"
#include "core/ir/names.h"

/* Small programs get each range several times. Large ones get as many ranges as the budget pays
 * for. */
enum { WORK_OF_EVERY_RANGE = 100 * 1000 * 1000 };
enum { MOST_PROBES = 8 * USUAL_RANGES, LEAST_PROBES = 6, WORK_OF_A_SMALL_SERIES = 1000 * 1000 };
enum { MAX_COUNT = 1024 };

typedef struct Prober {
    Experiment *experiment;
    ProbeSettings settings;
    Series series;
    bool decided;
    int probes;
    double wasted; /* on probes that stopped */
    double work, roundoff;
    Slack slack;
    const Value *overflowing;
    Findings found; /* over all probes */
    bool has_unknown_ops, differs_in_arithmetic, narrows_range;
    Map choices;
    VEC(Evidence) evidence;
    ValueList values;
} Prober;

static const Tensor *output_of(const Runs *runs, Side side, size_t index)
{
    return runs->outputs[side].tensors.at[index];
}

/* What an unknown op really gives may be a splat, or never negative. A difference is held against a
 * change only if both sides read that op, and it shows for the plainest results as well. */
static bool differs_whatever_is_guessed(Prober *prober, size_t index)
{
    bool differs = true;
    ProbeSettings settings = prober->settings;
    for (settings.guess = GUESS_ZEROS; differs && settings.guess < GUESSES; settings.guess++) {
        Runs runs;
        differs = runs_make(&runs, prober->experiment, &settings, NULL) &&
                  !tensors_agree(output_of(&runs, SIDE_BEFORE, index),
                                 output_of(&runs, SIDE_AFTER, index));
        runs_free(&runs);
    }
    return differs;
}

/* A difference counts only if nothing that was made up for the probe can have caused it. */
static bool is_doubtful(Prober *prober, const Runs *runs, size_t index, CheckResult *doubt)
{
    const Lineage before = output_of(runs, SIDE_BEFORE, index)->lineage;
    const Lineage after = output_of(runs, SIDE_AFTER, index)->lineage;
    const Lineage both = lineage_merge(before, after);
    const Findings *found = &runs->probe.found;
    const Op *steered = found->steered, *assumed = both.assumed ? both.assumed : steered;
    const Assumption *unmatched = unmatched_assumption(&runs->probe, false);
    const Assumption *effect = unmatched_assumption(&runs->probe, true);
    const ValueText name = value_text(runs->outputs[SIDE_BEFORE].values.at[index]);
    if (unmatched && (assumed || effect))
        *doubt = blame_unknown((effect ? effect : unmatched)->op);
    else if (prober->settings.range == RANGE_ZEROS ||
             (found->shows_zero_signs && found->ignores_zero_signs &&
              before.formula != after.formula))
        *doubt = check_result(CHECK_NOT_CHECKED, "%s differs, perhaps by the sign of a zero alone",
                              name.text);
    else if (prober->settings.range == RANGE_NANS && found->reassociates &&
             prober->found.nan_rules[SIDE_BEFORE] == prober->found.nan_rules[SIDE_AFTER])
        *doubt = check_result(CHECK_NOT_CHECKED, "%s differs on NaNs, which `reassoc` may allow",
                              name.text);
    else if (both.made_up && before.formula != after.formula)
        *doubt = blame_unmodelled(both.made_up);
    else if (assumed && !prober->settings.is_local &&
             (steered || !before.assumed || !after.assumed ||
              !differs_whatever_is_guessed(prober, index)))
        *doubt = check_result(CHECK_NOT_CHECKED,
                              "differs on free inputs at %s, but what %.*s (%s) gives is unknown",
                              name.text, SPAN_ARG(op_name(assumed)), op_text(assumed).text);
    else
        return false;
    return true;
}

/* The elements shown are those of `shown`, which are as the formats round them if they can be. */
static CheckResult judge_difference(Prober *prober, const Runs *runs, size_t index,
                                    const Tensor *const shown[SIDES], size_t offset)
{
    CheckResult result;
    if (is_doubtful(prober, runs, index, &result))
        return result;
    const Value *value = runs->outputs[SIDE_BEFORE].values.at[index];
    const Tensor *before = shown[SIDE_BEFORE], *after = shown[SIDE_AFTER];
    Buffer text = {0};
    if (!tensors_comparable(before, after))
        describe_shapes(&text, value, shown);
    else if (after->data[offset].mark == MARK_UNMODELLED)
        return check_result(CHECK_NOT_CHECKED,
                            "%s is computed from undefined elements in a way that is not modelled",
                            value_text(value).text);
    else
        describe_difference(&text, value, &before->shape, (int64_t)offset, &before->format,
                            (Element[]){before->data[offset], after->data[offset]});
    print_assumptions(&text, &runs->probe.found, false);
    /* MLIR's own lowerings of TOSA start a maximum at the lowest finite float. */
    result = range_is_infinite(prober->settings.range) &&
                     landmarks_hold_largest(&prober->settings.landmarks, &before->format)
                 ? check_result(CHECK_NOT_CHECKED, "differs only on infinite inputs: %s",
                                buffer_text(&text))
                 : check_result(CHECK_DIFFERENT, "%s", buffer_text(&text));
    buffer_free(&text);
    return result;
}

/* The runs in the programs' own formats are made when first needed. */
typedef struct Rounded {
    bool is_made;
    Runs runs;
} Rounded;

static bool read_rounded(Prober *prober, Rounded *rounded, size_t index, Readings *readings)
{
    if (!rounded->is_made) {
        ProbeSettings settings = prober->settings;
        settings.rounds = rounded->is_made = true;
        settings.budget *= 16;
        runs_make(&rounded->runs, prober->experiment, &settings, NULL);
    }
    bool fits = rounded->runs.reached == SIDES;
    for (Side side = 0; fits && side < SIDES; side++) {
        readings->rounded[side] = output_of(&rounded->runs, side, index);
        fits = tensors_comparable(readings->rounded[side], readings->wide[side]);
    }
    return fits;
}

static void judge_output(Prober *prober, const Runs *runs, Rounded *rounded, size_t index)
{
    const Tensor *before = output_of(runs, SIDE_BEFORE, index),
                 *after = output_of(runs, SIDE_AFTER, index);
    const double roundoff = fmax(before->lineage.roundoff, after->lineage.roundoff);
    prober->roundoff = fmax(prober->roundoff, roundoff);
    prober->differs_in_arithmetic |= before->lineage.formula != after->lineage.formula;
    if (prober->settings.range < USUAL_RANGES)
        evidence_add(&prober->evidence.at[index], before);
    Readings readings = {{before, after}, {before, after}, .range = prober->settings.range};
    const bool narrows = narrows_range(before, after);
    prober->narrows_range |= narrows;
    if (narrows && readings.range == RANGE_OF_OVERFLOWS &&
        read_rounded(prober, rounded, index, &readings) && overflows_anew(&readings))
        prober->overflowing = prober->values.at[index];
    if (tensors_agree(before, after))
        return;
    const bool comparable = tensors_comparable(before, after);
    if (comparable && roundoff > 0 && !read_rounded(prober, rounded, index, &readings)) {
        prober->series.result =
            check_result(CHECK_NOT_CHECKED, "%s differs, perhaps by rounding alone",
                         value_text(prober->values.at[index]).text);
        prober->series.result.interrupted = rounded->runs.probe.stop == STOP_INTERRUPTED;
        prober->decided = true;
        return;
    }
    const size_t offset = comparable ? first_true_difference(&readings, &prober->slack) : 0;
    if (comparable && offset == before->count)
        return;
    prober->series.result = judge_difference(prober, runs, index, readings.rounded, offset);
    prober->decided = true;
    Experiment *experiment = prober->experiment;
    experiment->has_witness = prober->series.result.answer == CHECK_DIFFERENT;
    experiment->witness = prober->settings;
    experiment->witness.choices = NULL;
    experiment->differing = index;
}

static void judge(Prober *prober, const Runs *runs)
{
    const Outputs *outputs = &runs->outputs[SIDE_BEFORE];
    for (size_t i = prober->evidence.count; i < outputs->tensors.count; i++) {
        VEC_PUSH(prober->evidence, (Evidence){0});
        VEC_PUSH(prober->values, outputs->values.at[i]);
    }
    Rounded rounded = {0};
    for (size_t i = 0;
         i < outputs->tensors.count && prober->series.result.answer != CHECK_DIFFERENT; i++)
        judge_output(prober, runs, &rounded, i);
    runs_free(&rounded.runs);
    const Assumption *unmatched = unmatched_assumption(&runs->probe, true);
    if (unmatched && !prober->decided) {
        prober->series.result = blame_unknown(unmatched->op);
        prober->decided = true;
    }
    if (!prober->decided)
        prober->decided = sharing_differs(runs, &prober->series.result);
    prober->probes += prober->settings.range < USUAL_RANGES;
}

static void gather_findings(Prober *prober, const Probe *probe)
{
    Findings *all = &prober->found;
    all->shrank |= probe->found.shrank;
    prober->experiment->met_scalable |= probe->found.met_scalable;
    prober->experiment->shows_zero_signs |= probe->found.shows_zero_signs;
    all->cut_loop |= probe->found.cut_loop;
    all->met_elided |= probe->found.met_elided;
    for (size_t i = 0; i < MAX_DECLARED && probe->found.declared[i]; i++)
        findings_note_declared(all, probe->found.declared[i]);
    for (Side side = 0; side < SIDES; side++)
        all->nan_rules[side] |= probe->found.nan_rules[side];
    for (size_t i = 0; i < probe->assumptions.count; i++)
        prober->has_unknown_ops |= !op_is_elided(probe->assumptions.at[i].op);
    if (probe->found.landmarks.count >= prober->settings.landmarks.count)
        prober->settings.landmarks = probe->found.landmarks;
    prober->series.dynamic_extents = probe->found.dynamic_extents;
    prober->series.broadcasts = probe->found.broadcasts[SIDE_BEFORE] > 0;
    prober->work += probe->work;
    prober->wasted += probe->stop ? probe->work : 0;
    prober->series.work = prober->work;
}

/* Gives why the probe stopped, if it did. */
static Stop run_probe(Prober *prober, Range range)
{
    Runs runs;
    prober->settings.range = range;
    if (runs_make(&runs, prober->experiment, &prober->settings, NULL)) {
        judge(prober, &runs);
    } else if (!prober->series.stop || runs.reached > prober->series.stopped_side ||
               runs.probe.stop == STOP_INTERRUPTED) {
        prober->series = (Series){
            check_result(CHECK_NOT_CHECKED, "%s", buffer_text(&runs.probe.why)), runs.probe.stop,
            runs.reached, .clash = {runs.probe.pool.clash[0], runs.probe.pool.clash[1]}};
        prober->decided = prober->series.result.interrupted = runs.probe.stop == STOP_INTERRUPTED;
    }
    gather_findings(prober, &runs.probe);
    const Stop stop = runs.probe.stop;
    runs_free(&runs);
    prober->settings.number++;
    return stop;
}

static CheckResult describe_agreement(const Prober *prober)
{
    for (size_t i = 0; i < prober->evidence.count; i++)
        if (evidence_lack(&prober->evidence.at[i]))
            return check_result(CHECK_NOT_CHECKED, "%s %s", value_text(prober->values.at[i]).text,
                                evidence_lack(&prober->evidence.at[i]));
    if (prober->overflowing)
        return check_result(
            CHECK_NOT_CHECKED,
            "on inputs of some hundreds, a narrower format now overflows on the way to %s",
            value_text(prober->overflowing).text);
    if (prober->slack.explained > MOST_EXPLAINED)
        return check_result(
            CHECK_NOT_CHECKED,
            "results differ by a relative %.1g, and rounding alone moves them as far",
            prober->slack.explained);
    if (prober->slack.unexplained > 0)
        return check_result(CHECK_NOT_CHECKED,
                            "results differ by a relative %.1g even without rounding, though "
                            "rounding moves them as far",
                            prober->slack.unexplained);
    Buffer text = {0};
    if (prober->roundoff > 0)
        buffer_printf(&text, "within a relative %.1g on ",
                      fmax(prober->slack.explained, ORDER_TOLERANCE));
    else
        buffer_add_text(&text, "exactly, on ");
    buffer_add_count(&text, prober->probes, "seeded input");
    print_sizes(&text, &prober->settings.sizes, prober->series.dynamic_extents);
    print_assumptions(&text, &prober->found, prober->has_unknown_ops);
    const CheckResult result = check_result(CHECK_EQUAL, "%s", buffer_text(&text));
    buffer_free(&text);
    return result;
}

static void find_untaken(Prober *prober)
{
    prober->series.one_way_branch = prober->series.one_way_select = NULL;
    for (size_t i = 0; i < prober->choices.capacity; i++) {
        const MapEntry *way = &prober->choices.entries[i];
        if (!way->used || map_find(&prober->choices, way->key ^ 1))
            continue;
        const Op *op = way->pointer, **first = op->region_count ? &prober->series.one_way_branch
                                                                : &prober->series.one_way_select;
        *first = !*first || op->position < (*first)->position ? op : *first;
    }
}

static bool wants_more(const Prober *prober, double budget)
{
    const int number = prober->settings.number;
    const bool has_enough = prober->probes >= LEAST_PROBES;
    if (prober->decided || number >= MOST_PROBES || prober->wasted > 3 * budget)
        return false;
    if (number >= USUAL_RANGES && has_enough)
        return prober->work - prober->wasted < WORK_OF_A_SMALL_SERIES;
    return !has_enough || prober->work < fmax(budget, WORK_OF_EVERY_RANGE);
}

static void probe_special_values(Prober *prober)
{
    /* A choice that no number has swayed may be a test for a NaN. */
    find_untaken(prober);
    const unsigned *nan_rules = prober->found.nan_rules;
    const bool tries_nans =
        nan_rules[SIDE_BEFORE] != nan_rules[SIDE_AFTER] || prober->series.one_way_select;
    /* A run of the whole sees for itself whether the sign of a zero reaches a result. */
    const Contrast contrast = {prober->differs_in_arithmetic, tries_nans, .shows_zero_signs = true};
    const double enough = prober->work + WORK_OF_A_SMALL_SERIES;
    Range range;
    for (int turn = 0; prober->probes && !prober->decided &&
                       special_range(&contrast, &turn, prober->work < enough, &range);)
        run_probe(prober, range);
}

Series series_run(Experiment *experiment, const Sizes *sizes, double budget)
{
    Prober prober = {experiment, .settings = {.sizes = *sizes,
                                              .budget = budget,
                                              .is_local = experiment->is_local,
                                              .elided = experiment->elided,
                                              .progress = experiment->progress}};
    prober.settings.choices = &prober.choices;
    /* A range that makes a loop too long once is left out, and the others keep their turns. */
    bool is_too_large[USUAL_RANGES] = {false};
    while (wants_more(&prober, budget)) {
        const Range range = prober.settings.number % USUAL_RANGES;
        if (is_too_large[range]) {
            prober.settings.number++;
            continue;
        }
        const Stop stop = run_probe(&prober, range);
        is_too_large[range] = stop == STOP_TOO_LARGE;
        /* Other inputs may bring other indices, but not other sizes. */
        if (stop && prober.settings.number == 1 &&
            (stop != STOP_MISFIT || (prober.series.clash[0] && prober.series.dynamic_extents)))
            break;
    }
    if (prober.narrows_range && !prober.decided && prober.settings.number <= RANGE_OF_OVERFLOWS)
        run_probe(&prober, RANGE_OF_OVERFLOWS);
    probe_special_values(&prober);
    const bool after_fails =
        prober.series.stop == STOP_MISFIT && prober.series.stopped_side == SIDE_AFTER;
    if (!prober.decided && prober.probes && !after_fails)
        prober.series.result = describe_agreement(&prober);
    if (prober.decided || prober.probes)
        prober.series.stop = STOP_NONE;
    prober.series.largest_count = landmarks_largest_count(&prober.settings.landmarks, MAX_COUNT);
    find_untaken(&prober);
    map_free(&prober.choices);
    VEC_FREE(prober.evidence);
    VEC_FREE(prober.values);
    return prober.series;
}
