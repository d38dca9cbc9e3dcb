#include "tui/cli/launch.h"

#include <stdio.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/session/report.h"
#include "core/session/rule_files.h"
#include "core/session/safe_write.h"
#include "core/text/printer.h"
#include "core/view/graph/draw.h"
#include "store/attempts.h"
#include "tui/console.h"
#include "tui/share.h"

Session *launch_session(const Arguments *arguments)
{
    Session *session = session_create();
    const Context *context = arguments->rewrite.context;
    /* They have been loaded once, so they have no errors. */
    for (size_t i = 0; i < context->files.count; i++)
        session_load_rules(session, context->files.at[i].name, context->files.at[i].text, NULL);
    options_adopt(&session->options, &arguments->rewrite);
    session->split = arguments->split;
    session->check_steps = arguments->check;
    session->allow_exec = arguments->allow_exec;
    session->allow_write = arguments->allow_write;
    session->database = store_locate(arguments->database);
    return session;
}

static bool writes_file(const Arguments *arguments)
{
    return arguments->output && !file_is_standard_output(arguments->output);
}

bool launch_may_write(const Arguments *arguments, Buffer *error)
{
    if (!writes_file(arguments))
        return true;
    char *database = store_locate(arguments->database);
    const bool allowed = (!database || write_spares_database(arguments->output, database, error)) &&
                         write_spares_rules(arguments->output, arguments->rewrite.context, error);
    free(database);
    return allowed;
}

Status launch_write(const Arguments *arguments, Span text)
{
    Buffer error = {0};
    return launch_may_write(arguments, &error) ? console_write_file(arguments->output, text)
                                               : console_fail_with(STATUS_BAD_INPUT, &error);
}

static Status write_for(const Arguments *arguments, Session *session, Span text, bool is_module)
{
    if (!writes_file(arguments))
        return console_write_file(NULL, text);
    Buffer error = {0};
    const WriteRequest request = {arguments->output, text, is_module, NULL};
    return session_write_file(session, &request, &error)
               ? STATUS_OK
               : console_fail_with(STATUS_BAD_INPUT, &error);
}

Status launch_export(const Arguments *arguments, Session *session, Span text)
{
    return write_for(arguments, session, text, false);
}

Status launch_write_module(const Arguments *arguments, Session *session)
{
    Buffer text = {0};
    print_module(&text, session_module(session));
    const Status status = write_for(arguments, session, buffer_span(&text), true);
    buffer_free(&text);
    return status;
}

bool launch_check_name(const Arguments *arguments)
{
    Buffer error = {0};
    if (!arguments->session || store_check_session_name(arguments->session, &error))
        return true;
    console_fail_with(STATUS_BAD_INPUT, &error);
    return false;
}

