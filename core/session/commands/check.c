/* Commands that check values, and the one that hands the module to an outside tool. */
#include "core/analysis/compare.h"
#include "core/base/process.h"
#include "core/ops/open.h"
#include "core/ops/registry.h"
#include "core/session/command.h"
#include "core/session/history/check_step.h"
#include "core/session/report.h"
#include "core/text/printer.h"

static void print_verdict(Buffer *out, const Step *step, const CheckResult *result)
{
    buffer_printf(out, "step %zu, ", step->number);
    report_label(out, step);
    buffer_add_text(out, ": ");
    check_result_print(out, result);
    buffer_add_char(out, '\n');
}

/* Checks each step from the opening to here, up to the first wrong one, and ends where it began.
 * `out` gets a line for each step that is not equal. */
static CheckAnswer check_path(Session *session, Buffer *out)
{
    History *history = &session->history;
    Step *const last = history->current;
    VEC(Step *) path = {0};
    for (Step *step = last; step->parent; step = step->parent)
        VEC_PUSH(path, step);
    CheckAnswer answer = CHECK_EQUAL;
    for (bool goes_on = true; goes_on && path.count;) {
        history_goto(history, VEC_POP(path));
        const CheckResult result = check_current_step(session, CHECK_THOROUGH);
        if (result.answer != CHECK_EQUAL)
            print_verdict(out, history->current, &result);
        answer = worse_answer(answer, result.answer);
        goes_on = result.answer != CHECK_DIFFERENT && !result.interrupted;
    }
    history_goto(history, last);
    VEC_FREE(path);
    return answer;
}

/* Nothing has held a user's declarations to the ops themselves. */
static void print_declarations(Buffer *out, const Module *module)
{
    const char *joint = "; given the declaration of ";
    for (size_t i = 0; i < module->registry->defs.count; i++) {
        const OpDef *def = module->registry->defs.at[i];
        if (map_find(&module->examples, POINTER_KEY(def))) {
            buffer_printf(out, "%s%s", joint, def->name);
            joint = ", ";
        }
    }
}

static Status run_check(Call *call)
{
    const Step *step = call->session->history.current;
    if (!step->parent) {
        buffer_add_text(call->out, "equal: no step has been made\n");
        return STATUS_OK;
    }
    if (call->count == 0) {
        const CheckResult result = check_current_step(call->session, CHECK_THOROUGH);
        print_verdict(call->out, step, &result);
        return status_of_answer(result.answer);
    }
    const CheckAnswer answer = check_path(call->session, call->out);
    if (answer == CHECK_EQUAL) {
        buffer_add_text(call->out, "equal: ");
        buffer_add_count(call->out, (int64_t)step->depth, "step");
        buffer_add_text(call->out, " checked");
        print_declarations(call->out, session_module(call->session));
        buffer_add_char(call->out, '\n');
    }
    return status_of_answer(answer);
}

static Status expect_equal(Call *call)
{
    Buffer findings = {0};
    const Status status = status_of_answer(check_path(call->session, &findings));
    if (status != STATUS_OK)
        call_fail(call, status, "expected equal values; %.*s",
                  SPAN_ARG(span_trim(buffer_span(&findings))));
    buffer_free(&findings);
    return status;
}

/* NULL, with the error written, unless the tool succeeds and prints a module. */
static Module *read_tool_output(Call *call, Process *tool)
{
    const Module *before = session_module(call->session);
    const char *command = call->words[0].data;
    buffer_add(call->err, buffer_span(&tool->err));
    if (tool->err.length && !span_ends_with(buffer_span(&tool->err), "\n"))
        buffer_add_char(call->err, '\n');
    if (tool->failure.length) {
        call_fail(call, STATUS_NO, "`%s` %s; nothing has changed", command,
                  buffer_text(&tool->failure));
        return NULL;
    }
    Module *module =
        module_open(before->registry, "<output>", &tool->out, before->split, call->err, NULL);
    if (module && op_walk_next(module->root, module->root)) {
        free(module->path);
        module->path = memory_string(before->path);
        return module;
    }
    call_fail(call, STATUS_NO, "`%s` printed %s; nothing has changed", command,
              module ? "no op" : "no readable module");
    if (module)
        module_free(module);
    return NULL;
}

static Status run_pipe(Call *call)
{
    Session *session = call->session;
    Buffer input = {0};
    print_module(&input, session_module(session));
    Process tool = process_filter(call->words[0].data, buffer_span(&input), session->progress);
    Module *module = read_tool_output(call, &tool);
    process_free(&tool);
    buffer_free(&input);
    if (!module)
        return STATUS_NO;
    report_step(call->err, session, session_replace(session, span_trim(call->line->text), module));
    return session_step_is_wrong(session, call->err) ? STATUS_NO : STATUS_OK;
}

static const Command commands[] = {
    {.name = "check",
     .usage = "[all]",
     .help = "say whether the last step, or all that lead here, kept the values",
     .topic = TOPIC_ANALYSE,
     .arguments = {ARG_WORD},
     .choices = "all",
     .run = run_check},
    {.name = "pipe",
     .usage = "COMMAND",
     .help = "send the module through a shell command, and take its output as one step",
     .topic = TOPIC_ANALYSE,
     .arguments = {ARG_REST},
     .required = 1,
     .traits = COMMAND_REPLACES_MODULE | COMMAND_STARTS_PROGRAM,
     .run = run_pipe},
    {.name = "expect equal",
     .usage = "",
     .help = "fail unless every step that leads here keeps the values",
     .topic = TOPIC_ASSERT,
     .run = expect_equal},
};

const CommandGroup check_commands = {commands, COUNT_OF(commands)};
