#include "core/eval/check/trials.h"

#include <math.h>

#include "core/base/hash.h"
#include "core/eval/check/special.h"

/* Six rounds keep about four elements of an axis of thousands. */
enum { GROSS = 128 };
enum { USUAL_ROUNDS = 6, WORK_OF_A_SMALL_REGION = 100 * 1000, WORK_OF_MORE_RANGES = 2000 * 1000 };

static Sampling sampling_for(const Experiment *experiment, const Subgraph *graph, double budget)
{
    Sampling sampling = {
        {.sizes.vscale = experiment->vscale, .budget = budget, .progress = experiment->progress},
        {0, graph->work < WORK_OF_A_SMALL_REGION ? 1 : USUAL_ROUNDS},
        .catalog = experiment->catalog};
    for (size_t i = 0; i < graph->members.count; i++) {
        const Term *term = graph->members.at[i].term;
        if (term->data)
            landmarks_note(&sampling.settings.landmarks, term->data[0], &term->format);
    }
    return sampling;
}

/* A top that stands in for another must be undefined in the same places. */
static bool same_unknowns(const Sample *sample)
{
    return tensor_count_unknown(sample->tops[SIDE_BEFORE]) ==
           tensor_count_unknown(sample->tops[SIDE_AFTER]);
}

static bool may_overflow(const Trials *trials, const Sample *sample)
{
    return trials->sampling.settings.range == RANGE_OF_OVERFLOWS &&
           narrows_range(sample->tops[SIDE_BEFORE], sample->tops[SIDE_AFTER]);
}

static void look_closer(Trials *trials, const Subgraph *graph, const Sample *wide, bool is_strict)
{
    Sampling sampling = trials->sampling;
    sampling.settings.rounds = true;
    sampling.settings.budget *= 16;
    Sample rounded;
    if (sample_take(&rounded, graph, &sampling)) {
        const Readings readings = {{wide->tops[SIDE_BEFORE], wide->tops[SIDE_AFTER]},
                                   {rounded.tops[SIDE_BEFORE], rounded.tops[SIDE_AFTER]},
                                   sampling.settings.range,
                                   is_strict};
        trials->overflows |= may_overflow(trials, wide) && overflows_anew(&readings);
        const size_t at = first_true_difference(&readings, &trials->slack);
        for (Side side = 0; side < SIDES && at < wide->tops[side]->count; side++) {
            trials->finding = FOUND_DIFFERENCE;
            trials->offset = layout_at(&wide->places, (int64_t)at);
            trials->elements[side] = rounded.tops[side]->data[at];
        }
    }
    trials->stop = rounded.probe.stop;
    trials->work += rounded.probe.work;
    sample_free(&rounded);
}

/* A region that is plainly another needs no closer look, since all that follows is no pairing. */
static bool differ_grossly(const Sample *sample)
{
    const Tensor *before = sample->tops[SIDE_BEFORE], *after = sample->tops[SIDE_AFTER];
    const double roundoff = fmax(before->lineage.roundoff, after->lineage.roundoff);
    const double allowed = fmax(GROSS * roundoff, 1e-3) * tensor_typical_magnitude(before);
    size_t far = 0;
    for (size_t i = 0; i < before->count; i++)
        far += elements_distance(before->data[i], after->data[i], &before->format) > allowed;
    return 2 * far > before->count;
}

/* False once there is a difference or a stop. With `evidence`, the comparison is strict. */
static bool try_sample(Trials *trials, const Subgraph *graph, Evidence *evidence)
{
    Sample sample;
    if (!sample_take(&sample, graph, &trials->sampling))
        trials->stop = sample.probe.stop;
    else if (evidence && !same_unknowns(&sample))
        trials->stop = STOP_UNSUPPORTED;
    else if (evidence && trials->sampling.settings.number == 0 && differ_grossly(&sample))
        trials->finding = FOUND_DIFFERENCE;
    else if (!tensors_agree(sample.tops[SIDE_BEFORE], sample.tops[SIDE_AFTER]) ||
             (evidence && may_overflow(trials, &sample)))
        look_closer(trials, graph, &sample, evidence != NULL);
    if (!trials->stop && trials->sampling.settings.range == RANGE_ZEROS &&
        !zero_signs_agree(sample.tops[SIDE_BEFORE], sample.tops[SIDE_AFTER]))
        trials->finding = FOUND_DIFFERENCE;
    if (evidence && !trials->stop)
        evidence_add(evidence, sample.tops[SIDE_BEFORE]);
    trials->work += sample.probe.work;
    sample_free(&sample);
    return !trials->stop && trials->finding != FOUND_DIFFERENCE;
}

static bool treats_nans_alike(const Subgraph *region)
{
    uint64_t odd = 0;
    for (size_t i = 0; i < region->members.count; i++) {
        const Member *member = &region->members.at[i];
        if (!member->is_free && member->term->function.in.floats)
            odd ^= arithmetic_nan_rule(&member->term->function.arithmetic);
    }
    return odd == 0;
}

static bool agrees_on_special_values(const Experiment *experiment, Trials *trials,
                                     const Subgraph *region)
{
    const Contrast contrast = {region->tops[SIDE_BEFORE]->term->formula !=
                                   region->tops[SIDE_AFTER]->term->formula,
                               !treats_nans_alike(region), experiment->shows_zero_signs};
    const double enough = trials->work + WORK_OF_MORE_RANGES;
    ProbeSettings *settings = &trials->sampling.settings;
    trials->sampling.is_gentle = false;
    for (int turn = 0; special_range(&contrast, &turn, trials->work < enough, &settings->range);) {
        trials->sampling.period.round = ++settings->number;
        if (!try_sample(trials, region, NULL))
            return false;
    }
    return true;
}

