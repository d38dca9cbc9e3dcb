/* Commands that make steps, and move through and annotate the history. */
#include "core/analysis/transposes.h"
#include "core/rewrite/driver/pattern_counts.h"
#include "core/session/command.h"
#include "core/session/record/recorded.h"
#include "core/session/report.h"
#include "core/session/script/words.h"

enum { SHOWN_RECORD_LINES = 24, SHOWN_RECORD_BYTES = 400, SHOWN_SHARED_BYTES = 1200 };

static size_t shared_lines_length(Span a, Span b)
{
    size_t shared = 0;
    for (size_t i = 0; i < a.length && i < b.length && a.data[i] == b.data[i]; i++)
        if (a.data[i] == '\n')
            shared = i + 1;
    return shared;
}

/* A long record is shown from the line where the two part. */
static void print_record(Buffer *out, const char *title, Span record, size_t shared)
{
    const bool skips = shared > SHOWN_SHARED_BYTES;
    buffer_printf(out, "%s:\n%s", title, skips ? "    ...\n" : "");
    record = span_after(record, skips ? shared : 0);
    Span line;
    for (int i = 0; i < SHOWN_RECORD_LINES && span_split(&record, '\n', &line); i++) {
        const bool cut = line.length > SHOWN_RECORD_BYTES;
        buffer_printf(out, "    %.*s%s\n", cut ? SHOWN_RECORD_BYTES : (int)line.length, line.data,
                      cut ? "..." : "");
    }
    buffer_add_text(out, record.length ? "    ...\n" : "");
}

static Status fail_diverged(Call *call, const Step *actual)
{
    const Span recorded = call->line->attachment;
    Buffer made = {0};
    recorded_print(&made, actual ? actual->record : SPAN("no change"));
    const size_t shared = shared_lines_length(recorded, buffer_span(&made));
    if (actual)
        call_fail(call, STATUS_NO, "%s changes something other than was recorded", actual->label);
    print_record(call->err, "recorded", recorded, shared);
    print_record(call->err, "actual", buffer_span(&made), shared);
    buffer_free(&made);
    return STATUS_NO;
}

static Status apply_at_each(Call *call, const Pattern *pattern, Span addresses, const Step **step)
{
    Buffer reason = {0};
    *step = session_apply_at(call->session, pattern, addresses, &reason);
    if (!*step)
        call_fail(call, STATUS_NO, "%s does not apply %s", pattern->name, buffer_text(&reason));
    buffer_free(&reason);
    return *step ? STATUS_OK : STATUS_NO;
}

/* A step that differs from its record is made all the same, so that one can look at it. */
static Status run_apply(Call *call)
{
    Session *session = call->session;
    const Span recorded = call->line->attachment;
    Candidate first;
    Status status = call_candidate(call, &first);
    if (status != STATUS_OK)
        return recorded.data ? fail_diverged(call, NULL) : status;
    Buffer addresses = {0};
    word_print(&addresses, call->words[1]);
    buffer_printf(&addresses, " %.*s", SPAN_ARG(call->words[2]));
    const Step *step = recorded.data ? session_apply_recorded(session, first.pattern,
                                                              buffer_span(&addresses), recorded)
                                     : NULL;
    const bool as_recorded = step != NULL;
    if (!as_recorded)
        status = apply_at_each(call, first.pattern, buffer_span(&addresses), &step);
    buffer_free(&addresses);
    if (recorded.data && !as_recorded)
        return fail_diverged(call, step);
    if (!step)
        return status;
    if (as_recorded)
        report_state(call->err, step);
    else
        report_step(call->err, session, step);
    return session_step_is_wrong(session, call->err) ? STATUS_NO : STATUS_OK;
}

static Status run_repeat(Call *call)
{
    Session *session = call->session;
    Candidate at;
    Status status = call_candidate(call, &at);
    if (status != STATUS_OK)
        return status;
    Plan plan = {0};
    if (!transposes_plan_alike(at.pattern, at.root, &session->options, session->progress, &plan))
        return call_fail(call, STATUS_NO, "%s is no transpose and uses none, so it is in no group",
                         call->words[1].data);
    Buffer addresses = {0};
    for (size_t i = 0; i < plan.count; i++)
        buffer_printf(&addresses, "%s ", plan.at[i].address);
    const Step *step = NULL;
    status = plan.count
                 ? apply_at_each(call, at.pattern, buffer_span(&addresses), &step)
                 : call_fail(call, STATUS_NO,
                             "%s applies nowhere in the group of %s; `why %s` gives the reasons",
                             at.pattern->name, call->words[1].data, call->words[1].data);
    plan_free(&plan);
    buffer_free(&addresses);
    if (!step)
        return status;
    report_state(call->err, step);
    return session_step_is_wrong(session, call->err) ? STATUS_NO : STATUS_OK;
}

