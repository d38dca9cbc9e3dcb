/* Commands that attach an outside tool and step it. */
#include "core/base/suggest.h"
#include "core/compiler/bisect.h"
#include "core/session/command.h"
#include "core/session/commands/attached.h"
#include "core/session/report.h"

static Status run_attach(Call *call)
{
    Tool tool = {0};
    Buffer error = {0};
    const bool attached =
        tool_parse(&tool, call->words[0], &error) && session_attach(call->session, &tool, &error);
    if (attached)
        buffer_printf(call->err, "attached %s; step and run now make its rewrites\n",
                      tool.words.at[0]);
    tool_free(&tool);
    return attached ? STATUS_OK : call_fail_with(call, STATUS_BAD_INPUT, &error);
}

static Status run_detach(Call *call)
{
    if (!call->session->debuggee)
        return call_fail(call, STATUS_NO, "no tool is attached");
    session_detach(call->session);
    buffer_add_text(call->err, "detached; step and run now use the catalogue\n");
    return STATUS_OK;
}

static Status fail_elsewhere(Call *call)
{
    return call_fail(call, STATUS_NO,
                     "the tool did not lead to this state: goto one of its steps (it starts at "
                     "%zu), attach it again here, or detach",
                     call->session->debuggee->start->state);
}

Status call_fail_at_end(Call *call, const Next *next)
{
    if (next->kind != NEXT_END)
        return call_fail(call, STATUS_NO,
                         "interrupted; the tool is stopped and the steps are kept");
    const Ending *ending = &next->ending;
    call_fail(call, STATUS_NO, "%s%s", ending->kind == ENDING_FINISHED ? "no step to take: " : "",
              buffer_text(&ending->line));
    buffer_add(call->err, buffer_span(&ending->quoted));
    return ending->kind == ENDING_UNSTEPPABLE ? STATUS_BAD_INPUT : STATUS_NO;
}

CheckResult call_advance(Call *call)
{
    Step *step = attached_advance(call->session);
    report_state(call->err, step);
    const CheckResult result = check_current_step(call->session, CHECK_THOROUGH);
    Buffer verdict = {0};
    check_result_print(&verdict, &result);
    buffer_printf(call->err, "  values: %s\n", buffer_text(&verdict));
    if (result.answer == CHECK_DIFFERENT && !step->note)
        history_add_note(&call->session->history, step, buffer_span(&verdict));
    buffer_free(&verdict);
    return result;
}

static bool has_finished(const Next *next)
{
    return next->kind == NEXT_END && next->ending.kind == ENDING_FINISHED;
}

static Status run_step(Call *call)
{
    Session *session = call->session;
    int64_t count = 1;
    if (!call_number(call, 0, 1, &count))
        return STATUS_BAD_INPUT;
    if (!attached_place(session))
        return fail_elsewhere(call);
    const size_t first = session->history.steps.count;
    for (int64_t made = 0; made < count; made++) {
        const Next *next = attached_await(session);
        if (next->kind != NEXT_REWRITE)
            return made && has_finished(next) ? STATUS_OK : call_fail_at_end(call, next);
        const CheckAnswer answer = call_advance(call).answer;
        history_unload_behind(&session->history, first);
        session->unchecked_steps += session->check_steps && answer == CHECK_NOT_CHECKED;
        if (session->check_steps && answer == CHECK_DIFFERENT)
            return STATUS_NO;
    }
    attached_in_cycle(session, call->err);
    return STATUS_OK;
}

static bool breaks(Session *session, Buffer *explanation)
{
    const Breakpoint *hit = attached_breakpoint(session);
    if (!hit || session->stopped_at == session->history.current)
        return false;
    const Next *next = &session->debuggee->next;
    session->stopped_at = session->history.current;
    buffer_printf(explanation, "breakpoint %d (%s): the next step is %s %s in %s\n", hit->number,
                  hit->target, next->pattern, next->transition.root, next->pass);
    return true;
}

