/* `permscope sessions`: lists, shows, exports, renames and removes stored sessions. */
#include "core/base/suggest.h"
#include "core/session/export/export.h"
#include "core/session/report.h"
#include "core/session/script/words.h"
#include "core/session/settings.h"
#include "store/load.h"
#include "tui/cli/launch.h"
#include "tui/console.h"

typedef struct Request {
    const Arguments *arguments;
    Store *store;
    char **words; /* after the action */
    size_t count;
} Request;

static Status list(const Request *request)
{
    Arena arena = {0};
    size_t count = 0;
    const SessionSummary *sessions = store_sessions(request->store, &arena, &count);
    Buffer out = {0};
    buffer_printf(&out, "%4s  %-16s  %-16s  %5s  %-12s  %s\n", "id", "name", "updated", "steps",
                  "transposes", "file");
    for (const SessionSummary *each = sessions; each < sessions + count; each++) {
        buffer_printf(&out, "%4lld  %-16s  %-16s  %5lld  %4lld -> %-4lld  ", (long long)each->id,
                      *each->name ? each->name : "-", each->updated, (long long)each->steps,
                      (long long)each->first_transposes, (long long)each->transposes);
        const Span path = span_of(each->path);
        (text_is_plain(path) ? buffer_add : word_print)(&out, path);
        buffer_add_char(&out, '\n');
    }
    arena_free(&arena);
    const char *problem = store_problem(request->store);
    const Status status =
        problem ? console_fail(STATUS_BAD_INPUT, "%s: %s", store_path(request->store), problem)
                : launch_write(request->arguments, buffer_span(&out));
    buffer_truncate(&out, 0);
    if (!problem && !count)
        buffer_printf(&out, "no session in %s; the screen and batch --session NAME keep them\n",
                      store_path(request->store));
    console_err(&out);
    buffer_free(&out);
    return status;
}

/* 0, with the error written, if there is none. Without that word it is the latest. */
static int64_t find(const Request *request, size_t word)
{
    Buffer error = {0};
    const char *name = word < request->count ? request->words[word] : NULL;
    const int64_t id = store_find_session(request->store, name, &error);
    if (!id)
        console_fail_with(STATUS_BAD_INPUT, &error);
    return id;
}

typedef Status SessionUser(const Request *request, int64_t id, Session *session, Buffer *text);

static Status with_session(const Request *request, SessionUser *use)
{
    const int64_t id = find(request, 0);
    Session *session = launch_session(request->arguments);
    Buffer text = {0};
    const bool loaded = id && load_session(request->store, id, session, NULL, &text);
    console_err(&text);
    const Status status = loaded ? use(request, id, session, &text) : STATUS_BAD_INPUT;
    buffer_free(&text);
    session_free(session);
    return status;
}

static Status write_summary(const Request *request, int64_t id, Session *session, Buffer *text)
{
    buffer_printf(text, "session %lld\n\nsettings:\n", (long long)id);
    settings_print(text, session);
    buffer_add_text(text, "\nhistory:\n");
    report_history(text, &session->history);
    buffer_add_text(text, "\ncommands:\n");
    store_print_commands(request->store, id, text);
    return launch_export(request->arguments, session, buffer_span(text));
}

static Status write_export(const Request *request, int64_t id, Session *session, Buffer *text)
{
    (void)id;
    const Arguments *arguments = request->arguments;
    Step *last = arguments->to ? history_find(&session->history, span_of(arguments->to), text) : 0;
    if (arguments->to && !last)
        return console_fail_with(STATUS_BAD_INPUT, text);
    if (last)
        session_goto(session, last);
    if (arguments->markdown)
        export_markdown(text, session);
    else
        export_script(text, session, last);
    return launch_export(arguments, session, buffer_span(text));
}

static Status show(const Request *request)
{
    return with_session(request, write_summary);
}

static Status export(const Request *request)
{
    return with_session(request, write_export);
}

static Status rename_one(const Request *request)
{
    const int64_t id = find(request, 0);
    Buffer error = {0};
    if (id && !store_rename_session(request->store, id, request->words[1], &error))
        return console_fail_with(STATUS_BAD_INPUT, &error);
    return id ? STATUS_OK : STATUS_BAD_INPUT;
}

/* One mistyped name removes nothing. */
static Status remove_all(const Request *request)
{
    int64_t *ids = memory_zeroed(request->count, sizeof *ids);
    Status status = STATUS_OK;
    for (size_t i = 0; i < request->count; i++) {
        ids[i] = find(request, i);
        status = ids[i] ? status : STATUS_BAD_INPUT;
    }
    Buffer error = {0};
    for (size_t i = 0; i < request->count && status == STATUS_OK; i++)
        if (!store_remove_session(request->store, ids[i], &error))
            status = console_fail_with(STATUS_BAD_INPUT, &error);
    free(ids);
    return status;
}

typedef struct Action {
    const char *name, *usage;
    size_t least, most;
    Status (*run)(const Request *request);
} Action;

static const Action actions[] = {
    {"list", "", 0, 0, list},
    {"show", "[SESSION]", 0, 1, show},
    {"export", "[SESSION] [--to STEP] [--markdown] [-o OUT]", 0, 1, export},
    {"rename", "SESSION NAME", 2, 2, rename_one},
    {"rm", "SESSION...", 1, SIZE_MAX, remove_all},
};

static Status run_action(const Action *action, const Arguments *arguments)
{
    Request request = {.arguments = arguments,
                       .words = arguments->operands + 1,
                       .count = arguments->count ? arguments->count - 1 : 0};
    const bool has_stray_option = action->run != export && (arguments->to || arguments->markdown);
    if (has_stray_option || request.count < action->least || request.count > action->most)
        return console_fail(STATUS_BAD_INPUT, "usage: permscope sessions %s %s", action->name,
                            action->usage);
    request.store = store_open(arguments->database);
    const Status status = action->run(&request);
    store_close(request.store);
    return status;
}

static Status run_sessions(const Arguments *arguments)
{
    Suggestions nearest = {.typed = span_of(arguments->count ? arguments->operands[0] : "list")};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (span_is(nearest.typed, actions[i].name))
            return run_action(&actions[i], arguments);
        suggestions_offer(&nearest, span_of(actions[i].name));
    }
    Buffer error = {0};
    buffer_printf(&error, "sessions takes list, show, export, rename or rm, not %s",
                  nearest.typed.data);
    suggestions_add(&nearest, &error);
    return console_fail_with(STATUS_BAD_INPUT, &error);
}

const Subcommand sessions_subcommand = {
    .name = "sessions",
    .usage = "[list | show [SESSION] | export [SESSION] | rename SESSION NAME | rm SESSION...]",
    .help = "manage stored sessions; SESSION is a number or a name",
    .most = SIZE_MAX,
    .options = OPTIONS_REWRITE | OPTIONS_DATABASE | OPTIONS_OUTPUT | OPTIONS_TO | OPTIONS_MARKDOWN,
    .run = run_sessions,
};
