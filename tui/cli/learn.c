/* `permscope learn`: the bundled lessons, one lesson file, or a teacher's folder. */
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/suggest.h"
#include "core/session/lesson/hand_in.h"
#include "store/attempts.h"
#include "tui/cli/launch.h"
#include "tui/console.h"
#include "tui/share.h"

static Status list_lessons(Store *store, const Course *course)
{
    Buffer out = {0};
    for (size_t i = 0; i < course->lessons.count; i++) {
        const Lesson *lesson = course->lessons.at[i];
        buffer_printf(&out, "%-4s  %-22s  %s\n", store_lesson_is_done(store, lesson) ? "done" : "",
                      lesson->name, lesson->title);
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

/* Leaves only that lesson in the course. */
static bool choose_lesson(Course *course, const char *asked, Buffer *error)
{
    Suggestions nearest = {.typed = span_of(asked)};
    for (size_t i = 0; i < course->lessons.count; i++) {
        Lesson *lesson = course->lessons.at[i];
        if (answers_to(span_of(lesson->name), nearest.typed)) {
            course->lessons.at[i] = VEC_LAST(course->lessons);
            course->lessons.count--;
            course_free(course);
            VEC_PUSH(course->lessons, lesson);
            return true;
        }
        suggestions_offer(&nearest, span_of(lesson->name));
    }
    buffer_printf(error, "permscope: error: no lesson %s", asked);
    suggestions_add(&nearest, error);
    buffer_add_text(error,
                    nearest.count ? "\n" : ", and no such file; `permscope learn` lists them\n");
    return false;
}

static bool read_one(Course *course, const char *path, Buffer *error)
{
    Lesson *lesson = lesson_read(path, error);
    if (lesson)
        VEC_PUSH(course->lessons, lesson);
    else
        launch_suggest_subcommand(path, "lesson", error);
    return lesson != NULL;
}

/* A folder that happens to bear a bundled lesson's name, and is no course, does not hide it. */
static bool find_course(Course *course, const char *asked, bool *is_whole, Buffer *error)
{
    struct stat status;
    const bool exists = asked && stat(asked, &status) == 0;
    *is_whole = !asked || (exists && S_ISDIR(status.st_mode));
    if (exists && !*is_whole)
        return read_one(course, asked, error);
    if (exists && course_read(course, asked, error))
        return true;
    if (course->lessons.count)
        return false;
    Buffer bundled = {0};
    const bool found =
        share_read_lessons(course, &bundled) && (!asked || choose_lesson(course, asked, &bundled));
    buffer_add(error, exists ? SPAN("") : buffer_span(&bundled));
    buffer_free(&bundled);
    *is_whole = !asked;
    return found;
}

static Status check_lessons(const Arguments *arguments, const Course *course)
{
    Status worst = STATUS_OK;
    for (size_t i = 0; i < course->lessons.count; i++) {
        Buffer text = {0};
        Session *session = launch_session(arguments);
        /* Here --check is about the solution, which may pass through a wrong step on purpose. */
        session->check_steps = false;
        const Status status = lesson_try_solution(course->lessons.at[i], session, &text);
        if (status == STATUS_OK)
            buffer_printf(&text, "%s: the goal fails at the start and holds after the solution\n",
                          course->lessons.at[i]->name);
        session_free(session);
        console_finish(&text, status);
        worst = status > worst ? status : worst;
    }
    return worst;
}

static Status hand_in(const Arguments *arguments, Store *store, const Course *course)
{
    const struct passwd *user = getpwuid(getuid());
    const char *learner = user ? user->pw_name : "";
    Buffer text = {0};
    Arena arena = {0};
    size_t passed = 0;
    hand_in_print_start(&text, arguments->learner ? arguments->learner : learner);
    for (size_t i = 0; i < course->lessons.count && !store_problem(store); i++) {
        size_t count = 0;
        const StoredAttempt *attempts =
            store_attempts(store, course->lessons.at[i], &arena, &count);
        bool done = false;
        for (size_t k = 0; k < count && !done; k++) {
            done = attempts[k].passed;
            hand_in_print_attempt(&text, course->lessons.at[i], attempts[k].commands, done);
        }
        passed += done;
    }
    hand_in_print_end(&text);
    Arguments to_file = *arguments;
    to_file.output = arguments->hand_in;
    const Status status =
        store_problem(store)
            ? console_fail(STATUS_BAD_INPUT, "cannot read your progress: %s", store_problem(store))
            : launch_write(&to_file, buffer_span(&text));
    buffer_truncate(&text, 0);
    if (status == STATUS_OK)
        buffer_printf(&text, "%s: %zu of %zu lessons passed\n", arguments->hand_in, passed,
                      course->lessons.count);
    console_err(&text);
    buffer_free(&text);
    arena_free(&arena);
    return status;
}

static Status run_learn(const Arguments *arguments)
{
    if (arguments->check && !arguments->count)
        return console_fail(STATUS_BAD_INPUT, "usage: permscope learn --check LESSON|FOLDER");
    Course course = {0};
    Buffer error = {0};
    bool is_whole = false;
    const bool found =
        find_course(&course, arguments->count ? arguments->operands[0] : NULL, &is_whole, &error);
    Store *store = store_open(arguments->database);
    Status status = STATUS_BAD_INPUT;
    if (!found)
        console_err(&error);
    else if (arguments->check)
        status = check_lessons(arguments, &course);
    else if (arguments->hand_in)
        status = hand_in(arguments, store, &course);
    else if (!is_whole)
        status = launch_lesson(arguments, store, course.lessons.at[0]);
    else if (console_is_terminal())
        status = launch_picker(arguments, &course);
    else
        status = list_lessons(store, &course);
    store_close(store);
    course_free(&course);
    buffer_free(&error);
    return status;
}

const Subcommand learn_subcommand = {
    .name = "learn",
    .usage = "[LESSON|FOLDER]",
    .help = "take a lesson or a course; with --check, try the solutions against the goals",
    .most = 1,
    .options = OPTIONS_REWRITE | OPTIONS_DATABASE | OPTIONS_EXEC | OPTIONS_CHECK | OPTIONS_HAND_IN,
    .run = run_learn,
};
