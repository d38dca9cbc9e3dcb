/* `permscope batch`: commands without the screen. */
#include <poll.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/session/report_json.h"
#include "tui/cli/launch.h"
#include "tui/console.h"
#include "tui/screen/terminal/prompt.h"

enum { READ_BYTES = 64 << 10 };

typedef struct Batch {
    Output output; /* first, so that `flush` finds the rest */
    Buffer out, err;
    Session *session;
    Store *store;
    Log *log; /* or NULL */
    bool json;
    bool was_unsaved;
    Buffer not_found; /* why --session went on with no stored session */
} Batch;

/* A step is reported only after this has said whether it is saved. */
static void write_pending(Batch *batch)
{
    Buffer status = {0};
    const bool unsaved = batch->log && !log_status(batch->log, &status);
    if (unsaved != batch->was_unsaved) {
        Buffer line = {0};
        buffer_printf(&line, "%s%s (%s)\n", unsaved ? "warning: " : "", buffer_text(&status),
                      store_path(batch->store));
        console_err(&line);
        buffer_free(&line);
    }
    batch->was_unsaved = unsaved;
    buffer_free(&status);
    console_out(&batch->out);
    console_err(&batch->err);
}

static void flush(const Output *output, Span command, Status status)
{
    Batch *batch = (Batch *)output;
    if (batch->json) {
        json_t *object =
            json_pack("{s:o, s:i, s:o, s:o, s:o}", "command", json_text(command), "status",
                      (int)status, "output", json_text(buffer_span(&batch->out)), "messages",
                      json_text(buffer_span(&batch->err)), "state",
                      report_json_state(batch->session->history.current));
        buffer_truncate(&batch->out, 0);
        buffer_truncate(&batch->err, 0);
        json_print_line(&batch->out, object);
    }
    write_pending(batch);
}

static Status run_command(Batch *batch, const char *text)
{
    const Status status =
        command_run(batch->session, &(CommandLine){.text = span_of(text)}, &batch->output);
    flush(&batch->output, span_of(text), status);
    return status;
}

static Status run_parsed(Batch *batch, Script *script, bool parsed)
{
    const Status status =
        parsed ? script_run(batch->session, script, &batch->output) : STATUS_BAD_INPUT;
    script_free(script);
    return status;
}

static Status check_interrupt(const Batch *batch)
{
    return progress_continues(batch->session->progress, "running commands", 0, 0)
               ? STATUS_OK
               : console_fail(STATUS_NO, "interrupted");
}

static Status run_items(Batch *batch, const Arguments *arguments)
{
    Status status = STATUS_OK;
    for (size_t i = 0; i < arguments->items.count && !status && !batch->session->quit; i++) {
        const BatchItem *item = &arguments->items.at[i];
        Script script = {0};
        if (check_interrupt(batch) != STATUS_OK)
            return STATUS_NO;
        status = item->is_script
                     ? run_parsed(batch, &script, script_read(&script, item->text, &batch->err))
                     : run_command(batch, item->text);
        if (item->is_script && status == STATUS_BAD_INPUT)
            launch_suggest_subcommand(item->text, "script", &batch->err);
    }
    return status ? status : check_interrupt(batch);
}

static bool has_format_line(Span text)
{
    return span_starts_with(text, "format ") || span_find(text, "\nformat ");
}

/* Reads to the end, or until a writer that waits for an answer has sent whole lines. The `|` lines
 * of an exported script may come late, so one of those is always read to its end. */
static bool read_lines(Buffer *text)
{
    for (;;) {
        const size_t start = text->length;
        const ssize_t count = read(STDIN_FILENO, buffer_extend(text, READ_BYTES), READ_BYTES);
        buffer_truncate(text, start + (count > 0 ? (size_t)count : 0));
        if (count <= 0 || text->length > MAX_INPUT_BYTES)
            return false;
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        if (span_ends_with(buffer_span(text), "\n") && poll(&input, 1, 0) == 0 &&
            !has_format_line(buffer_span(text)))
            return true;
    }
}

static Status run_standard_input(Batch *batch)
{
    Buffer text = {0};
    Status status = STATUS_OK;
    size_t first_line = 1;
    for (bool more = true; more && status == STATUS_OK && !batch->session->quit;) {
        buffer_truncate(&text, 0);
        more = read_lines(&text);
        Script script = {0};
        Span lines = buffer_span(&text);
        status = run_parsed(batch, &script,
                            script_parse(&script, "<stdin>", lines, first_line, &batch->err));
        for (Span line; span_split(&lines, '\n', &line);)
            first_line++;
    }
    buffer_free(&text);
    return status == STATUS_OK ? check_interrupt(batch) : status;
}