void launch_suggest_subcommand(const char *path, const char *tried, Buffer *messages)
{
    static const struct {
        const char *ending, *kind, *command;
    } kinds[] = {{".mlir", "module", "permscope FILE"},
                 {".script", "script", "permscope replay FILE"},
                 {".lesson", "lesson", "permscope learn FILE"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_ends_with(span_of(path), kinds[i].ending) && strcmp(kinds[i].kind, tried) != 0 &&
            access(path, R_OK) == 0)
            buffer_printf(messages, "note: %s was read as a %s; `%s` takes a %s\n", path, tried,
                          kinds[i].command, kinds[i].kind);
}

void launch_say_farewell(Log *log)
{
    Buffer line = {0};
    const bool saved = log_catch_up(log);
    log_status(log, &line);
    buffer_add_text(&line, saved ? "; `permscope resume` goes on with it\n" : "\n");
    console_err(&line);
    buffer_free(&line);
}

static Status launch_logged(const ScreenSetup *setup)
{
    const Status status = screen_run(setup);
    launch_say_farewell(setup->log);
    log_close(setup->log);
    return status;
}

Status launch_screen(const Arguments *arguments, Session *session, const char *messages)
{
    if (!launch_check_name(arguments))
        return STATUS_BAD_INPUT;
    Store *store = store_open(arguments->database);
    const Status status =
        launch_logged(&(ScreenSetup){.session = session,
                                     .store = store,
                                     .log = log_start(store, session, arguments->session),
                                     .messages = messages});
    store_close(store);
    return status;
}

static Status print_state(const Session *session, Buffer *messages)
{
    console_err(messages);
    Buffer out = {0};
    Canvas canvas = {0};
    report_state(&out, session->history.current);
    graph_draw_module(&canvas, session_module(session), &session->options);
    canvas_print(&out, &canvas, charset_of_locale());
    canvas_free(&canvas);
    buffer_add_text(&out, "\nrewrites:\n");
    if (!report_matches(&out, session_module(session)->root, &session->options))
        buffer_add_text(&out, "none\n");
    return console_finish(&out, STATUS_OK);
}

void launch_take_keyboard(const char *path)
{
    FILE *keys = strcmp(path, "-") == 0 && isatty(STDOUT_FILENO) ? fopen("/dev/tty", "r") : NULL;
    if (keys) {
        dup2(fileno(keys), STDIN_FILENO);
        fclose(keys);
    }
}

Status launch_file(const Arguments *arguments, const char *path)
{
    Session *session = launch_session(arguments);
    Buffer messages = {0};
    Status status = STATUS_BAD_INPUT;
    if (session_open_file(session, path, &messages)) {
        launch_take_keyboard(path);
        status = console_is_terminal() ? launch_screen(arguments, session, buffer_text(&messages))
                                       : print_state(session, &messages);
    } else {
        launch_suggest_subcommand(path, "module", &messages);
        console_err(&messages);
    }
    buffer_free(&messages);
    session_free(session);
    return status;
}

/* A session that was a lesson goes on as one, if the lesson's file is still there. */
static Status resume_logged(ScreenSetup setup, int64_t id, Buffer *messages)
{
    Arena arena = {0};
    StoredAttempt stored = {0};
    LessonAttempt attempt = {0};
    Lesson *lesson = store_attempt_of_session(setup.store, id, &arena, &stored)
                         ? lesson_read(stored.path, messages)
                         : NULL;
    if (lesson)
        attempt_resume(&attempt, lesson, setup.session, stored.commands, stored.passed);
    else if (stored.path)
        buffer_add_text(messages, "The session goes on without its lesson.\n");
    setup.attempt = lesson ? &attempt : NULL;
    setup.attempt_id = stored.id;
    setup.messages = buffer_text(messages);
    const Status status = launch_logged(&setup);
    attempt_free(&attempt);
    if (lesson)
        lesson_free(lesson);
    arena_free(&arena);
    return status;
}

Status launch_stored(const Arguments *arguments, Store *store, int64_t id)
{
    Session *session = launch_session(arguments);
    Buffer messages = {0};
    Status status = STATUS_BAD_INPUT;
    Log *log = log_resume(store, session, id, &messages);
    if (log)
        command_restore_settings(session, buffer_span(&arguments->choices));
    if (!log) {
        console_err(&messages);
    } else if (console_is_terminal()) {
        status = resume_logged((ScreenSetup){.session = session, .store = store, .log = log}, id,
                               &messages);
    } else {
        status = print_state(session, &messages);
        log_close(log);
    }
    buffer_free(&messages);
    session_free(session);
    return status;
}

static Status print_lesson(const LessonAttempt *attempt, Buffer *messages)
{
    const Lesson *lesson = attempt->lesson;
    Buffer out = {0};
    buffer_printf(&out, "%s\n\n%s\n\n", lesson->title, lesson->explanation);
    for (size_t i = 0; i < lesson->questions.count; i++)
        buffer_printf(&out, "Question %zu: %s\n\n", i + 1, lesson->questions.at[i].text);
    buffer_printf(&out, "Task: %s\n\n%.*s\n", lesson->task, SPAN_ARG(lesson->module));
    console_finish(&out, STATUS_OK);
    return lesson->questions.count ? STATUS_OK : print_state(attempt->session, messages);
}

Status launch_lesson(const Arguments *arguments, Store *store, const Lesson *lesson)
{
    Buffer messages = {0};
    Session *session = launch_session(arguments);
    LessonAttempt attempt;
    Status status = attempt_start(&attempt, lesson, session, &messages);
    command_restore_settings(session, buffer_span(&arguments->choices));
    if (status != STATUS_OK)
        console_err(&messages);
    else if (!console_is_terminal())
        status = print_lesson(&attempt, &messages);
    else
        status = launch_logged(&(ScreenSetup){.session = session,
                                              .store = store,
                                              .log = log_start(store, session, NULL),
                                              .messages = buffer_text(&messages),
                                              .attempt = &attempt});
    attempt_free(&attempt);
    session_free(session);
    buffer_free(&messages);
    return status;
}

Status launch_picker(const Arguments *arguments, const Course *course)
{
    Store *store = store_open(arguments->database);
    Course bundled = {0};
    Buffer error = {0};
    if (!course)
        share_read_lessons(&bundled, &error);
    Status status = STATUS_OK;
    /* After a lesson the list comes back, with the next one to take. */
    for (bool again = true; again && status == STATUS_OK;) {
        const Pick pick = screen_pick(store, course ? course : &bundled, course != NULL);
        if (pick.kind == PICK_SESSION)
            status = launch_stored(arguments, store, pick.session);
        else if (pick.kind == PICK_FILE)
            status = launch_file(arguments, pick.path);
        else if (pick.kind == PICK_LESSON)
            status = launch_lesson(arguments, store, pick.lesson);
        again = pick.kind == PICK_LESSON;
        free(pick.path);
    }
    course_free(&bundled);
    buffer_free(&error);
    store_close(store);
    return status;
}
