#include "core/session/lesson/attempt.h"

#include "core/base/file.h"
#include "core/rewrite/context.h"
#include "core/session/script/words.h"

/* They show nothing that a question could be about. */
static const char open_during_questions[] =
    "answer|hint|help|quit|print|graph|stats|verify|history|settings|note|mark|echo";

/* Only a failure leaves a message. */
static Status run_quietly(Session *session, const Script *script, Buffer *messages)
{
    Buffer ignored = {0};
    const size_t start = messages->length;
    Status status = STATUS_OK;
    for (size_t i = 0; i < script->lines.count && status == STATUS_OK; i++) {
        status = script_run_line(session, &script->lines.at[i],
                                 &(Output){.out = &ignored, .err = messages});
        if (status == STATUS_OK)
            buffer_truncate(messages, start);
    }
    buffer_free(&ignored);
    return status;
}

/* If they do not, `unmet` says why the first one fails. */
static bool expectations_hold(Session *session, const Script *expectations, Buffer *unmet)
{
    const Supervisor supervisor = session->supervisor;
    session->supervisor = (Supervisor){0};
    Buffer said = {0};
    Status status = STATUS_OK;
    for (size_t i = 0; i < expectations->lines.count && status == STATUS_OK; i++) {
        buffer_truncate(&said, 0);
        status = command_probe(session, &expectations->lines.at[i].command,
                               &(Output){.out = &said, .err = &said});
    }
    const Span cause = span_trim(buffer_span(&said));
    buffer_truncate(unmet, 0);
    if (status != STATUS_OK)
        buffer_add(unmet, span_after(cause, span_starts_with(cause, "error: ") ? 7 : 0));
    buffer_free(&said);
    session->supervisor = supervisor;
    return status == STATUS_OK;
}

/* A question whose moment was stepped around is asked when the goal holds. */
static void review(LessonAttempt *attempt)
{
    const Lesson *lesson = attempt->lesson;
    if (attempt->passed || attempt->asking)
        return;
    if (attempt->session->openings != attempt->opening) {
        buffer_truncate(&attempt->unmet, 0);
        buffer_add_text(&attempt->unmet, "another module is open; start the lesson again");
        return;
    }
    const Question *next = attempt->answered < lesson->questions.count
                               ? &lesson->questions.at[attempt->answered]
                               : NULL;
    const bool is_due = next && expectations_hold(attempt->session, &next->when, &attempt->unmet);
    if (!is_due && !expectations_hold(attempt->session, &lesson->goal, &attempt->unmet))
        return;
    attempt->asking = next;
    attempt->passed = !next;
    if (next)
        buffer_printf(&attempt->unmet, "question %zu is not answered", attempt->answered + 1);
}

static bool script_uses(const Script *script, const char *names)
{
    for (size_t i = 0; i < script->lines.count; i++) {
        Span rest;
        const Command *command = command_find(script->lines.at[i].command.text, &rest);
        if (command && span_is_any(span_of(command->name), names))
            return true;
    }
    return false;
}

/* `repeat` is `apply` in many places. A rule of one's own reaches any goal, so only a lesson that
 * is about rules takes them. */
static bool is_forbidden(const Lesson *lesson, const Command *command, const char *word)
{
    Span rest;
    const Command *alike =
        strcmp(command->name, "repeat") == 0 ? command_find(SPAN("apply"), &rest) : command;
    return command_list_holds(lesson->forbidden, command, word) ||
           command_list_holds(lesson->forbidden, alike, word) ||
           (span_is_any(span_of(command->name), "rule|rules") &&
            !script_uses(&lesson->solution, "rule|rules"));
}

static bool admit(void *context, Call *call, const Command *command)
{
    const LessonAttempt *attempt = context;
    const char *word = call->count ? call->words[0].data : "";
    if (attempt->passed)
        return true;
    if (attempt->asking && command->topic != TOPIC_CHOOSE &&
        !span_is_any(span_of(command->name), open_during_questions) &&
        !command_list_holds(attempt->asking->allowed, command, word))
        call_fail(call, STATUS_NO, "answer the question first: press A, or type `answer TEXT`");
    else if (is_forbidden(attempt->lesson, command, word))
        call_fail(call, STATUS_NO, "this lesson is to be done without `%.*s`",
                  SPAN_ARG(span_trim(call->line->text)));
    else
        return true;
    return false;
}

static bool bears_on_passing(const Command *command, Status status)
{
    if (span_is_any(span_of(command->name), "answer|hint|replace|load"))
        return status != STATUS_BAD_INPUT;
    /* A failed `run` has made its steps. */
    return status != STATUS_BAD_INPUT &&
           (command->topic == TOPIC_MOVE || command->topic == TOPIC_CHOOSE ||
            command->topic == TOPIC_ANALYSE);
}

