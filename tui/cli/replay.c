/* `permscope replay`: runs scripts and stored sessions, with a verdict for each. */
#include <errno.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/session/export/export.h"
#include "core/session/report.h"
#include "store/load.h"
#include "tui/cli/console.h"
#include "tui/cli/launch.h"

typedef struct Replay {
    const Arguments *arguments;
    Store *store;
    Script script;
    size_t next; /* the first line that has not run, or the one that failed */
    Session *session;
    Buffer out, err;
} Replay;

static bool read_stored(Replay *replay, const char *name)
{
    Buffer text = {0};
    const int64_t id = store_find_session(replay->store, name, &text);
    if (!id)
        buffer_printf(&replay->err, "error: no script file %s, and %s\n", name, buffer_text(&text));
    Session *stored = session_create();
    bool read = id && load_session(replay->store, id, stored, NULL, &replay->err);
    if (read) {
        export_script(&text, stored, NULL);
        read = script_parse(&replay->script, "<session>", buffer_span(&text), 1, &replay->err);
    }
    session_free(stored);
    buffer_free(&text);
    return read;
}

/* The script's own module gives way to another, and what was recorded on it no longer counts. */
static bool change_input(Replay *replay, const char *path)
{
    bool load_seen = false;
    size_t kept = 0;
    Span rest;
    for (size_t i = 0; i < replay->script.lines.count; i++) {
        ScriptLine line = replay->script.lines.at[i];
        const Command *command = command_find(line.command.text, &rest);
        const bool loads = command && strcmp(command->name, "load") == 0;
        if (command && strcmp(command->name, "note") != 0 && !loads)
            line.command.attachment = (Span){0};
        if (!loads || load_seen)
            replay->script.lines.at[kept++] = line;
        load_seen = load_seen || loads;
    }
    replay->script.lines.count = kept;
    return session_open_file(replay->session, path, &replay->err);
}

/* A folder of the same name does not hide a session. */
static bool names_a_script(const char *name)
{
    struct stat status;
    return strcmp(name, "-") == 0 ||
           (stat(name, &status) == 0 ? !S_ISDIR(status.st_mode) : errno == EACCES);
}

static bool prepare(Replay *replay, const char *name)
{
    const bool is_file = names_a_script(name);
    if (!(is_file ? script_read(&replay->script, name, &replay->err) : read_stored(replay, name)))
        return false;
    if (!replay->script.lines.count)
        return script_error(&replay->err, name, 1, "this script has no commands");
    return !replay->arguments->input || change_input(replay, replay->arguments->input);
}

/* Standard output may be taken by the module. */
static void say(const Arguments *arguments, Buffer *text)
{
    const bool out_is_taken = arguments->output && file_is_standard_output(arguments->output);
    (out_is_taken ? console_err : console_out)(text);
}

/* Reports are kept only from a command that fails or leaves a step unchecked. */
static Status play(Replay *replay, bool until_open)
{
    const Output output = {.out = &replay->out, .err = &replay->err};
    Session *session = replay->session;
    for (; replay->next < replay->script.lines.count && !session->quit; replay->next++) {
        if (until_open && session_is_open(session))
            break;
        buffer_truncate(&replay->err, 0);
        const size_t unchecked = session->unchecked_steps;
        const Status status =
            script_run_line(session, &replay->script.lines.at[replay->next], &output);
        say(replay->arguments, &replay->out);
        if (status != STATUS_OK)
            return status;
        if (session->unchecked_steps > unchecked)
            console_err(&replay->err);
    }
    buffer_truncate(&replay->err, 0);
    return STATUS_OK;
}

static Status require_module(Replay *replay)
{
    if (session_is_open(replay->session))
        return STATUS_OK;
    buffer_add_text(&replay->err, "error: the script loads no module; give one with --input\n");
    return STATUS_BAD_INPUT;
}

static Status watch(Replay *replay)
{
    return screen_run(&(ScreenSetup){.session = replay->session,
                                     .store = replay->store,
                                     .messages = "",
                                     .watch = &replay->script,
                                     .watch_from = replay->next});
}