static Status run_tool_step(Call *call)
{
    Session *session = call->session;
    const Span patch = call->line->attachment;
    Module *module = patch.data ? session_patched_module(session, patch, call->err) : NULL;
    if (!module)
        return call_fail(call, STATUS_NO,
                         "a tool's step needs its change on | lines, and the module that it was "
                         "made on; `permscope debug` runs the tool on another");
    const ToolStep made = {call->words[0].data, call->words[1].data, call->words[2].data, module};
    report_state(call->err, session_add_tool_step(session, &made));
    return session_step_is_wrong(session, call->err) ? STATUS_NO : STATUS_OK;
}

/* Stepping round a cycle is a way to study it, so a cycle is named but stops nothing. */
static Status run_step(Call *call)
{
    Session *session = call->session;
    int64_t count = 1;
    if (!call_number(call, 0, 1, &count))
        return STATUS_BAD_INPUT;
    const Step *const start = session->history.current;
    Buffer explanation = {0};
    RunEnd end = RUN_STOPPED;
    bool wrong = false;
    for (; count > 0 && (end == RUN_STOPPED || end == RUN_CYCLE) && !wrong; count--) {
        const Step *before = session->history.current;
        end = session_run(session, 1, &wrong, &explanation);
        if (session->history.current != before)
            report_step(call->err, session, session->history.current);
        if (end != RUN_CYCLE || count == 1 || wrong)
            buffer_add(call->err, buffer_span(&explanation));
        buffer_truncate(&explanation, 0);
    }
    buffer_free(&explanation);
    if (end == RUN_FIXED_POINT && session->history.current == start) {
        buffer_add_text(&explanation, "no step to take: ");
        report_no_match(&explanation, session);
        return call_fail_with(call, STATUS_NO, &explanation);
    }
    const bool done = end == RUN_STOPPED || end == RUN_FIXED_POINT || end == RUN_CYCLE;
    return done && !wrong ? STATUS_OK : STATUS_NO;
}

static const char *describe_end(RunEnd end)
{
    switch (end) {
    case RUN_FIXED_POINT:
        return "reached a fixed point";
    case RUN_CYCLE:
        return "found a cycle";
    case RUN_OVER_BUDGET:
        return "used up its budget";
    case RUN_INTERRUPTED:
        return "was interrupted";
    default:
        return "stopped";
    }
}

static Status run_run(Call *call)
{
    const History *history = &call->session->history;
    const Step *const start = history->current;
    Buffer explanation = {0};
    bool wrong = false;
    const RunEnd end = session_run(call->session, NO_STEP_LIMIT, &wrong, &explanation);
    report_run(call->err, describe_end(end), start, history->current);
    PatternCounts counts = {0};
    for (const Step *step = history->current; step != start; step = step->parent)
        pattern_counts_add(&counts, step->made.pattern);
    pattern_counts_print(call->err, &counts);
    VEC_FREE(counts);
    buffer_add(call->err, buffer_span(&explanation));
    buffer_free(&explanation);
    if (end == RUN_FIXED_POINT && history->current == start && start->cost.transposes) {
        report_no_match(call->err, call->session);
        buffer_add_char(call->err, '\n');
    }
    report_possible_transposes(call->err, history->current);
    return (end == RUN_FIXED_POINT || end == RUN_STOPPED) && !wrong ? STATUS_OK : STATUS_NO;
}

static Status arrive(Call *call, Step *step)
{
    session_goto(call->session, step);
    report_state(call->err, step);
    return STATUS_OK;
}

/* Goes as far as it can, and fails only if it cannot move at all. */
static Status walk(Call *call, bool back)
{
    int64_t count = 1;
    if (!call_number(call, 0, 1, &count))
        return STATUS_BAD_INPUT;
    Step *step = call->session->history.current;
    for (; count > 0 && (back ? step->parent : step->redo); count--)
        step = back ? step->parent : step->redo;
    if (step == call->session->history.current)
        return call_fail(call, STATUS_NO, "nothing to %s", back ? "undo" : "redo");
    return arrive(call, step);
}

