/* `permscope replay`: runs scripts and stored sessions, with a verdict for each. */
#include <errno.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/session/export/export.h"
#include "core/session/replay/player.h"
#include "core/session/report.h"
#include "core/session/report_json.h"
#include "core/session/script/words.h"
#include "store/load.h"
#include "tui/cli/launch.h"
#include "tui/console.h"

typedef struct Replay {
    const Arguments *arguments;
    Store *store;
    Script script;
    Session *session;
    Retarget retarget;
    Player player;
    const ScriptLine *failed;
    Buffer out, err;
    Buffer messages; /* under --json, what would have gone to standard error */
} Replay;

static void report(Replay *replay)
{
    if (replay->arguments->json)
        buffer_add(&replay->messages, buffer_span(&replay->err));
    else
        console_err(&replay->err);
    buffer_truncate(&replay->err, 0);
}

static bool read_stored(Replay *replay, const char *name)
{
    Buffer text = {0};
    const int64_t id = store_find_session(replay->store, name, &text);
    if (!id)
        buffer_printf(&replay->err, "error: no script file %s, and %s\n", name, buffer_text(&text));
    Session *stored = session_create();
    bool read = id && load_session(replay->store, id, stored, NULL, &replay->err);
    if (read) {
        report(replay);
        export_script(&text, stored, NULL);
        read = script_parse(&replay->script, "<session>", buffer_span(&text), 1, &replay->err);
    }
    session_free(stored);
    buffer_free(&text);
    return read;
}

/* With --rules, one tries an edited file against a recording of the old one. */
static bool is_overridden(const Replay *replay, const ScriptLine *line)
{
    Span rest;
    Buffer name = {0};
    bool overridden = false;
    if (script_line_is(line, "rules", &rest) && word_take(&rest, &name) == WORD_TAKEN) {
        const Context *given = replay->arguments->rewrite.context;
        for (size_t i = 0; i < given->files.count; i++)
            overridden |=
                strcmp(basename(given->files.at[i].name), basename(buffer_text(&name))) == 0;
    }
    buffer_free(&name);
    return overridden;
}

static void drop_overridden_rules(Replay *replay)
{
    Script *script = &replay->script;
    size_t kept = 0;
    for (size_t i = 0; i < script->lines.count; i++)
        if (!is_overridden(replay, &script->lines.at[i]))
            script->lines.at[kept++] = script->lines.at[i];
    script->lines.count = kept;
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
    drop_overridden_rules(replay);
    const char *input = replay->arguments->input;
    replay->player = (Player){&replay->script, replay->session, .input = input};
    if (!input)
        return true;
    replay->retarget = (Retarget){launch_session(replay->arguments), .actual = replay->session};
    replay->player.retarget = &replay->retarget;
    return script_loads_module(&replay->script) ||
           session_open_file(replay->session, input, &replay->err);
}

/* Standard output may be taken by the module. */
static void say(const Arguments *arguments, Buffer *text)
{
    const bool out_is_taken = arguments->output && file_is_standard_output(arguments->output);
    (out_is_taken ? console_err : console_out)(text);
}

static Status play_line(Replay *replay, const ScriptLine *given)
{
    ScriptLine line;
    Buffer cause = {0};
    Status status = STATUS_NO;
    if (player_next(&replay->player, &line, &cause))
        status = script_run_line(replay->session, &line,
                                 &(Output){.out = &replay->out, .err = &replay->err});
    else
        script_error(&replay->err, given->command.script, given->number, buffer_text(&cause));
    buffer_free(&cause);
    if (status == STATUS_OK)
        player_advance(&replay->player);
    else
        replay->failed = given;
    return status;
}

/* Reports are kept only from a command that fails or leaves a step unchecked. */
static Status play(Replay *replay, bool until_open)
{
    Session *session = replay->session;
    size_t first_untouched = 0;
    for (size_t i = 0; i < replay->script.lines.count && !session->quit; i++) {
        if (until_open && session_is_open(session))
            break;
        buffer_truncate(&replay->err, 0);
        const size_t unchecked = session->unchecked_steps;
        const Status status = play_line(replay, &replay->script.lines.at[i]);
        if (!replay->arguments->json)
            say(replay->arguments, &replay->out);
        if (status != STATUS_OK)
            return status;
        /* Any other command may keep a pointer into the module that it ran on. */
        if (script_line_is(&replay->script.lines.at[i], "tool-step|note|mark", &(Span){0}))
            history_unload_behind(&session->history, first_untouched);
        else
            first_untouched = session->history.steps.count;
        if (session->unchecked_steps > unchecked)
            report(replay);
    }
    buffer_truncate(&replay->err, 0);
    return STATUS_OK;
}

