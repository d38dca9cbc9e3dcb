/* Commands that make a small case out of a large one, and a test out of a session. */
#include "core/analysis/extract.h"
#include "core/analysis/lit.h"
#include "core/analysis/reduce.h"
#include "core/analysis/trial.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/session/command.h"
#include "core/session/export/rule_test.h"
#include "core/session/report.h"
#include "core/session/settings.h"
#include "core/text/printer.h"

/* Takes the memory of `text`. */
static Status replace_module(Call *call, Buffer *text)
{
    Session *session = call->session;
    const int64_t ops_before = session->history.current->cost.ops;
    Module *module = module_open(session->options.context->ops, session_module(session)->path, text,
                                 session->split, call->err, NULL);
    if (!module)
        return STATUS_NO;
    const Step *step = session_replace(session, span_trim(call->line->text), module);
    report_state(call->err, step);
    buffer_printf(call->err, "  %lld of %lld ops remain; print shows them, and undo goes back\n",
                  (long long)step->cost.ops, (long long)ops_before);
    return STATUS_OK;
}

static Status run_extract(Call *call)
{
    int64_t distance = DEFAULT_EXTRACT_DISTANCE;
    if (!call_number(call, 1, 0, &distance))
        return STATUS_BAD_INPUT;
    Op *op = call_op(call, 0);
    if (!op)
        return STATUS_NO;
    Buffer text = {0}, error = {0};
    return extract_around(&text, op, distance, &error) ? replace_module(call, &text)
                                                       : call_fail_with(call, STATUS_NO, &error);
}

static Status run_reduce(Call *call)
{
    Session *session = call->session;
    if (!call->count)
        return call_fail(call, STATUS_BAD_INPUT,
                         "usage: reduce cycle|outcomes; alone, it needs an attached tool");
    const bool is_cycle = span_is(call->words[0], "cycle");
    Reduction reduction =
        reduce(session_module(session),
               &(ConflictQuery){is_cycle ? CONFLICT_CYCLE : CONFLICT_ORDER, session->options,
                                session->search_budget, session->progress});
    const char *wanted = is_cycle ? "cycle" : "second outcome";
    if (reduction.finding == FINDING_UNKNOWN)
        return call_fail(call, STATUS_NOT_CHECKED, "found no %s; " TRUNCATED_SEARCH, wanted);
    if (reduction.finding == FINDING_ABSENT)
        return call_fail(call, STATUS_NO, "the enabled patterns have no %s here", wanted);
    const Status status = replace_module(call, &reduction.text);
    if (status != STATUS_OK)
        return status;
    session->options = reduction.options;
    buffer_add_text(call->err, "  the patterns that matter, now the only ones enabled: ");
    options_print_choice(call->err, &session->options);
    buffer_add_text(call->err,
                    reduction.interrupted ? "\n  interrupted; it may shrink further\n" : "\n");
    return reduction.interrupted ? STATUS_NO : STATUS_OK;
}

/* Whether `permscope opt`, which has no benefits, makes `output` of the module's source. */
static bool opt_gives(const Session *session, Span output)
{
    const Module *module = session_module(session);
    RewriteOptions options = session->options;
    options_set_benefits(&options, rewrite_options_default(options.context).choice->benefit);
    Buffer text = {0}, printed = {0};
    buffer_add(&text, module->source);
    Trial trial = {.module = module_open(session->options.context->ops, module->path, &text,
                                         module->split, &printed, NULL)};
    buffer_truncate(&printed, 0);
    if (trial.module) {
        if (trial_run(&trial, &options, &(RunHooks){.progress = session->progress}) ==
            RUN_FIXED_POINT)
            print_module(&printed, trial.module);
        trial_free(&trial);
        module_free(trial.module);
    }
    const bool same = printed.length && span_equal(buffer_span(&printed), output);
    buffer_free(&printed);
    return same;
}

static void print_opt_options(Buffer *out, const RewriteOptions *options)
{
    buffer_add_text(out, "--patterns ");
    options_print_choice(out, options);
    buffer_add_text(out, options->order == ORDER_BOTTOM_UP ? " --order bottom-up" : "");
    if (options->fold_limit != DEFAULT_FOLD_LIMIT)
        buffer_printf(out, " --fold-limit %lld", (long long)options->fold_limit);
}

/* The steps that were made in the current module, each under the rules that made it. */
static void print_steps(Buffer *out, const Session *session)
{
    const Step *last = session->history.current;
    const Step **path = history_path(last);
    size_t first = last->depth + 1;
    while (!path[first - 1]->owns_module)
        first--;
    int64_t fold_limit = DEFAULT_FOLD_LIMIT;
    size_t loads = 0;
    for (size_t i = first; i <= last->depth; i++) {
        while (loads < path[i]->rule_loads)
            export_rule_file(out, &session->rule_loads.at[loads++]);
        if (path[i]->fold_limit != fold_limit)
            buffer_printf(out, "set fold-limit %lld\n", (long long)path[i]->fold_limit);
        fold_limit = path[i]->fold_limit;
        buffer_printf(out, "apply %s\n", path[i]->label);
    }
    free(path);
}

/* With no step to test, as after `reduce`, the test is of how the patterns interact. */
static void print_expectation(Buffer *out, const Session *session)
{
    Exploration found = session_explore(session, NULL, EXPLORE_COUNT);
    for (size_t i = 0; i < session->rule_loads.count; i++)
        export_rule_file(out, &session->rule_loads.at[i]);
    settings_print(out, session);
    if (found.has_cycle)
        buffer_add_text(out, "expect cycle\n");
    else if (found.exhaustive && found.outcome_count < INT32_MAX)
        buffer_printf(out, "expect outcomes %.0f\n", found.outcome_count);
    exploration_free(&found);
}

static Status run_export_lit(Call *call)
{
    const Session *session = call->session;
    const Module *module = session_module(session);
    Buffer output = {0}, options = {0}, script = {0}, test = {0};
    print_module(&output, module);
    /* Only a script can carry rule files. */
    if (!session->rule_loads.count && opt_gives(session, buffer_span(&output))) {
        print_opt_options(&options, &session->options);
    } else {
        print_steps(&script, session);
        if (!script.length)
            print_expectation(&script, session);
        buffer_add_text(&script, "print\n");
    }
    lit_print(&test, &(LitTest){module->source, buffer_span(&output), buffer_span(&options),
                                buffer_span(&script), .split = module->split});
    const Status status = call_export(call, buffer_span(&test));
    buffer_free(&output);
    buffer_free(&options);
    buffer_free(&script);
    buffer_free(&test);
    return status;
}

static const Command commands[] = {
    {.name = "extract",
     .usage = "ADDR [DISTANCE]",
     .help = "keep only an op and its neighbours, as a function of their own",
     .topic = TOPIC_ANALYSE,
     .arguments = {ARG_ADDRESS, ARG_WORD},
     .required = 1,
     .traits = COMMAND_REPLACES_MODULE,
     .run = run_extract},
    {.name = "reduce",
     .usage = "[cycle|outcomes]",
     .help = "shrink the module while that trouble, or the attached tool's fault, remains",
     .topic = TOPIC_ANALYSE,
     .arguments = {ARG_WORD},
     .choices = "cycle|outcomes",
     .traits = COMMAND_REPLACES_MODULE,
     .run = run_reduce},
    {.name = "export lit",
     .usage = "FILE",
     .help = "write a FileCheck test of the steps that lead here",
     .topic = TOPIC_FILES,
     .arguments = {ARG_PATH},
     .required = 1,
     .run = run_export_lit},
};

const CommandGroup reproducer_commands = {commands, COUNT_OF(commands)};
