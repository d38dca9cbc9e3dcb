#include "core/compiler/debuggee.h"

#include "core/analysis/cost.h"
#include "core/compiler/text/wrong_root.h"
#include "core/text/printer.h"

static const Place *add_place(Debuggee *debuggee, const Place *place)
{
    return map_entry(&debuggee->places, place->state)->pointer =
               arena_copy(&debuggee->arena, place, sizeof *place);
}

Debuggee *debuggee_start(const Tool *tool, size_t state, const Module *module,
                         const Progress *progress, Buffer *error)
{
    if (module->split && module->root->region_count > 1) {
        buffer_add_text(error, "the tool can be stepped through one input only");
        return NULL;
    }
    if (!tool_check(tool, module->path, error))
        return NULL;
    Buffer input = {0};
    print_module(&input, module);
    /* MLIR's parser refuses a byte-order mark. */
    const Span text = span_after(buffer_span(&input),
                                 span_starts_with(buffer_span(&input), "\xEF\xBB\xBF") ? 3 : 0);
    Debuggee *debuggee = memory_zeroed(1, sizeof *debuggee);
    debuggee->stepper = stepper_create(tool, text, cost_under(module->root).ops);
    debuggee->start = add_place(debuggee, &(Place){.state = state});
    buffer_free(&input);
    if (stepper_confirm(debuggee->stepper, progress, error))
        return debuggee;
    debuggee_free(debuggee);
    return NULL;
}

static void forget_next(Debuggee *debuggee)
{
    transition_free(&debuggee->next.transition);
    ending_free(&debuggee->next.ending);
    debuggee->next = (Next){0};
}

void debuggee_free(Debuggee *debuggee)
{
    if (!debuggee)
        return;
    forget_next(debuggee);
    stepper_free(debuggee->stepper);
    map_free(&debuggee->places);
    arena_free(&debuggee->arena);
    free(debuggee);
}

const Place *debuggee_place(const Debuggee *debuggee, size_t state)
{
    return map_get(&debuggee->places, state);
}

static NextKind refuse(Debuggee *debuggee, const char *cause)
{
    Ending *ending = &debuggee->next.ending;
    ending->kind = ENDING_UNSTEPPABLE;
    ending->pass = ending->pattern = "";
    buffer_printf(&ending->line, "%s cannot be stepped: %s", debuggee->stepper->tool.words.at[0],
                  cause);
    return debuggee->next.kind = NEXT_END;
}

/* A tool that is given a file ignores standard input, and its locations then name that file. */
static bool reads_a_file(const Tool *tool, Span printout)
{
    Buffer location = {0};
    bool reads = false;
    for (size_t i = 1; i < tool->words.count && !reads; i++) {
        buffer_truncate(&location, 0);
        buffer_printf(&location, "loc(\"%s\":", tool->words.at[i]);
        reads = span_find(printout, buffer_text(&location)) != NULL;
    }
    buffer_free(&location);
    return reads && !span_find(printout, "loc(\"<stdin>\":");
}

static NextKind fetch_transition(Debuggee *debuggee, const Module *module, size_t stop)
{
    Next *next = &debuggee->next;
    Probes *probes = &debuggee->stepper->probes;
    const Probe *before = probes_read(probes, next->from->stop), *after = probes_read(probes, stop);
    if (!before || !after)
        return NEXT_PENDING;
    if (probe_failed(before) || probe_failed(after) ||
        (next->from->previous && before->digest != next->from->digest))
        return refuse(debuggee, "it does something else on each run");
    if (!next->from->previous &&
        reads_a_file(&debuggee->stepper->tool, buffer_span(&before->run.out)))
        return refuse(debuggee, "its command names an input file; leave that out, as the tool gets "
                                "the module on standard input");
    if (!transition_make(&next->transition, module, buffer_span(&before->run.out),
                         buffer_span(&after->run.out), &next->ending.quoted))
        return refuse(debuggee, "what it prints cannot be read");
    next->stop = stop;
    next->digest = after->digest;
    return next->kind = NEXT_REWRITE;
}

/* A tool that takes the counters and ignores them would seem to make no rewrite. */
static NextKind fetch_ending(Debuggee *debuggee, const Module *module, Seek seek)
{
    if (seek.end == SEEK_LAST && !seek.stop) {
        const Probe *untouched = probes_read(&debuggee->stepper->probes, 0);
        if (!untouched)
            return NEXT_PENDING;
        if (!printout_shows(buffer_span(&untouched->run.out), module))
            return refuse(debuggee, "with every pass turned off, it does not print its input");
    }
    debuggee->next.ending = ending_of(debuggee->stepper, seek);
    return debuggee->next.kind = NEXT_END;
}

NextKind debuggee_fetch(Debuggee *debuggee, const Place *from, const Module *module,
                        const Progress *progress)
{
    Next *next = &debuggee->next;
    if (next->from != from)
        forget_next(debuggee);
    next->from = from;
    if (next->kind != NEXT_PENDING)
        return next->kind;
    const Seek seek = stepper_seek(debuggee->stepper, from->stop);
    if (seek.end == SEEK_BUSY)
        return NEXT_PENDING;
    if (seek.end != SEEK_FOUND)
        return fetch_ending(debuggee, module, seek);
    next->pattern = seek_name(debuggee->stepper, seek);
    next->pass = seek_pass(debuggee->stepper, seek);
    const NextKind kind = fetch_transition(debuggee, module, seek.stop);
    if (kind == NEXT_REWRITE && stepper_stop(debuggee->stepper, seek.first)->kind != STOP_ATTEMPT)
        transition_find_wrong_root(&next->transition, module, progress);
    return kind;
}

NextKind debuggee_fetch_leap(Debuggee *debuggee, const Place *from, const Module *module,
                             size_t stop)
{
    forget_next(debuggee);
    const Probe *here = probes_look(&debuggee->stepper->probes, from->stop);
    const Probe *there = probes_look(&debuggee->stepper->probes, stop);
    if (!here || !there)
        return NEXT_PENDING;
    if (here->digest == there->digest)
        return NEXT_NOTHING;
    debuggee->next = (Next){.from = from, .pattern = "(skipped)", .pass = ""};
    const NextKind kind = fetch_transition(debuggee, module, stop);
    debuggee->next.transition.root = "";
    return kind;
}

void debuggee_advance(Debuggee *debuggee, size_t state, bool is_leap)
{
    const Next *next = &debuggee->next;
    add_place(debuggee, &(Place){state, next->stop, next->from, next->digest, is_leap});
    forget_next(debuggee);
}

size_t debuggee_cycle(const Debuggee *debuggee, const Place *place)
{
    Stepper *stepper = debuggee->stepper;
    const uint32_t driver = stepper_stop(stepper, place->stop)->driver;
    const bool is_endless = stepper->survey.end == SURVEY_ENDLESS;
    size_t length = 1;
    for (const Place *at = place; at->previous && !at->is_leap; at = at->previous, length++) {
        const Stop *stop = stepper_stop(stepper, at->stop);
        /* A driver of the tool's own leaves no mark, but one that never ends must be at work. */
        if (stop->driver != driver || stop->kind != STOP_ATTEMPT ||
            (!driver && !(is_endless && at->stop >= stepper->survey.period_start)))
            return 0;
        const Probe *start = at->previous->previous ? NULL : probes_look(&stepper->probes, 0);
        if ((start ? start->digest : at->previous->digest) == place->digest)
            return length;
    }
    return 0;
}
