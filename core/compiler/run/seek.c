/* Finds the next stop at which the printout changes: strides that double, then a search between the
 * last two. It keeps no state but the probes, so it can be asked again after each wait.
 *
 * Equal printouts at both ends of a stride are taken to mean that nothing changed in between. Where
 * changes that undo each other are likely, at the end of a pass or in a cycle, strides are short.
 */
#include "core/compiler/run/stepper.h"

enum {
    FIRST_STRIDE = 7, /* odd, so that it cannot hide a cycle of two */
    MOST_VISITED_PASSES = 200,
    FEWEST_SINGLE_STOPS = 16,
    PERIODS_VISITED = 4,
    COMMON_MULTIPLE = 840, /* of all numbers up to 8 */
    RETRIED_ATTEMPTS = 4,
};

/* How many stops of an endless run are looked at one by one. */
static size_t single_stops(const Survey *survey)
{
    return FEWEST_SINGLE_STOPS + PERIODS_VISITED * survey->period;
}

/* The furthest stop to stride to from `at`, which has the printout of `from`. */
static size_t reach(const Survey *survey, size_t from, size_t at)
{
    const Timeline *timeline = &survey->timeline;
    size_t furthest = at + (at - from > FIRST_STRIDE ? at - from : FIRST_STRIDE);
    if (survey->end == SURVEY_ENDLESS && furthest > survey->period_start) {
        const size_t start = survey->period_start > from ? survey->period_start : from;
        furthest = at < start ? start : at < start + single_stops(survey) ? at + 1 : furthest;
    }
    const size_t bound = timeline->passes <= MOST_VISITED_PASSES
                             ? timeline_pass_end(timeline, at + 1)
                             : timeline_last(timeline);
    return furthest < bound ? furthest : bound;
}

/* A pattern may leave a module that does not verify until the next has run. And before MLIR 21 the
 * profile does not mark a conversion, which fails at every stop but its last. */
Seek stepper_land(Stepper *stepper, size_t stop)
{
    const Timeline *timeline = &stepper->survey.timeline;
    for (size_t at = stop; at <= timeline_last(timeline);) {
        const Probe *probe = probes_look(&stepper->probes, at);
        if (!probe || !probe_failed(probe))
            return (Seek){probe ? SEEK_FOUND : SEEK_BUSY, at, stop};
        if (at == timeline_last(timeline))
            break;
        const Probe *last = probes_look(&stepper->probes, timeline_last(timeline));
        const size_t pass_end = timeline_pass_end(timeline, at);
        if (at == pass_end && (!last || probe_failed(last)))
            return (Seek){.end = last ? SEEK_BROKEN : SEEK_BUSY, .stop = stop};
        const bool retries = timeline->stops.at[at].driver && at < stop + RETRIED_ATTEMPTS;
        at = retries || at == pass_end ? at + 1 : pass_end;
    }
    return (Seek){.end = SEEK_BROKEN, .stop = stop};
}

/* It compares two states that lie some periods apart. */
SeekEnd stepper_seek_repeat(Stepper *stepper)
{
    const Survey *survey = &stepper->survey;
    const size_t last = timeline_last(&survey->timeline), room = last - survey->period_start;
    size_t distance = COMMON_MULTIPLE * survey->period;
    while (distance > room)
        distance = (distance / survey->period / 2) * survey->period;
    if (!distance)
        return SEEK_GROWING;
    const Probe *earlier = probes_look(&stepper->probes, last - distance);
    const Probe *later = probes_look(&stepper->probes, last);
    if (!earlier || !later)
        return SEEK_BUSY;
    return !probe_failed(later) && earlier->digest == later->digest ? SEEK_REPEATING : SEEK_GROWING;
}

static void look_ahead(Stepper *stepper, size_t from, size_t at)
{
    for (size_t i = 0; i < probes_jobs() && at < timeline_last(&stepper->survey.timeline); i++) {
        at = reach(&stepper->survey, from, at);
        probes_look(&stepper->probes, at);
    }
}

static void look_between(Stepper *stepper, size_t low, size_t high)
{
    const size_t parts = probes_jobs() + 1;
    for (size_t i = 1; i < parts; i++) {
        const size_t stop = low + (high - low) * i / parts;
        probes_look(&stepper->probes, stop > low ? stop : low + 1);
    }
}

static Seek seek_change(Stepper *stepper, size_t from, uint64_t digest)
{
    for (size_t at = from; at < timeline_last(&stepper->survey.timeline);) {
        const Probe *next = probes_after(&stepper->probes, at);
        if (!next || next->stop > reach(&stepper->survey, from, at)) {
            look_ahead(stepper, from, at);
        } else if (next->has_ended && !probe_failed(next) && next->digest == digest) {
            at = next->stop;
            continue;
        } else if (next->has_ended && next->stop > at + 1) {
            look_between(stepper, at, next->stop);
        } else if (next->has_ended) {
            const Seek landing = stepper_land(stepper, next->stop);
            if (landing.end != SEEK_FOUND ||
                probes_look(&stepper->probes, landing.stop)->digest != digest)
                return landing;
            at = landing.stop;
            continue;
        }
        return (Seek){.end = SEEK_BUSY};
    }
    return (Seek){.end = SEEK_LAST, .stop = from};
}

Seek stepper_seek(Stepper *stepper, size_t from)
{
    const Survey *survey = &stepper->survey;
    const Probe *here = probes_look(&stepper->probes, from);
    if (!stepper_has_surveyed(stepper) || !here)
        return (Seek){.end = SEEK_BUSY};
    if (probe_failed(here))
        return (Seek){.end = SEEK_BROKEN, .stop = from};
    if (survey->end == SURVEY_ENDLESS && from > survey->period_start + single_stops(survey)) {
        const SeekEnd growth = stepper_seek_repeat(stepper);
        if (growth != SEEK_REPEATING)
            return (Seek){.end = growth, .stop = from};
    }
    return seek_change(stepper, from, here->digest);
}

const char *seek_name(const Stepper *stepper, Seek seek)
{
    const Stop *first = stepper_stop(stepper, seek.first), *last = stepper_stop(stepper, seek.stop);
    if (first == last || last->attempts == first[-1].attempts)
        return stop_name(first);
    return last->driver ? "(several)" : last->passes == first->passes ? "(conversion)" : "(pass)";
}

const char *seek_pass(const Stepper *stepper, Seek seek)
{
    return stepper_stop(stepper, seek.first)->pass;
}
