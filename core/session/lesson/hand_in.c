/* It is spelt as a script, with four lines of its own: `hand-in 1`, `learner NAME`, and around
 * each attempt's commands `attempt LESSON` and, if it succeeded, `passed`. */
#include "core/session/lesson/hand_in.h"

#include <sys/stat.h>
#include <time.h>

#include "core/base/file.h"
#include "core/session/lesson/attempt.h"
#include "core/session/script/words.h"

#define FIRST_LINE "hand-in 1"

static void print_line(Buffer *out, const char *keyword, const char *word)
{
    buffer_printf(out, "%s ", keyword);
    word_print(out, span_of(word));
    buffer_add_char(out, '\n');
}

void hand_in_print_start(Buffer *out, const char *learner)
{
    buffer_add_text(out, FIRST_LINE "\nbegin\n");
    print_line(out, "learner", learner);
}

void hand_in_print_attempt(Buffer *out, const Lesson *lesson, Span commands, bool passed)
{
    print_line(out, "\nattempt", lesson->name);
    buffer_add(out, commands);
    buffer_add_text(out, passed ? "passed\n" : "");
}

void hand_in_print_end(Buffer *out)
{
    buffer_add_text(out, "end\n");
}

/* If the line starts with the keyword, `word` (may be NULL) becomes the word after it. */
static bool read_line(const ScriptLine *line, const char *keyword, Buffer *word)
{
    Span rest = line->command.text;
    Buffer first = {0};
    const bool fits =
        word_take(&rest, &first) == WORD_TAKEN && span_is(buffer_span(&first), keyword);
    buffer_free(&first);
    if (fits && word) {
        buffer_truncate(word, 0);
        word_take(&rest, word);
    }
    return fits;
}

/* Text under a command could stand for any module, and so reach any goal. */
static bool can_be_replayed(const CommandLine *line)
{
    Span rest;
    const Command *command = command_find(line->text, &rest);
    if (!command || command->traits & COMMAND_STARTS_PROGRAM)
        return false;
    if (span_is_any(span_of(command->name), "rules|note"))
        return true;
    return !line->attachment.data && command->topic != TOPIC_FILES;
}

static bool is_before_deadline(void *deadline, __attribute__((unused)) const char *activity,
                               __attribute__((unused)) int64_t done,
                               __attribute__((unused)) int64_t total)
{
    return time(NULL) <= *(const time_t *)deadline;
}

static void replay(LessonAttempt *attempt, const ScriptLine *line, const ScriptLine *end,
                   Buffer *remark)
{
    Buffer said = {0};
    for (; line < end && !attempt->passed && !remark->length; line++) {
        if (read_line(line, "passed", NULL))
            continue;
        Span rest = line->command.text, name = {0};
        span_split(&rest, ' ', &name);
        if (can_be_replayed(&line->command))
            command_run(attempt->session, &line->command, &(Output){.out = &said, .err = &said});
        else
            buffer_printf(remark, "line %zu: `%.*s` does not count in a hand-in", line->number,
                          SPAN_ARG(name));
        if (!remark->length && !progress_continues(attempt->session->progress, "grading", 0, 0))
            buffer_printf(remark, "line %zu: stopped after %d seconds", line->number,
                          SECONDS_FOR_A_LESSON);
        buffer_truncate(&said, 0);
    }
    buffer_free(&said);
}

static void grade_attempt(Grade *grade, const Lesson *lesson, const ScriptLine *first,
                          const ScriptLine *end, const Progress *progress)
{
    Session *session = session_create();
    LessonAttempt attempt;
    buffer_truncate(&grade->remark, 0);
    if (attempt_start(&attempt, lesson, session, &grade->remark) == STATUS_OK) {
        buffer_truncate(&grade->remark, 0);
        session->progress = progress;
        session->sealed = true;
        replay(&attempt, first, end, &grade->remark);
    }
    if (!grade->remark.length)
        buffer_add(&grade->remark, buffer_span(&attempt.unmet));
    grade->passed = attempt.passed;
    grade->wrong_answers += attempt.wrong_answers;
    grade->hints = attempt.hints_shown > grade->hints ? attempt.hints_shown : grade->hints;
    attempt_free(&attempt);
    session_free(session);
}

/* Attempts after the one that passed are practice, and are not counted. */
static Grade grade_lesson(const Lesson *lesson, const Script *script)
{
    Grade grade = {0};
    time_t deadline = time(NULL) + SECONDS_FOR_A_LESSON;
    const Progress progress = {is_before_deadline, &deadline};
    const ScriptLine *const last = script->lines.at + script->lines.count;
    Buffer name = {0};
    for (const ScriptLine *line = script->lines.at; line < last && !grade.passed; line++) {
        if (!read_line(line, "attempt", &name) || !span_is(buffer_span(&name), lesson->name))
            continue;
        const ScriptLine *end = line + 1;
        for (; end < last && !read_line(end, "attempt", NULL); end++)
            grade.claimed |= read_line(end, "passed", NULL);
        grade.attempts++;
        if (progress_continues(&progress, "grading", 0, 0))
            grade_attempt(&grade, lesson, line + 1, end, &progress);
    }
    if (grade.passed)
        buffer_truncate(&grade.remark, 0);
    buffer_free(&name);
    return grade;
}

static void warn_of_other_lessons(const Course *course, const Script *script, Buffer *messages)
{
    Buffer name = {0};
    for (size_t i = 0; i < script->lines.count; i++) {
        const ScriptLine *line = &script->lines.at[i];
        bool known = !read_line(line, "attempt", &name);
        for (size_t k = 0; !known && k < course->lessons.count; k++)
            known = span_is(buffer_span(&name), course->lessons.at[k]->name);
        if (!known)
            buffer_printf(messages, "%s:%zu:1: warning: this course has no lesson %s\n",
                          line->command.script, line->number, buffer_text(&name));
    }
    buffer_free(&name);
}

static bool read_hand_in(Script *script, const char *path, Buffer *messages)
{
    struct stat status;
    if (stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || status.st_size > MAX_HAND_IN_BYTES))
        return script_error(messages, path, 1, "a hand-in is a plain file of at most 1 MiB");
    if (!script_read(script, path, messages))
        return false;
    if (script->lines.count && span_is(script->lines.at[0].command.text, FIRST_LINE))
        return true;
    return script_error(messages, path, 1,
                        "this does not start with `" FIRST_LINE "`; `permscope learn FOLDER "
                        "--hand-in FILE` writes a hand-in");
}

bool hand_in_grade(Grades *grades, const Course *course, const char *path, Buffer *messages)
{
    *grades = (Grades){0};
    Script script = {0};
    const bool read = read_hand_in(&script, path, messages);
    if (read) {
        if (script.lines.count > 1)
            read_line(&script.lines.at[1], "learner", &grades->learner);
        warn_of_other_lessons(course, &script, messages);
        for (size_t i = 0; i < course->lessons.count; i++)
            VEC_PUSH(grades->lessons, grade_lesson(course->lessons.at[i], &script));
    }
    script_free(&script);
    return read;
}

void grades_free(Grades *grades)
{
    for (size_t i = 0; i < grades->lessons.count; i++)
        buffer_free(&grades->lessons.at[i].remark);
    VEC_FREE(grades->lessons);
    buffer_free(&grades->learner);
}