static Status run_undo(Call *call)
{
    return walk(call, true);
}

static Status run_redo(Call *call)
{
    return walk(call, false);
}

static Status run_goto(Call *call)
{
    Step *step = call_step(call, 0);
    return step ? arrive(call, step) : STATUS_NO;
}

static Status run_history(Call *call)
{
    report_history(call->out, &call->session->history);
    return STATUS_OK;
}

static Status run_mark(Call *call)
{
    History *history = &call->session->history;
    const Span name = span_of(call->words[0].data);
    int64_t number = 0;
    if (!name.length || span_to_int(name, &number))
        return call_fail(call, STATUS_BAD_INPUT, "a mark needs a name that is not a number");
    if (span_find(name, "\n"))
        return call_fail(call, STATUS_BAD_INPUT, "a mark is one line; a note can hold more");
    history_mark(history, history->current, name);
    return STATUS_OK;
}

static Status run_note(Call *call)
{
    History *history = &call->session->history;
    if (!call->count && !span_trim(call->line->attachment).length)
        return call_fail(call, STATUS_BAD_INPUT, "usage: note TEXT");
    if (call->count)
        history_add_note(history, history->current, call->words[0]);
    Span attached = call->line->attachment;
    for (Span line; span_split(&attached, '\n', &line);)
        if (span_trim(line).length)
            history_add_note(history, history->current, span_trim(line));
    return STATUS_OK;
}

static const Command commands[] = {
    {.name = "apply",
     .usage = "PATTERN ADDR...",
     .help = "make a rewrite, enabled or not; at several addresses, as one step",
     .topic = TOPIC_MOVE,
     .arguments = {ARG_PATTERN, ARG_ADDRESS, ARG_REST},
     .required = 2,
     .traits = COMMAND_TAKES_ATTACHMENT,
     .run = run_apply},
    {.name = "repeat",
     .usage = "PATTERN ADDR",
     .help = "make a rewrite at every transpose of a group, as one step",
     .topic = TOPIC_MOVE,
     .arguments = {ARG_PATTERN, ARG_ADDRESS},
     .required = 2,
     .run = run_repeat},
    {.name = "tool-step",
     .usage = "PATTERN ADDR PASS",
     .help = "in a script: take a compiler's rewrite from the | lines",
     .topic = TOPIC_FILES,
     .arguments = {ARG_WORD, ARG_WORD, ARG_WORD},
     .required = 3,
     .traits = COMMAND_TAKES_ATTACHMENT | COMMAND_NEEDS_FORMAT_2,
     .run = run_tool_step},
    {.name = "step",
     .usage = "[N]",
     .help = "make the rewrite that the driver would make next",
     .topic = TOPIC_MOVE,
     .arguments = {ARG_WORD},
     .run = run_step},
    {.name = "run",
     .usage = "",
     .help = "step until a fixed point, a cycle or a breakpoint",
     .topic = TOPIC_MOVE,
     .run = run_run},
    {.name = "undo",
     .usage = "[N]",
     .help = "go back; the steps stay in the history",
     .topic = TOPIC_MOVE,
     .arguments = {ARG_WORD},
     .run = run_undo},
    {.name = "redo",
     .usage = "[N]",
     .help = "go forward along the branch visited last",
     .topic = TOPIC_MOVE,
     .arguments = {ARG_WORD},
     .run = run_redo},
    {.name = "goto",
     .usage = "STEP",
     .help = "go to a step, by number or mark",
     .topic = TOPIC_MOVE,
     .arguments = {ARG_STEP},
     .required = 1,
     .run = run_goto},
    {.name = "history",
     .usage = "",
     .help = "show the tree of steps",
     .topic = TOPIC_MOVE,
     .run = run_history},
    {.name = "mark",
     .usage = "NAME",
     .help = "name the current step",
     .topic = TOPIC_MOVE,
     .arguments = {ARG_WORD},
     .required = 1,
     .run = run_mark},
    {.name = "note",
     .usage = "TEXT",
     .help = "add a line of text to the current step",
     .topic = TOPIC_MOVE,
     .arguments = {ARG_REST},
     .traits = COMMAND_TAKES_ATTACHMENT,
     .run = run_note},
};

const CommandGroup move_commands = {commands, COUNT_OF(commands)};