static Status require_module(Replay *replay)
{
    const Session *session = replay->session;
    const char *input = replay->arguments->input;
    if (!session_is_open(session))
        buffer_add_text(&replay->err, "error: the script loads no module; give one with --input\n");
    /* What a compiler that has crashed leaves behind would meet most expectations. */
    else if (input && !span_trim(session->history.steps.at[0]->module->source).length)
        buffer_printf(&replay->err, "error: the input %s is empty\n", input);
    else
        return STATUS_OK;
    return STATUS_BAD_INPUT;
}

static Status watch(Replay *replay)
{
    return screen_run(&(ScreenSetup){.session = replay->session,
                                     .store = replay->store,
                                     .messages = "",
                                     .watch = &replay->player,
                                     .watch_from = player_place(&replay->player)});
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
        if (replay->retarget.renamed)
            buffer_printf(out, "; %zu found under other names", replay->retarget.renamed);
    } else if (replay->failed) {
        const ScriptLine *line = replay->failed;
        buffer_printf(out, ": line %zu: %.100s", line->number, line->command.text.data);
    }
    buffer_add_char(out, '\n');
}

static json_t *verdict_json(const Replay *replay, const char *name, Status status)
{
    const Session *session = replay->session;
    const ScriptLine *line = replay->failed;
    json_t *failure = line ? json_pack("{s:I, s:o}", "line", (json_int_t)line->number, "command",
                                       json_text(line->command.text))
                           : json_null();
    const size_t steps = session_is_open(session) ? session->history.steps.count - 1 : 0;
    return json_pack("{s:o, s:i, s:I, s:I, s:I, s:o, s:o, s:o, s:o}", "script",
                     json_text(span_of(name)), "status", (int)status, "steps", (json_int_t)steps,
                     "not_checked", (json_int_t)session->unchecked_steps, "renamed",
                     (json_int_t)replay->retarget.renamed, "state",
                     report_json_state(session->history.current), "failure", failure, "output",
                     json_text(buffer_span(&replay->out)), "messages",
                     json_text(buffer_span(&replay->messages)));
}

static void replay_free(Replay *replay)
{
    if (replay->retarget.recorded)
        retarget_free(&replay->retarget);
    player_free(&replay->player);
    buffer_free(&replay->out);
    buffer_free(&replay->err);
    buffer_free(&replay->messages);
    session_free(replay->session);
    script_free(&replay->script);
}

static Status replay_one(const Arguments *arguments, Store *store, const char *name)
{
    Replay replay = {.arguments = arguments, .store = store, .session = launch_session(arguments)};
    Status status = STATUS_BAD_INPUT;
    if (prepare(&replay, name))
        status = play(&replay, arguments->watch);
    if (status == STATUS_OK)
        status = require_module(&replay);
    if (status == STATUS_OK && arguments->watch)
        status = watch(&replay);
    if (status == STATUS_OK && arguments->output)
        status = launch_write_module(arguments, replay.session);
    if (status == STATUS_BAD_INPUT)
        launch_suggest_subcommand(name, "script", &replay.err);
    report(&replay);
    if (!arguments->watch && !arguments->json)
        print_verdict(&replay.out, &replay, name, status);
    if (status == STATUS_OK && arguments->check && replay.session->unchecked_steps)
        status = STATUS_NOT_CHECKED;
    if (arguments->json) {
        json_t *verdict = verdict_json(&replay, name, status);
        buffer_truncate(&replay.out, 0);
        json_print_line(&replay.out, verdict);
    }
    say(arguments, &replay.out);
    replay_free(&replay);
    return status;
}

/* Bad input outranks a failure, and that an answer that was not checked. */
static Status worse(Status a, Status b)
{
    static const int rank[] = {[STATUS_NOT_CHECKED] = 1, [STATUS_NO] = 2, [STATUS_BAD_INPUT] = 3};
    return rank[a] > rank[b] ? a : b;
}

static bool is_read_once(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

static Status run_replay(const Arguments *arguments)
{
    if (arguments->count > 1 && arguments->input && is_read_once(arguments->input))
        return console_fail(STATUS_BAD_INPUT, "an --input that comes down a pipe serves one "
                                              "script only; save it in a file");
    if (arguments->count > 1 && (arguments->output || arguments->watch))
        return console_fail(STATUS_BAD_INPUT, "-o and --watch take one script or session");
    if (arguments->output && file_is_same(arguments->output, arguments->operands[0]))
        return console_fail(STATUS_BAD_INPUT, "%s is the script; give -o another name",
                            arguments->output);
    if (arguments->watch && arguments->json)
        return console_fail(STATUS_BAD_INPUT, "--watch shows the screen, so it has no --json");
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
    if (arguments->count > 1 && !arguments->json)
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
               OPTIONS_OUTPUT | OPTIONS_REPLAY | OPTIONS_JSON,
    .run = run_replay,
};