/* Without a file, --session goes on with the stored session of that name, if there is one. */
static bool start(Batch *batch, const Arguments *arguments, bool interactive)
{
    if (arguments->count &&
        !session_open_file(batch->session, arguments->operands[0], &batch->err)) {
        launch_suggest_subcommand(arguments->operands[0], "module", &batch->err);
        return false;
    }
    const int64_t id = arguments->session && !arguments->count
                           ? store_find_session(batch->store, arguments->session, &batch->not_found)
                           : 0;
    if (id) {
        batch->log = log_resume(batch->store, batch->session, id, &batch->err);
        command_restore_settings(batch->session, buffer_span(&arguments->choices));
        return batch->log != NULL;
    }
    if (!launch_check_name(arguments))
        return false;
    if (arguments->session || interactive)
        batch->log = log_start(batch->store, batch->session, arguments->session);
    return true;
}

/* What remains to do once the commands have ended with `status`. */
static Status conclude(Batch *batch, const Arguments *arguments, Status status)
{
    Session *session = batch->session;
    if (status == STATUS_OK && arguments->output)
        status = session_is_open(session)
                     ? launch_write_module(arguments, session)
                     : console_fail(STATUS_BAD_INPUT, "no module is open, so -o has none to write");
    return status == STATUS_OK && arguments->check && session->unchecked_steps ? STATUS_NOT_CHECKED
                                                                               : status;
}

static Status require_saved(const Batch *batch, const char *name, bool saved, Status status)
{
    if (!session_is_open(batch->session))
        return console_fail(STATUS_BAD_INPUT, "no module was opened, so nothing is saved as %s",
                            name);
    return saved ? status : console_fail(STATUS_NO, "session %s is not saved", name);
}

static Status run_batch(const Arguments *arguments)
{
    const bool reads_commands = arguments->items.count == 0;
    if (reads_commands && arguments->count && strcmp(arguments->operands[0], "-") == 0)
        return console_fail(STATUS_BAD_INPUT, "standard input cannot hold both the module and the "
                                              "commands; give the commands with -e or -s");
    const bool interactive = reads_commands && !arguments->json && isatty(STDIN_FILENO);
    Batch batch = {.session = launch_session(arguments),
                   .store = store_open(arguments->database),
                   .json = arguments->json};
    batch.output = (Output){.out = &batch.out, .err = &batch.err, .flush = flush};
    Status status = STATUS_BAD_INPUT;
    if (start(&batch, arguments, interactive)) {
        write_pending(&batch);
        batch.session->progress = console_progress();
        status = interactive      ? prompt_run(batch.session, batch.store, &batch.output)
                 : reads_commands ? run_standard_input(&batch)
                                  : run_items(&batch, arguments);
        if (interactive && session_is_open(batch.session))
            launch_say_farewell(batch.log);
        status = conclude(&batch, arguments, status);
    }
    if (status != STATUS_OK && batch.not_found.length && !session_is_open(batch.session))
        buffer_printf(&batch.err, "note: %s\n", buffer_text(&batch.not_found));
    const bool saved = batch.log && log_catch_up(batch.log);
    write_pending(&batch);
    if (arguments->session && (status == STATUS_OK || status == STATUS_NOT_CHECKED))
        status = require_saved(&batch, arguments->session, saved, status);
    if (batch.log)
        log_close(batch.log);
    store_close(batch.store);
    session_free(batch.session);
    buffer_free(&batch.out);
    buffer_free(&batch.err);
    buffer_free(&batch.not_found);
    return status;
}

const Subcommand batch_subcommand = {
    .name = "batch",
    .usage = "[FILE] [-e COMMAND]... [-s SCRIPT]... [-o OUT]",
    .help = "run commands without the screen; with none given, from standard input",
    .most = 1,
    .options = OPTIONS_REWRITE | OPTIONS_SPLIT | OPTIONS_CHECK | OPTIONS_DATABASE | OPTIONS_EXEC |
               OPTIONS_SESSION | OPTIONS_COMMANDS | OPTIONS_OUTPUT | OPTIONS_JSON,
    .run = run_batch,
};