static void print_verdict(Buffer *out, const Replay *replay, const char *name, Status status)
{
    buffer_printf(out, "%s %s", status == STATUS_OK ? "ok  " : "FAIL", name);
    const History *history = &replay->session->history;
    if (status == STATUS_OK) {
        buffer_add_text(out, ": ");
        buffer_add_count(out, (int64_t)history->steps.count - 1, "step");
        buffer_add_text(out, "; ends with ");
        report_cost(out, history->current->cost);
        if (replay->session->unchecked_steps)
            buffer_printf(out, "; %zu not checked", replay->session->unchecked_steps);
    } else if (replay->next < replay->script.lines.count && !replay->session->quit) {
        const ScriptLine *line = &replay->script.lines.at[replay->next];
        buffer_printf(out, ": line %zu: %.100s", line->number, line->command.text.data);
    }
    buffer_add_char(out, '\n');
}

static Status replay_one(const Arguments *arguments, Store *store, const char *name)
{
    Replay replay = {.arguments = arguments, .store = store, .session = launch_session(arguments)};
    Status status = STATUS_BAD_INPUT;
    if (prepare(&replay, name))
        status = play(&replay, arguments->watch);
    else
        replay.next = replay.script.lines.count;
    if (status == STATUS_OK)
        status = require_module(&replay);
    if (status == STATUS_OK && arguments->watch)
        status = watch(&replay);
    if (status == STATUS_OK && arguments->output)
        status = launch_write_module(arguments, replay.session);
    if (status == STATUS_BAD_INPUT)
        launch_suggest_subcommand(name, "script", &replay.err);
    console_err(&replay.err);
    if (!arguments->watch)
        print_verdict(&replay.out, &replay, name, status);
    if (status == STATUS_OK && arguments->check && replay.session->unchecked_steps)
        status = STATUS_NOT_CHECKED;
    say(arguments, &replay.out);
    buffer_free(&replay.out);
    buffer_free(&replay.err);
    session_free(replay.session);
    script_free(&replay.script);
    return status;
}

/* Bad input outranks a failure, and that an answer that was not checked. */
static Status worse(Status a, Status b)
{
    static const int rank[] = {[STATUS_NOT_CHECKED] = 1, [STATUS_NO] = 2, [STATUS_BAD_INPUT] = 3};
    return rank[a] > rank[b] ? a : b;
}

static Status run_replay(const Arguments *arguments)
{
    if (arguments->count > 1 && (arguments->output || arguments->watch))
        return console_fail(STATUS_BAD_INPUT, "-o and --watch take one script or session");
    if (arguments->output && file_is_same(arguments->output, arguments->operands[0]))
        return console_fail(STATUS_BAD_INPUT, "%s is the script; give -o another name",
                            arguments->output);
    if (arguments->watch && !console_is_terminal())
        return console_fail(STATUS_BAD_INPUT, "--watch needs a terminal");
    Store *store = store_open(arguments->database);
    Status worst = STATUS_OK;
    size_t failed = 0, unchecked = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        const Status status = replay_one(arguments, store, arguments->operands[i]);
        unchecked += status == STATUS_NOT_CHECKED;
        failed += status != STATUS_OK && status != STATUS_NOT_CHECKED;
        worst = worse(worst, status);
    }
    store_close(store);
    Buffer total = {0};
    buffer_printf(&total, "%zu passed, %zu failed", arguments->count - failed - unchecked, failed);
    buffer_printf(&total, unchecked ? ", %zu not checked\n" : "\n", unchecked);
    if (arguments->count > 1)
        say(arguments, &total);
    buffer_free(&total);
    return worst;
}

const Subcommand replay_subcommand = {
    .name = "replay",
    .usage = "SCRIPT|SESSION... [-o OUT]",
    .help = "make recorded steps again, and fail at the first that differs",
    .least = 1,
    .most = SIZE_MAX,
    .options = OPTIONS_REWRITE | OPTIONS_SPLIT | OPTIONS_CHECK | OPTIONS_DATABASE | OPTIONS_EXEC |
               OPTIONS_OUTPUT | OPTIONS_REPLAY,
    .run = run_replay,
};
