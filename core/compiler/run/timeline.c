/* The profile looks like JSON, one event a line, but its descriptions are not escaped, it ends
 * wherever the tool does, and the tool's own output lies in between. So it is read by its marks. */
#include "core/compiler/run/timeline.h"

#include <fnmatch.h>

#include "core/base/hash.h"

enum { LONGEST_PERIOD = 2000, REPEATED_STOPS = 4 * LONGEST_PERIOD, LONGEST_EVENT = 1 << 20 };

Timeline timeline_new(void)
{
    Timeline timeline = {0};
    VEC_PUSH(timeline.stops, (Stop){.pass = ""});
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    VEC_FREE(timeline->stops);
    VEC_FREE(timeline->open);
    VEC_FREE(timeline->names);
    map_free(&timeline->name_by_hash);
    arena_free(&timeline->arena);
}

/* What lies between two marks, or nothing. */
static Span between(Span text, const char *opening, const char *closing)
{
    const char *start = span_find(text, opening);
    const Span rest = start ? span_between(start + strlen(opening), span_end(text)) : SPAN("");
    const char *end = span_find(rest, closing);
    return end ? span_between(rest.data, end) : SPAN("");
}

static void add_without_anonymous_namespaces(Buffer *out, Span name)
{
    static const char *const spellings[] = {"(anonymous namespace)::", "{anonymous}::"};
    for (; name.length; name = span_after(name, name.length > 0)) {
        for (size_t i = 0; i < COUNT_OF(spellings); i++)
            if (span_starts_with(name, spellings[i]))
                name = span_after(name, strlen(spellings[i]));
        buffer_add(out, (Span){name.data, name.length > 0});
    }
}

static const char *intern(Timeline *timeline, Span name)
{
    MapEntry *entry = map_entry(&timeline->name_by_hash, hash_span(name, 0));
    if (!entry->number) {
        Buffer shortened = {0}, inert = {0};
        add_without_anonymous_namespaces(&shortened, span_trim(name));
        buffer_add_inert(&inert, shortened.length ? buffer_span(&shortened) : SPAN("(unnamed)"));
        VEC_PUSH(timeline->names, arena_span(&timeline->arena, buffer_span(&inert)).data);
        entry->number = timeline->names.count;
        buffer_free(&shortened);
        buffer_free(&inert);
    }
    return timeline->names.at[entry->number - 1];
}

/* Inside an indivisible action, the last stop moves on instead. */
static void add_stop(Timeline *timeline, const Action *action, StopKind kind)
{
    if (!action->indivisible)
        VEC_PUSH(timeline->stops, (Stop){.driver = action->driver,
                                         .kind = kind,
                                         .pass = action->pass,
                                         .pattern = action->pattern});
    VEC_LAST(timeline->stops).passes = timeline->passes;
    VEC_LAST(timeline->stops).attempts = timeline->attempts;
}

static void begin_pass(Timeline *timeline, Action *action, Span event)
{
    const Span name = between(event, "running `", "` on Operation");
    timeline->passes++;
    timeline->attempts_before_pass = timeline->attempts;
    /* An adaptor only runs the passes of a nested pipeline. */
    if (span_ends_with(name, "OpToOpPassAdaptor"))
        return;
    if (!action->indivisible)
        *action = (Action){intern(timeline, name), .pass_stop = timeline->stops.count};
    add_stop(timeline, action, STOP_PASS);
}

static void begin_iteration(Timeline *timeline, Action *action, Span event)
{
    if (action->indivisible)
        return;
    timeline->drivers += span_find(event, "Iteration(1)") != NULL;
    action->driver = timeline->drivers;
    if (action->pass_stop && timeline->stops.at[action->pass_stop].kind == STOP_PASS)
        timeline->stops.at[action->pass_stop].kind = STOP_FOLDS;
}

/* A conversion fails if it lacks its patterns, so the tool cannot stop in its pass before it. */
static void begin_conversion(Timeline *timeline, Action *action)
{
    if (action->indivisible || !action->pass_stop)
        return;
    timeline->stops.count = action->pass_stop + 1;
    action->indivisible = true;
    VEC_LAST(timeline->stops).kind = STOP_CONVERSION;
    add_stop(timeline, action, STOP_CONVERSION);
}

