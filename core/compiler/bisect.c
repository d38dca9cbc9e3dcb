#include "core/compiler/bisect.h"

#include "core/analysis/compare.h"
#include "core/compiler/text/reading.h"
#include "core/compiler/text/transition.h"

/* Each part of the run that cannot be checked costs another search. */
enum { MOST_SEARCHES = 4 };

typedef enum Side { SIDE_BEFORE, SIDE_PAST, SIDE_BROKEN, SIDE_INTERRUPTED } Side;

typedef struct Search {
    Stepper *stepper;
    Judge judge;
    void *context;
    const Progress *progress;
    size_t low, high;
    Map sides; /* by digest, since most stops print what a neighbour does */
} Search;

static Side judge_stop(Search *search, size_t stop)
{
    const Probe *probe = stepper_fetch(search->stepper, stop, search->progress);
    if (!probe)
        return SIDE_INTERRUPTED;
    const MapEntry *known = map_find(&search->sides, probe->digest);
    if (known)
        return (Side)known->number;
    const bool is_past = search->judge(search->context, buffer_span(&probe->run.out));
    return (Side)(map_entry(&search->sides, probe->digest)->number =
                      is_past ? SIDE_PAST : SIDE_BEFORE);
}

/* Spare cores run the stops that may be wanted after `stop`, also while that one is judged. */
static void look_ahead(const Search *search, size_t stop)
{
    const size_t halves[] = {(stop + search->high) / 2, (search->low + stop) / 2};
    probes_look(&search->stepper->probes, stop);
    for (size_t i = 0; i < COUNT_OF(halves) && i + 1 < probes_jobs(); i++)
        if (search->low < halves[i] && halves[i] < search->high)
            probes_look(&search->stepper->probes, halves[i]);
}

/* Moves one bound to `stop`, or the lower one to the first stop after it that works. */
static Side narrow(Search *search, size_t stop)
{
    Stepper *stepper = search->stepper;
    probes_cancel_outside(&stepper->probes, search->low, search->high);
    look_ahead(search, stop);
    Seek landing;
    while ((landing = stepper_land(stepper, stop)).end == SEEK_BUSY)
        if (!stepper_await(stepper, search->progress))
            return SIDE_INTERRUPTED;
    const Side side = landing.end == SEEK_FOUND ? judge_stop(search, landing.stop) : SIDE_BROKEN;
    if (!progress_continues(search->progress, "bisecting", 0, 0))
        return SIDE_INTERRUPTED;
    if (side == SIDE_BEFORE)
        search->low = landing.stop;
    else
        search->high = stop;
    return side;
}

Bisection bisect(Stepper *stepper, size_t from, size_t to, Judge judge, void *context,
                 const Progress *progress)
{
    Search search = {stepper, judge, context, progress, .low = from, .high = to};
    Side upper = from < to ? narrow(&search, to) : SIDE_BEFORE;
    while (upper != SIDE_INTERRUPTED && search.low + 1 < search.high) {
        const Side side = narrow(&search, (search.low + search.high) / 2);
        upper = side == SIDE_BEFORE ? upper : side;
    }
    map_free(&search.sides);
    if (upper == SIDE_INTERRUPTED)
        stepper_pause(stepper);
    return (Bisection){.end = upper == SIDE_PAST          ? BISECT_FOUND
                              : upper == SIDE_INTERRUPTED ? BISECT_INTERRUPTED
                                                          : BISECT_NONE,
                       .before = search.low};
}

/* States are compared with the latest one that was equal, as near ones have most in common. */
typedef struct ValueSearch {
    const Module *input;
    Module *equal; /* NULL stands for the input */
    const Progress *progress;
    bool is_direct;      /* `nearest` compares it with `equal` */
    CheckResult nearest; /* the verdict on the upper bound */
} ValueSearch;

static void advance(ValueSearch *search, Module *state)
{
    if (search->equal)
        module_free(search->equal);
    search->equal = state;
}

static CheckResult compare_with_equal(const ValueSearch *search, const Module *state)
{
    if (!state)
        return (CheckResult){CHECK_NOT_CHECKED, .detail = "the tool's output cannot be read"};
    return compare_values_briefly(search->equal ? search->equal : search->input, state,
                                  CHECK_THOROUGH, search->progress);
}

