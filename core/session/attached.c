#include "core/session/attached.h"

enum { MOST_NAMED_STEPS = 8 };

bool session_attach(Session *session, const Tool *tool, Buffer *error)
{
    Debuggee *debuggee = debuggee_start(tool, session->history.current->number,
                                        session_module(session), session->progress, error);
    if (!debuggee)
        return false;
    session_detach(session);
    session->debuggee = debuggee;
    return true;
}

void session_detach(Session *session)
{
    debuggee_free(session->debuggee);
    session->debuggee = NULL;
    session->stopped_at = NULL;
}

const Place *attached_place(const Session *session)
{
    return debuggee_place(session->debuggee, session->history.current->number);
}

Step *attached_step_at(const Session *session, const Place *place)
{
    return session->history.steps.at[place->state];
}

const Next *attached_poll(Session *session, int milliseconds)
{
    Debuggee *debuggee = session->debuggee;
    const Place *place = attached_place(session);
    if (debuggee_fetch(debuggee, place, session_module(session), session->progress) ==
        NEXT_PENDING) {
        stepper_wait(debuggee->stepper, milliseconds);
        debuggee_fetch(debuggee, place, session_module(session), session->progress);
    }
    return &debuggee->next;
}

static bool waits(Session *session)
{
    Debuggee *debuggee = session->debuggee;
    debuggee->is_paused = !stepper_await(debuggee->stepper, session->progress);
    return !debuggee->is_paused;
}

const Next *attached_await(Session *session)
{
    Debuggee *debuggee = session->debuggee;
    debuggee->is_paused = false;
    while (debuggee_fetch(debuggee, attached_place(session), session_module(session),
                          session->progress) == NEXT_PENDING &&
           waits(session))
        continue;
    return &debuggee->next;
}

static Step *take_next(Session *session, bool is_leap)
{
    Debuggee *debuggee = session->debuggee;
    Next *next = &debuggee->next;
    for (Step *child = session->history.current->first_child; child; child = child->next_sibling) {
        const Place *place = debuggee_place(debuggee, child->number);
        if (place && place->stop == next->stop && place->is_leap == is_leap) {
            session_goto(session, child);
            return child;
        }
    }
    Step *step = session_add_tool_step(session, &(ToolStep){.pattern = next->pattern,
                                                            .pass = next->pass,
                                                            .address = next->transition.root,
                                                            .module = next->transition.module});
    next->transition.module = NULL;
    debuggee_advance(debuggee, step->number, is_leap);
    return step;
}

Step *attached_advance(Session *session)
{
    return take_next(session, false);
}

bool attached_reach(Session *session, size_t stop)
{
    Debuggee *debuggee = session->debuggee;
    const Place *nearest = debuggee->start;
    for (size_t state = 0; state < session->history.steps.count; state++) {
        const Place *place = debuggee_place(debuggee, state);
        nearest = place && place->stop <= stop && place->stop > nearest->stop ? place : nearest;
    }
    session_goto(session, attached_step_at(session, nearest));
    NextKind kind;
    while ((kind = debuggee_fetch_leap(debuggee, nearest, session_module(session), stop)) ==
               NEXT_PENDING &&
           waits(session))
        continue;
    if (kind == NEXT_REWRITE)
        take_next(session, true);
    return kind == NEXT_REWRITE || kind == NEXT_NOTHING;
}

bool attached_in_cycle(const Session *session, Buffer *out)
{
    const Step *last = session->history.current;
    const size_t length = debuggee_cycle(session->debuggee, attached_place(session));
    if (!length)
        return false;
    const Step **path = history_path(last);
    const Step *const *cycle = path + last->depth + 1 - length;
    buffer_add_text(out, "cycle of ");
    buffer_add_count(out, (int64_t)length, "rewrite");
    buffer_printf(out, " in pass %s:", last->pass);
    for (size_t i = 0; i < length && i < MOST_NAMED_STEPS; i++)
        buffer_printf(out, "%s %s", i ? ", then" : "", cycle[i]->label);
    buffer_printf(out, "%s; step %zu repeats step %zu\n", length > MOST_NAMED_STEPS ? ", ..." : "",
                  last->number, cycle[0]->parent->number);
    free(path);
    return true;
}

const Breakpoint *attached_breakpoint(const Session *session)
{
    const Next *next = &session->debuggee->next;
    for (size_t i = 0; i < session->breakpoints.list.count; i++) {
        const Breakpoint *breakpoint = &session->breakpoints.list.at[i];
        const char *target = breakpoint->target;
        if (breakpoint->on_address
                ? addresses_have(&next->transition.gone, target) ||
                      addresses_have(&next->transition.rewired, target)
                : name_is_meant(next->pattern, target) || name_is_meant(next->pass, target))
            return breakpoint;
    }
    return NULL;
}

void tally_add(Tally *tally, const char *name)
{
    size_t i = 0;
    while (i < tally->count && strcmp(tally->at[i].name, name) != 0)
        i++;
    if (i == tally->count)
        VEC_PUSH(*tally, (NameCount){name, 0});
    tally->at[i].count++;
}

Tally attached_failures(const Session *session)
{
    const Next *next = &session->debuggee->next;
    const Timeline *timeline = &session->debuggee->stepper->survey.timeline;
    const bool finishes = next->kind == NEXT_END && next->ending.kind == ENDING_FINISHED;
    const size_t end = next->kind == NEXT_REWRITE ? next->stop
                       : finishes                 ? timeline->stops.count
                                                  : 0;
    Tally failures = {0};
    for (size_t stop = end; stop-- > next->from->stop + 1;)
        if (timeline->stops.at[stop].pattern)
            tally_add(&failures, timeline->stops.at[stop].pattern);
    return failures;
}
