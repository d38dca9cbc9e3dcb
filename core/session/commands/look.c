/* Commands that show the module. */
#include "core/ir/use_counts.h"
#include "core/ops/open.h"
#include "core/session/command.h"
#include "core/session/report.h"
#include "core/text/printer.h"

static Status run_print(Call *call)
{
    if (!call->count) {
        print_module(call->out, session_module(call->session));
        return STATUS_OK;
    }
    const Op *op = call_op(call, 0);
    if (!op)
        return STATUS_NO;
    (op->is_outputs ? print_op_line : print_op)(call->out, op);
    if (!span_ends_with(buffer_span(call->out), "\n"))
        buffer_add_char(call->out, '\n');
    return STATUS_OK;
}

static Status run_stats(Call *call)
{
    const Step *step = call->session->history.current;
    buffer_printf(
        call->out, "functions: %u\nops: %lld\ntransposes: %lld\ntransposed bytes: %.0f%s\n",
        step->module->function_count, (long long)step->cost.ops, (long long)step->cost.transposes,
        step->cost.transposed_bytes, step->cost.unbounded ? " or more" : "");
    buffer_printf(call->out, "constant bytes: %.0f\n", step->cost.constant_bytes);
    if (step->cost.possible_transposes)
        buffer_printf(call->out, "ops that may be transposes: %lld\n",
                      (long long)step->cost.possible_transposes);
    report_possible_transposes(call->err, step);
    if (call->count)
        FOR_EACH_OP_UNDER (op, step->module->root)
            if (!op->is_outputs)
                use_counts_print(call->out, op);
    return STATUS_OK;
}

static Status run_diff(Call *call)
{
    History *history = &call->session->history;
    Step *current = history->current;
    Step *previous = current->parent ? current->parent : current;
    Step *from = call->count > 0 ? call_step(call, 0) : previous;
    Step *to = from && call->count > 1 ? call_step(call, 1) : current;
    if (!from || !to)
        return STATUS_NO;
    Canvas canvas = {0};
    if (!report_draw_difference(&canvas, history, from, to, call->output->width))
        buffer_printf(call->err, "steps %zu and %zu have the same text\n", from->number,
                      to->number);
    call_show(call, &canvas);
    return STATUS_OK;
}

static Status run_verify(Call *call)
{
    const size_t faults = module_verify(session_module(call->session), call->err);
    if (faults)
        buffer_add_count(call->out, (int64_t)faults, "fault");
    buffer_add_text(call->out, faults ? "\n" : "no faults\n");
    return faults ? STATUS_NO : STATUS_OK;
}

static const Command commands[] = {
    {.name = "print",
     .usage = "[ADDR]",
     .help = "write the module, or one op",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_ADDRESS},
     .run = run_print},
    {.name = "stats",
     .usage = "[--uses]",
     .help = "count ops, transposes and bytes, and each value's uses",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_WORD},
     .choices = "--uses",
     .run = run_stats},
    {.name = "diff",
     .usage = "[STEP [STEP]]",
     .help = "show the last step, or all since STEP, or between two",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_STEP, ARG_STEP},
     .run = run_diff},
    {.name = "verify",
     .usage = "",
     .help = "list the ops that are not valid",
     .topic = TOPIC_LOOK,
     .run = run_verify},
};

const CommandGroup look_commands = {commands, COUNT_OF(commands)};