static bool changes_values(void *context, Span printout)
{
    ValueSearch *search = context;
    Module *state = printout_open(printout, search->input);
    const CheckResult result = compare_with_equal(search, state);
    if (result.answer == CHECK_EQUAL) {
        advance(search, state);
        search->is_direct = false;
        return false;
    }
    search->is_direct = true;
    search->nearest = result;
    if (state)
        module_free(state);
    return true;
}

/* Finds the first rewrite that is not shown to keep values. If it cannot be checked, the search
 * starts again from the state after it. */
Bisection bisect_values(Stepper *stepper, const Module *input, const Progress *progress)
{
    Bisection found = {.end = BISECT_INTERRUPTED};
    if (!stepper_survey(stepper, progress))
        return found;
    ValueSearch search = {.input = input, .progress = progress};
    CheckResult doubt = {.answer = CHECK_EQUAL};
    size_t from = 0;
    for (int searches = 1;; searches++) {
        found = bisect(stepper, from, timeline_last(&stepper->survey.timeline), changes_values,
                       &search, progress);
        if (found.end != BISECT_FOUND)
            break;
        const Seek next = stepper_find(stepper, found.before, progress);
        const Probe *probe =
            next.end == SEEK_FOUND ? stepper_fetch(stepper, next.stop, progress) : 0;
        if (!probe) {
            found.end = next.end > SEEK_FOUND ? BISECT_NONE : BISECT_INTERRUPTED;
            break;
        }
        if (search.is_direct && search.nearest.answer == CHECK_DIFFERENT)
            break;
        Module *state = printout_open(buffer_span(&probe->run.out), input);
        const CheckResult result = compare_with_equal(&search, state);
        advance(&search, state);
        if (result.answer == CHECK_DIFFERENT)
            break;
        doubt = doubt.answer == CHECK_EQUAL ? result : doubt;
        from = next.stop;
        if (searches == MOST_SEARCHES || !state) {
            doubt = doubt.answer == CHECK_EQUAL ? search.nearest : doubt;
            doubt.answer = CHECK_NOT_CHECKED;
            found.end = BISECT_NONE;
            break;
        }
    }
    advance(&search, NULL);
    found.doubt = doubt;
    return found;
}

/* Ops that read alike and have one location are told apart by their number. */
typedef struct OriginSearch {
    Entry wanted;
    size_t count;
} OriginSearch;

static size_t count_alike(const Reading *reading, const Entry *wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < reading->ops.count; i++) {
        const Entry *entry = entry_of(reading, reading->ops.at[i]);
        count += entry->shape == wanted->shape && entry->location == wanted->location &&
                 entry->function == wanted->function;
    }
    return count;
}

static bool holds_op(void *context, Span printout)
{
    const OriginSearch *search = context;
    Reading reading;
    Buffer ignored = {0};
    const bool holds = reading_open(&reading, printout, &ignored) &&
                       count_alike(&reading, &search->wanted) >= search->count;
    reading_free(&reading);
    buffer_free(&ignored);
    return holds;
}

Bisection bisect_origin(Stepper *stepper, size_t from, size_t to, const Op *op,
                        const Progress *progress)
{
    const Probe *probe = stepper_fetch(stepper, to, progress);
    if (!probe)
        return (Bisection){.end = BISECT_INTERRUPTED};
    OriginSearch search = {0};
    Reading reading;
    Buffer ignored = {0};
    if (reading_open(&reading, buffer_span(&probe->run.out), &ignored))
        reading_find_twins(&reading, op_scope(op)->module);
    for (size_t i = 0; i < reading.ops.count; i++)
        if (entry_of(&reading, reading.ops.at[i])->twin == op) {
            search.wanted = *entry_of(&reading, reading.ops.at[i]);
            search.count = count_alike(&reading, &search.wanted);
        }
    reading_free(&reading);
    buffer_free(&ignored);
    return search.count ? bisect(stepper, from, to, holds_op, &search, progress)
                        : (Bisection){.end = BISECT_NONE};
}
