/* `permscope compare BEFORE AFTER` */
#include "core/analysis/compare.h"

#include "core/base/file.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/session/history/check_step.h"
#include "tui/cli/cli.h"
#include "tui/console.h"

static Module *open_file(const Arguments *arguments, const char *path)
{
    Buffer text = {0}, messages = {0};
    bool all_read = true;
    Module *module = file_read_or_report(path, &text, &messages)
                         ? module_open(arguments->rewrite.context->ops, file_shown_name(path),
                                       &text, arguments->split, &messages, &all_read)
                         : NULL;
    console_err(&messages);
    buffer_free(&text);
    buffer_free(&messages);
    if (module && !all_read)
        module_free(module);
    return all_read ? module : NULL;
}

/* Another compiler may have any pattern and no limit, unless the user says otherwise. */
static RewriteOptions steps_to_try(const Arguments *arguments)
{
    RewriteOptions steps = arguments->rewrite;
    if (!arguments->chose_patterns)
        options_use(&steps, &steps.context->patterns);
    if (!arguments->chose_fold_limit)
        steps.fold_limit = INT32_MAX;
    return steps;
}

static Status run_compare(const Arguments *arguments)
{
    char *const *paths = arguments->operands;
    if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        return console_fail(STATUS_BAD_INPUT, "only one of the two files can be standard input");
    Module *before = open_file(arguments, paths[0]);
    Module *after = open_file(arguments, paths[1]);
    Status status = STATUS_BAD_INPUT;
    if (before && after) {
        Buffer out = {0};
        const RewriteOptions steps = steps_to_try(arguments);
        status = status_of_answer((arguments->json ? compare_report_json : compare_report)(
            &out, before, after, &steps, console_progress()));
        console_finish(&out, STATUS_OK);
    }
    if (before)
        module_free(before);
    if (after)
        module_free(after);
    return status;
}

const Subcommand compare_subcommand = {
    .name = "compare",
    .usage = "BEFORE AFTER",
    .help = "show what changed between two modules, and whether their values did",
    .least = 2,
    .most = 2,
    .options = OPTIONS_REWRITE | OPTIONS_SPLIT | OPTIONS_JSON,
    .run = run_compare,
};
