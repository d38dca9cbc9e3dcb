/* `permscope opt`: a filter. It keeps no history, so a step costs only its rewrite. */
#include <unistd.h>

#include "core/base/file.h"
#include "core/eval/check/check.h"
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "core/text/printer.h"
#include "tui/cli/launch.h"
#include "tui/cli/mapped_file.h"
#include "tui/console.h"
#include "tui/progress_line.h"

static const Progress progress = {.report = progress_line_report};

typedef struct Checker {
    Buffer *messages;
    Buffer address;
    int64_t answers[CHECK_NOT_CHECKED + 1];
} Checker;

static bool note_address(void *context, const Candidate *next)
{
    Checker *checker = context;
    buffer_truncate(&checker->address, 0);
    address_print(&checker->address, next->root);
    return true;
}

static bool check_step(void *context, const Candidate *made, const Change *change)
{
    Checker *checker = context;
    const CheckResult result = check_change(change, CHECK_THOROUGH, &progress);
    checker->answers[result.answer]++;
    if (result.answer != CHECK_EQUAL) {
        buffer_printf(checker->messages, "%s %s: ", made->pattern->name,
                      buffer_text(&checker->address));
        check_result_print(checker->messages, &result);
        buffer_add_char(checker->messages, '\n');
    }
    return result.answer != CHECK_DIFFERENT;
}

static Status rewrite(Module *module, const Arguments *arguments, Buffer *messages)
{
    Checker checker = {.messages = messages};
    const RunHooks plain = {.progress = &progress};
    const RunHooks checks = {note_address, check_step, &checker, &progress};
    Driver *driver = driver_create(module, &arguments->rewrite);
    driver_keep_no_history(driver);
    const RunEnd end = driver_run(driver, arguments->check ? &checks : &plain, messages);
    progress_line_clear();
    driver_free(driver);
    buffer_free(&checker.address);
    if (arguments->check)
        buffer_printf(messages, "steps: %lld equal, %lld different, %lld not checked\n",
                      (long long)checker.answers[CHECK_EQUAL],
                      (long long)checker.answers[CHECK_DIFFERENT],
                      (long long)checker.answers[CHECK_NOT_CHECKED]);
    if (end != RUN_FIXED_POINT)
        return STATUS_NO;
    return checker.answers[CHECK_NOT_CHECKED] ? STATUS_NOT_CHECKED : STATUS_OK;
}

static void write_to_console(void *context, Span lines)
{
    (void)context;
    console_write_file(NULL, lines);
}

static void write_to_file(void *file, Span lines)
{
    fwrite(lines.data, 1, lines.length, file);
}

static void print_to_file(FILE *file, const void *module)
{
    print_module_streamed(module, write_to_file, file);
}

static Status write_module(const Module *module, const Arguments *arguments)
{
    const char *path = arguments->output;
    if (!path || file_is_standard_output(path)) {
        print_module_streamed(module, write_to_console, NULL);
        return STATUS_OK;
    }
    Buffer error = {0};
    return launch_may_write(arguments, &error) &&
                   file_write_streamed(path, print_to_file, module, &error)
               ? STATUS_OK
               : console_fail_with(STATUS_BAD_INPUT, &error);
}

static Status run_opt(const Arguments *arguments)
{
    const char *path = arguments->count ? arguments->operands[0] : "-";
    Buffer text = {0};
    Buffer messages = {0};
    if (!arguments->count && isatty(STDIN_FILENO)) {
        buffer_add_text(&messages, "reading the module from the terminal; Ctrl-D ends it\n");
        console_err(&messages);
    }
    if (!mapped_file_open(path, &text) && !file_read(path, &text, &messages)) {
        buffer_free(&text);
        return console_fail_with(STATUS_BAD_INPUT, &messages);
    }
    bool all_read = false;
    Module *module = module_open(arguments->rewrite.context->ops, file_shown_name(path), &text,
                                 arguments->split, &messages, &all_read);
    if (!module) {
        launch_suggest_subcommand(path, "module", &messages);
        return console_finish(&messages, STATUS_BAD_INPUT);
    }
    Status status = rewrite(module, arguments, &messages);
    console_err(&messages);
    if (status == STATUS_NO)
        console_fail(status, "the run did not reach a fixed point, so nothing is written");
    else if (write_module(module, arguments) != STATUS_OK || !all_read)
        status = STATUS_BAD_INPUT;
    module_free(module);
    buffer_free(&messages);
    return status;
}

const Subcommand opt_subcommand = {
    .name = "opt",
    .usage = "[FILE] [-o OUT]",
    .help = "rewrite to a fixed point and print the module, as mlir-opt does",
    .most = 1,
    .options = OPTIONS_REWRITE | OPTIONS_SPLIT | OPTIONS_CHECK | OPTIONS_OUTPUT,
    .run = run_opt,
};