static bool went_every_way(const Map *choices)
{
    for (size_t i = 0; i < choices->capacity; i++)
        if (choices->entries[i].used && !map_find(choices, choices->entries[i].key ^ 1))
            return false;
    return true;
}

/* A test for one number takes many samples of few elements to meet it. */
static bool agrees_near_constants(Trials *trials, const Subgraph *region)
{
    const double enough = trials->work + WORK_OF_MORE_RANGES;
    ProbeSettings *settings = &trials->sampling.settings;
    settings->range = RANGE_CONSTANTS;
    while (!went_every_way(settings->choices) && trials->work < enough) {
        trials->sampling.period.round = ++settings->number;
        if (!try_sample(trials, region, NULL))
            return false;
    }
    return true;
}

static bool ignores_repeats(const Term *term)
{
    const Operation operation = term->function.arithmetic.operation;
    return term->kind == TERM_FOLD
               ? operation != DO_ADD && operation != DO_MULTIPLY && operation != DO_XOR
               : term->kind == TERM_OPAQUE && term->operand_count;
}

/* A maximum over a periodic input is the same when some elements are left out, which may be so if
 * the sides take theirs over different ranges, or if one masks by the index. And a sum of repeated
 * terms is so large that in a narrow type its rounding drowns one wrong weight. */
static bool periods_may_hide(const Subgraph *region)
{
    uint64_t odd_ranges = 0;
    bool picks = false, masks = false, sums = false, has_narrow_weights = false;
    for (size_t i = 0; i < region->members.count; i++) {
        const Member *member = &region->members.at[i];
        if (member->is_free || member->is_common)
            continue;
        const Term *term = member->term;
        masks |= term->kind == TERM_RAMP;
        sums |= term->kind == TERM_FOLD && term->varies;
        has_narrow_weights |= term->data && term->size > 1 && term->format.floats &&
                              format_roundoff(&term->format) > NARROW_ROUNDOFF;
        if (!ignores_repeats(term))
            continue;
        picks = true;
        odd_ranges ^= hash_mix(term->operands[0]->size, term->operands[0]->offset);
    }
    return (picks && (odd_ranges || masks)) || (sums && has_narrow_weights);
}

Trials trials_of_region(const Experiment *experiment, const Subgraph *region, double budget)
{
    Trials trials = {FOUND_NOTHING, .sampling = sampling_for(experiment, region, budget)};
    if (periods_may_hide(region))
        trials.sampling.period.rounds = 1;
    ProbeSettings *settings = &trials.sampling.settings;
    Evidence evidence = {0};
    Map choices = {0};
    bool varies = false, agrees = true;
    for (size_t i = 0; i < region->members.count; i++)
        varies |= region->members.at[i].is_free;
    settings->choices = &choices;
    const int ranges = USUAL_RANGES;
    for (int n = 0; agrees && n < (varies ? 3 * ranges : 1) &&
                    (n < ranges || trials.work < WORK_OF_MORE_RANGES);
         n++) {
        settings->number = n;
        settings->range = n % ranges;
        trials.sampling.period.round = n + n / ranges * 2;
        trials.sampling.is_gentle = settings->range == RANGE_EIGHT;
        agrees = try_sample(&trials, region, &evidence);
    }
    if (agrees && !evidence_lack(&evidence) && trials.slack.explained <= MOST_EXPLAINED &&
        trials.slack.unexplained == 0 &&
        (!varies || (agrees_on_special_values(experiment, &trials, region) &&
                     agrees_near_constants(&trials, region))))
        trials.finding = trials.overflows           ? FOUND_OVERFLOW
                         : went_every_way(&choices) ? FOUND_AGREEMENT
                                                    : FOUND_ONE_WAY;
    settings->choices = NULL;
    map_free(&choices);
    return trials;
}

Trials trials_of_program(const Experiment *experiment, const Subgraph *program, double budget)
{
    static const Range gentle_ranges[] = {RANGE_UNIT,  RANGE_POSITIVE, RANGE_UNIT,
                                          RANGE_EIGHT, RANGE_UNIT,     RANGE_POSITIVE};
    Trials trials = {FOUND_NOTHING, .sampling = sampling_for(experiment, program, budget)};
    bool has_agreed = false;
    const int gentle = COUNT_OF(gentle_ranges);
    for (int n = 0; n < gentle + USUAL_RANGES && trials.work < budget; n++) {
        trials.sampling.settings.number = trials.sampling.period.round = n;
        trials.sampling.settings.range = n < gentle ? gentle_ranges[n] : (Range)(n - gentle);
        trials.sampling.is_gentle = n < gentle;
        if (try_sample(&trials, program, NULL)) {
            has_agreed = true;
            continue;
        }
        if (trials.stop != STOP_TOO_LARGE || trials.sampling.period.rounds == MAX_DIGITS)
            break;
        trials.stop = STOP_NONE;
        trials.sampling.period.rounds = MAX_DIGITS;
    }
    if (trials.finding == FOUND_NOTHING && (!trials.stop || trials.stop == STOP_TOO_LARGE))
        trials.stop = has_agreed ? STOP_NONE : STOP_TOO_LARGE;
    return trials;
}

bool trials_survive_guesses(const Trials *trials, const Subgraph *program)
{
    for (Guess guess = GUESS_ZEROS; guess < GUESSES; guess++) {
        Trials again = {FOUND_NOTHING, .sampling = trials->sampling};
        again.sampling.settings.guess = guess;
        try_sample(&again, program, NULL);
        if (again.finding != FOUND_DIFFERENCE)
            return false;
    }
    return true;
}