static void begin_attempt(Timeline *timeline, Action *action, Span event)
{
    timeline->attempts++;
    action->pattern = intern(timeline, between(event, "pattern: ", "\"}}"));
    add_stop(timeline, action, STOP_ATTEMPT);
    action->indivisible = true;
}

static void begin(Timeline *timeline, Span tag, Span event)
{
    Action action = timeline->open.count ? VEC_LAST(timeline->open) : (Action){.pass = ""};
    if (span_is(tag, "apply-pattern"))
        begin_attempt(timeline, &action, event);
    else if (span_is(tag, "pass-execution"))
        begin_pass(timeline, &action, event);
    else if (span_is(tag, "GreedyPatternRewriteIteration"))
        begin_iteration(timeline, &action, event);
    else if (span_is(tag, "apply-conversion"))
        begin_conversion(timeline, &action);
    VEC_PUSH(timeline->open, action);
}

static void read_event(Timeline *timeline, Span line)
{
    const Span tag = between(line, "{\"name\": \"", "\", \"cat\": \"PERF\", \"ph\": \"");
    if (!tag.length)
        return;
    timeline->events++;
    if (span_find(line, "\"ph\": \"B\""))
        begin(timeline, tag, line);
    else if (timeline->open.count)
        timeline->open.count--;
}

void timeline_read(Timeline *timeline, Buffer *text, bool at_end)
{
    Span rest = buffer_span(text);
    for (Span line;
         (at_end || memchr(rest.data, '\n', rest.length)) && span_split(&rest, '\n', &line);)
        read_event(timeline, line);
    /* A line this long is a constant of the module, which follows the last event. */
    rest.length = rest.length > LONGEST_EVENT ? LONGEST_EVENT : rest.length;
    if (rest.length)
        memmove(text->data, rest.data, rest.length);
    buffer_truncate(text, rest.length);
}

size_t timeline_pass_end(const Timeline *timeline, size_t stop)
{
    const uint32_t passes = timeline->stops.at[stop].passes;
    for (size_t beyond = timeline->stops.count; stop + 1 < beyond;) {
        const size_t middle = (stop + beyond) / 2;
        *(timeline->stops.at[middle].passes == passes ? &stop : &beyond) = middle;
    }
    return stop;
}

size_t timeline_period(const Timeline *timeline, size_t *first)
{
    const Stop *stops = timeline->stops.at;
    const size_t last = timeline_last(timeline);
    for (size_t period = 1; period <= LONGEST_PERIOD && period < last; period++) {
        size_t at = last - period;
        while (stops[at].pattern && stops[at].pattern == stops[at + period].pattern)
            at--;
        *first = at + 1;
        if (last - at > REPEATED_STOPS)
            return period;
    }
    for (*first = last; stops[*first].pattern;)
        --*first;
    return 0;
}

const char *stop_name(const Stop *stop)
{
    static const char *const stand_ins[] = {
        [STOP_PASS] = "(pass)", [STOP_FOLDS] = "(fold)", [STOP_CONVERSION] = "(conversion)"};
    return stop->kind == STOP_ATTEMPT ? stop->pattern : stand_ins[stop->kind];
}

const char *name_in_prose(const char *name)
{
    static const char *const phrases[][2] = {{"(fold)", "a fold"},
                                             {"(conversion)", "a dialect conversion"},
                                             {"(pass)", "the pass's own code"},
                                             {"(several)", "one of several patterns"},
                                             {"(skipped)", "one of the skipped rewrites"},
                                             {"(unnamed)", "a pattern without a name"}};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strcmp(name, phrases[i][0]) == 0)
            return phrases[i][1];
    return name;
}

Span name_core(const char *name)
{
    Span core = {name + (*name == '('), 0};
    core.length = strcspn(core.data, "<)");
    for (const char *colons; (colons = span_find(core, "::")) != NULL;)
        core = span_between(colons + 2, span_end(core));
    return core;
}

bool name_is_meant(const char *name, const char *typed)
{
    Buffer core = {0};
    buffer_add(&core, name_core(name));
    const bool meant = !fnmatch(typed, name, 0) || !fnmatch(typed, buffer_text(&core), 0);
    buffer_free(&core);
    return meant;
}
