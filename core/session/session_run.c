/* The driver, kept in line with the history, and the check of each step. */
#include "core/session/record/record.h"
#include "core/session/session.h"
#include "core/session/session_private.h"

static bool same_options(const RewriteOptions *a, const RewriteOptions *b)
{
    return a->order == b->order && a->fold_limit == b->fold_limit && a->choice == b->choice;
}

static bool driver_has_been_here(const Session *session)
{
    const Step *step = session->history.current;
    const Step *start = session->driver_start;
    if (step->depth <= start->depth)
        return step == start;
    const size_t index = step->depth - start->depth - 1;
    return index < driver_step_count(session->driver) &&
           driver_step_change(session->driver, index)->edits == step->change.edits;
}

Driver *session_driver(Session *session)
{
    Step *current = session->history.current;
    if (session->driver && same_options(&session->options, &session->driver_options) &&
        driver_has_been_here(session)) {
        const size_t made = current->depth - session->driver_start->depth;
        if (made < driver_step_count(session->driver))
            driver_rewind(session->driver, made);
        return session->driver;
    }
    session_drop_driver(session);
    session->driver = driver_create(current->module, &session->options);
    session->driver_start = current;
    session->driver_options = session->options;
    return session->driver;
}

bool session_step_is_wrong(Session *session, Buffer *explanation)
{
    const Step *step = session->history.current;
    if (!session->check_steps || !step->parent)
        return false;
    const CheckResult result = check_current_step(session, CHECK_THOROUGH);
    if (result.answer == CHECK_EQUAL)
        return false;
    const bool wrong = result.answer == CHECK_DIFFERENT;
    session->unchecked_steps += !wrong;
    buffer_printf(explanation, "step %zu, %s%s: ", step->number, step->label,
                  wrong ? ", is wrong" : "");
    check_result_print(explanation, &result);
    buffer_add_char(explanation, '\n');
    return wrong;
}

typedef struct Run {
    Session *session;
    size_t limit, made;
    bool wrong;
    Buffer label, record;
    Buffer *explanation;
} Run;

static bool breaks_before(Run *run, const Candidate *next)
{
    Session *session = run->session;
    if (run->limit != NO_STEP_LIMIT || session->stopped_at == session->history.current)
        return false;
    const Breakpoint *hit = breakpoints_hit(&session->breakpoints, next, &session->options);
    if (!hit)
        return false;
    session->stopped_at = session->history.current;
    buffer_printf(run->explanation, "breakpoint %d (%s): the next step is %s\n", hit->number,
                  hit->target, buffer_text(&run->label));
    return true;
}

static bool before_step(void *context, const Candidate *next)
{
    Run *run = context;
    candidate_print_label(&run->label, next);
    return run->made < run->limit && !breaks_before(run, next);
}

static bool after_step(void *context, const Candidate *made, const Change *change)
{
    Run *run = context;
    buffer_truncate(&run->record, 0);
    record_print(&run->record, change);
    const char *label = buffer_text(&run->label);
    session_add_change(run->session, made, label, label + strlen(made->pattern->name) + 1, change,
                       buffer_span(&run->record));
    run->made++;
    run->wrong = session_step_is_wrong(run->session, run->explanation);
    return !run->wrong;
}

RunEnd session_run(Session *session, size_t limit, bool *wrong, Buffer *explanation)
{
    Run run = {.session = session, .limit = limit, .explanation = explanation};
    const RunHooks hooks = {before_step, after_step, &run, session->progress};
    const RunEnd end = driver_run(session_driver(session), &hooks, explanation);
    /* Whoever asks again gets a new budget. */
    if (end == RUN_OVER_BUDGET)
        session_drop_driver(session);
    buffer_free(&run.label);
    buffer_free(&run.record);
    *wrong = run.wrong;
    return end;
}