/* Returns how it ended, to follow the word "run". */
static const char *run_tool(Session *session, Status *status, Buffer *explanation)
{
    const size_t first = session->history.steps.count;
    *status = STATUS_NO;
    for (const Next *next = attached_await(session);; next = attached_await(session)) {
        if (next->kind == NEXT_PENDING)
            return "was interrupted";
        if (has_finished(next) || (next->kind == NEXT_REWRITE && breaks(session, explanation))) {
            *status = STATUS_OK;
            return has_finished(next) ? "reached the end of the pipeline" : "stopped";
        }
        if (next->kind == NEXT_END) {
            buffer_printf(explanation, "%s\n%s", buffer_text(&next->ending.line),
                          buffer_text(&next->ending.quoted));
            return next->ending.kind == ENDING_CYCLE ? "found a cycle" : "stopped";
        }
        attached_advance(session);
        history_unload_behind(&session->history, first);
        if (session_step_is_wrong(session, explanation))
            return "stopped";
        if (attached_in_cycle(session, explanation))
            return "found a cycle";
    }
}

static Status run_run(Call *call)
{
    Session *session = call->session;
    if (!attached_place(session))
        return fail_elsewhere(call);
    const Step *const start = session->history.current;
    Buffer explanation = {0};
    Status status;
    const char *end = run_tool(session, &status, &explanation);
    report_run(call->err, end, start, session->history.current);
    Tally made = {0};
    for (const Step *step = session->history.current; step != start; step = step->parent)
        tally_add(&made, step->pattern);
    for (size_t i = made.count; i-- > 0;)
        buffer_printf(call->err, "%8zu  %s\n", made.at[i].count, made.at[i].name);
    VEC_FREE(made);
    buffer_add(call->err, buffer_span(&explanation));
    buffer_free(&explanation);
    return status;
}

static Status run_worklist(Call *call)
{
    if (!attached_place(call->session))
        return fail_elsewhere(call);
    const Next *next = attached_await(call->session);
    if (next->kind == NEXT_PENDING)
        return call_fail_at_end(call, next);
    if (next->kind == NEXT_REWRITE)
        buffer_printf(call->out, "next: %s %s in %s\n", next->pattern, next->transition.root,
                      next->pass);
    else
        buffer_printf(call->out, "%s\n", buffer_text(&next->ending.line));
    Tally failures = attached_failures(call->session);
    for (size_t i = 0; i < failures.count; i++) {
        buffer_printf(call->out, "  failed before it: %s, ", failures.at[i].name);
        buffer_add_count(call->out, (int64_t)failures.at[i].count, "time");
        buffer_add_char(call->out, '\n');
    }
    VEC_FREE(failures);
    return STATUS_OK;
}

const Breakpoint *call_break_on_attempts(Call *call)
{
    Session *session = call->session;
    Stepper *stepper = session->debuggee->stepper;
    if (!stepper_survey(stepper, session->progress)) {
        call_fail(call, STATUS_NO, "interrupted");
        return NULL;
    }
    const Timeline *timeline = &stepper->survey.timeline;
    Suggestions nearest = {.typed = call->words[0]};
    bool is_known = span_is_any(call->words[0], "fold|conversion|(fold)|(conversion)");
    for (size_t i = 0; i < timeline->names.count && !is_known; i++) {
        is_known = name_is_meant(timeline->names.at[i], call->words[0].data);
        suggestions_offer(&nearest, name_core(timeline->names.at[i]));
    }
    if (is_known)
        return breakpoints_add_name(&session->breakpoints, call->words[0]);
    Buffer error = {0};
    buffer_printf(&error, "the tool tries no pattern or pass %s on this module",
                  call->words[0].data);
    suggestions_add(&nearest, &error);
    call_fail_with(call, STATUS_BAD_INPUT, &error);
    return NULL;
}

Handler attached_handler(const char *command)
{
    static const struct {
        const char *command;
        Handler handler;
    } table[] = {{"step", run_step},
                 {"run", run_run},
                 {"worklist", run_worklist},
                 {"reduce", run_attached_reduce},
                 {"export lit", run_attached_export_lit}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcmp(command, table[i].command) == 0)
            return table[i].handler;
    return NULL;
}

static const Command commands[] = {
    {.name = "attach",
     .usage = "COMMAND",
     .help = "take the steps from a tool like mlir-opt, starting at this state",
     .topic = TOPIC_MOVE,
     .arguments = {ARG_REST},
     .required = 1,
     .traits = COMMAND_STARTS_PROGRAM,
     .run = run_attach},
    {.name = "detach",
     .usage = "",
     .help = "go back to the catalogue; the tool's steps stay",
     .topic = TOPIC_MOVE,
     .run = run_detach},
};

const CommandGroup attach_commands = {commands, COUNT_OF(commands)};
