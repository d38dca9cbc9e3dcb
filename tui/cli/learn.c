/* `permscope learn`: the lessons. */
#include <sys/stat.h>

#include "core/base/suggest.h"
#include "tui/cli/console.h"
#include "tui/cli/launch.h"
#include "tui/share.h"

static Status list_lessons(Store *store, const char *const *paths, size_t count)
{
    if (!count)
        return console_fail(STATUS_BAD_INPUT, "the lessons are not installed beside the program");
    Buffer out = {0};
    for (size_t i = 0; i < count; i++) {
        Lesson *lesson = lesson_read(paths[i], &out);
        if (!lesson)
            return console_finish(&out, STATUS_BAD_INPUT);
        buffer_printf(&out, "%-4s  %-22s  %s\n",
                      store_lesson_is_done(store, lesson->name) ? "done" : "", lesson->name,
                      lesson->title);
        lesson_free(lesson);
    }
    buffer_add_text(&out, "\n`permscope learn LESSON` takes a number, a name or a path.\n");
    return console_finish(&out, STATUS_OK);
}

/* "03-fold" answers to that, to "3" and to "fold". */
static bool answers_to(Span name, Span asked)
{
    Span rest = name;
    Span prefix = name;
    span_split(&rest, '-', &prefix);
    int64_t number = 0;
    int64_t asked_number = 0;
    return span_equal(name, asked) || span_equal(rest, asked) ||
           (span_to_int(prefix, &number) && span_to_int(asked, &asked_number) &&
            number == asked_number);
}

static const char *find_lesson(const char *asked, const char *const *paths, size_t count)
{
    struct stat status;
    if (stat(asked, &status) == 0 && !S_ISDIR(status.st_mode))
        return asked;
    Suggestions nearest = {.typed = span_of(asked)};
    for (size_t i = 0; i < count; i++) {
        if (answers_to(lesson_name_of(paths[i]), nearest.typed))
            return paths[i];
        suggestions_offer(&nearest, lesson_name_of(paths[i]));
    }
    Buffer error = {0};
    buffer_printf(&error, "no lesson %s", asked);
    suggestions_add(&nearest, &error);
    buffer_add_text(&error,
                    nearest.count ? "" : ", and no such file; `permscope learn` lists them");
    console_fail_with(STATUS_BAD_INPUT, &error);
    return NULL;
}

static Status check_lesson(const Arguments *arguments, const char *path)
{
    Buffer text = {0};
    Lesson *lesson = lesson_read(path, &text);
    if (!lesson)
        return console_finish(&text, STATUS_BAD_INPUT);
    Session *session = launch_session(arguments);
    const Status status = lesson_try_solution(lesson, session, &text);
    if (status == STATUS_OK)
        buffer_printf(&text, "%s: the goal fails at the start and holds after the solution\n",
                      lesson->name);
    session_free(session);
    lesson_free(lesson);
    return console_finish(&text, status);
}

static Status run_learn(const Arguments *arguments)
{
    if (arguments->check && !arguments->count)
        return console_fail(STATUS_BAD_INPUT, "usage: permscope learn --check LESSON");
    if (!arguments->count && console_is_terminal())
        return launch_picker(arguments, true);
    Arena arena = {0};
    size_t count = 0;
    const char **paths = share_find(SHARED_LESSONS, &arena, &count);
    Store *store = store_open(arguments->database);
    const char *path = arguments->count ? find_lesson(arguments->operands[0], paths, count) : NULL;
    Status status = STATUS_BAD_INPUT;
    if (!arguments->count)
        status = list_lessons(store, paths, count);
    else if (path && arguments->check)
        status = check_lesson(arguments, path);
    else if (path)
        status = launch_lesson(arguments, store, path);
    store_close(store);
    arena_free(&arena);
    return status;
}

const Subcommand learn_subcommand = {
    .name = "learn",
    .usage = "[LESSON]",
    .help = "take a lesson on the screen; with --check, try its solution against its goal",
    .most = 1,
    .options = OPTIONS_REWRITE | OPTIONS_DATABASE | OPTIONS_EXEC | OPTIONS_CHECK,
    .run = run_learn,
};
