/* Commands that stop the driver and look inside it. */
#include "core/analysis/driver_view.h"
#include "core/ir/address.h"
#include "core/session/command.h"
#include "core/session/commands/attached.h"
#include "core/session/history/origin.h"
#include "core/session/report.h"

enum { DEFAULT_WORKLIST_OPS = 10 };

static void print_breakpoint(Buffer *out, const Breakpoint *breakpoint)
{
    buffer_printf(out, "breakpoint %d: before a step %s %s\n", breakpoint->number,
                  breakpoint->on_address ? "that changes" : "of", breakpoint->target);
}

static Status list_breakpoints(Call *call)
{
    const Breakpoints *breakpoints = &call->session->breakpoints;
    for (size_t i = 0; i < breakpoints->list.count; i++)
        print_breakpoint(call->out, &breakpoints->list.at[i]);
    buffer_add_text(call->out, breakpoints->list.count ? "" : "no breakpoints\n");
    return STATUS_OK;
}

/* An op without a result is addressed by its name, which looks like a pattern's. */
static Op *op_named(const Call *call)
{
    Buffer ignored = {0};
    const Session *session = call->session;
    Op *op = address_find(session_module(session), call->words[0], session->near, &ignored);
    buffer_free(&ignored);
    return op;
}

static Status break_on_attempts(Call *call)
{
    const Breakpoint *added = call_break_on_attempts(call);
    if (added)
        print_breakpoint(call->err, added);
    return added ? STATUS_OK : STATUS_BAD_INPUT;
}

static Status run_break(Call *call)
{
    if (!call->count)
        return list_breakpoints(call);
    Breakpoints *breakpoints = &call->session->breakpoints;
    const bool is_address =
        span_starts_with(call->words[0], "%") || span_starts_with(call->words[0], "@");
    const Op *op = is_address ? call_op(call, 0) : op_named(call);
    if (is_address && !op)
        return STATUS_NO;
    if (!op && call->session->debuggee)
        return break_on_attempts(call);
    Buffer error = {0};
    const Breakpoint *added =
        op ? breakpoints_add_op(breakpoints, op)
           : breakpoints_add_patterns(breakpoints, call->session->options.context, call->words[0],
                                      &error);
    if (!added)
        return call_fail_with(call, STATUS_BAD_INPUT, &error);
    print_breakpoint(call->err, added);
    return STATUS_OK;
}

static Status run_delete(Call *call)
{
    Breakpoints *breakpoints = &call->session->breakpoints;
    if (!call->count) {
        breakpoints_free(breakpoints);
        return STATUS_OK;
    }
    int64_t number = 0;
    for (size_t i = 0; i < breakpoints->list.count; i++)
        if (span_is(call->words[0], breakpoints->list.at[i].target))
            number = breakpoints->list.at[i].number;
    if ((number || span_to_int(call->words[0], &number)) && breakpoints_delete(breakpoints, number))
        return STATUS_OK;
    return call_fail(call, STATUS_NO, "there is no breakpoint %s; break lists them",
                     call->words[0].data);
}

static Status run_worklist(Call *call)
{
    int64_t count = DEFAULT_WORKLIST_OPS;
    if (!call_number(call, 0, 0, &count))
        return STATUS_BAD_INPUT;
    Session *session = call->session;
    const int64_t ops = session_module(session)->op_ids;
    driver_view_print(call->out, session_driver(session), &session->options,
                      (size_t)(count < ops ? count : ops));
    return STATUS_OK;
}

static Status run_origin(Call *call)
{
    const Op *op = call_op(call, 0);
    if (!op)
        return STATUS_NO;
    address_print(call->out, op);
    buffer_add_text(call->out, " comes from ");
    const Debuggee *debuggee = call->session->debuggee;
    const Step *maker = history_origin(&call->session->history, &op);
    report_state(call->out, maker);
    const Place *place = debuggee ? debuggee_place(debuggee, maker->number) : NULL;
    return place && place->is_leap ? call_origin_in_leap(call, op, maker) : STATUS_OK;
}

static const Command commands[] = {
    {.name = "break",
     .usage = "[PATTERN|ADDR]",
     .help = "stop run before a step of a pattern, or one that changes an op; alone, list",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_PATTERN_OR_ADDRESS},
     .run = run_break},
    {.name = "delete",
     .usage = "[BREAKPOINT]",
     .help = "remove a breakpoint, by number or target; alone, all of them",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_WORD},
     .run = run_delete},
    {.name = "worklist",
     .usage = "[N]",
     .help = "show what the driver tries for its next step, and N queued ops",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_WORD},
     .run = run_worklist},
    {.name = "origin",
     .usage = "ADDR",
     .help = "show the step that made an op",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_ADDRESS},
     .required = 1,
     .run = run_origin},
};

const CommandGroup debug_commands = {commands, COUNT_OF(commands)};