/* The teacher will not have the learner's file. */
static void attach_rule_file(Buffer *commands, const Context *context, const char *path)
{
    for (size_t i = context->files.count; i-- > 0;)
        if (file_is_same(context->files.at[i].name, path)) {
            attachment_print(commands, context->files.at[i].text);
            return;
        }
}

static void after_command(void *context, const Call *call, const Command *command, Status status)
{
    LessonAttempt *attempt = context;
    if (attempt->passed || !bears_on_passing(command, status))
        return;
    /* A bare %name means what is near the cursor, and a step's label has the whole address. */
    if (status == STATUS_OK && strcmp(command->name, "apply") == 0)
        buffer_printf(&attempt->commands, "apply %s\n", call->session->history.current->label);
    else
        buffer_printf(&attempt->commands, "%.*s\n", SPAN_ARG(span_trim(call->line->text)));
    if (status == STATUS_OK && strcmp(command->name, "rules") == 0)
        attach_rule_file(&attempt->commands, call->session->options.context, call->words[0].data);
    review(attempt);
}

static void supervise(LessonAttempt *attempt)
{
    attempt->opening = attempt->session->openings;
    attempt->session->supervisor = (Supervisor){admit, after_command, attempt};
    review(attempt);
}

Status attempt_start(LessonAttempt *attempt, const Lesson *lesson, Session *session,
                     Buffer *messages)
{
    *attempt = (LessonAttempt){.lesson = lesson, .session = session};
    const Excerpt excerpt = {lesson->path, lesson->module_line, lesson->module};
    Buffer path = {0};
    buffer_printf(&path, "%s.mlir", lesson->name);
    Module *module = script_open_module(session->options.context->ops, &excerpt, buffer_text(&path),
                                        session->split, messages);
    buffer_free(&path);
    if (!module)
        return STATUS_BAD_INPUT;
    session_open(session, module);
    const Status status = run_quietly(session, &lesson->setup, messages);
    if (status == STATUS_OK)
        supervise(attempt);
    return status;
}

void attempt_resume(LessonAttempt *attempt, const Lesson *lesson, Session *session, Span commands,
                    bool passed)
{
    *attempt = (LessonAttempt){.lesson = lesson, .session = session, .passed = passed};
    buffer_add(&attempt->commands, commands);
    for (Span line, rest; span_split(&commands, '\n', &line);) {
        const Command *command = command_find(line, &rest);
        if (command && strcmp(command->name, "hint") == 0)
            attempt_hint(attempt);
        if (command && strcmp(command->name, "answer") == 0 &&
            attempt->answered < lesson->questions.count)
            attempt->answered += answer_is_right(&lesson->questions.at[attempt->answered], rest);
    }
    supervise(attempt);
}

void attempt_free(LessonAttempt *attempt)
{
    if (attempt->session)
        attempt->session->supervisor = (Supervisor){0};
    buffer_free(&attempt->unmet);
    buffer_free(&attempt->commands);
}

LessonAttempt *attempt_of(const Session *session)
{
    return session->supervisor.context;
}

bool attempt_answer(LessonAttempt *attempt, Span answer, Buffer *remark)
{
    if (!answer_is_right(attempt->asking, answer)) {
        attempt->wrong_answers++;
        answer_explain(remark, attempt->asking, answer);
        return false;
    }
    attempt->answered++;
    attempt->asking = NULL;
    return true;
}

const char *attempt_hint(LessonAttempt *attempt)
{
    attempt->hints_shown += attempt->hints_shown < attempt->lesson->hints.count;
    return attempt->hints_shown ? attempt->lesson->hints.at[attempt->hints_shown - 1] : NULL;
}

static Status solve(LessonAttempt *attempt, Buffer *messages)
{
    const Lesson *lesson = attempt->lesson;
    const size_t goal_line = lesson->goal.lines.at[0].number;
    if (attempt->passed || !lesson->solution.lines.count) {
        script_error(messages, lesson->path, attempt->passed ? goal_line : 1,
                     attempt->passed ? "the goal holds before anything is done"
                                     : "this lesson has no `== solution` to try");
        return STATUS_NO;
    }
    const Status solved = run_quietly(attempt->session, &lesson->solution, messages);
    if (solved != STATUS_OK)
        return solved;
    if (attempt->asking) {
        script_error(messages, lesson->path, attempt->asking->line,
                     "the solution has no `answer` line for this question");
        return STATUS_NO;
    }
    return run_quietly(attempt->session, &lesson->goal, messages);
}

Status lesson_try_solution(const Lesson *lesson, Session *session, Buffer *messages)
{
    LessonAttempt attempt;
    Status status = attempt_start(&attempt, lesson, session, messages);
    if (status == STATUS_OK)
        status = solve(&attempt, messages);
    attempt_free(&attempt);
    return status;
}
