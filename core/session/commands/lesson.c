/* Commands that a learner gives in a lesson. */
#include "core/session/lesson/attempt.h"

static Status run_answer(Call *call)
{
    LessonAttempt *attempt = attempt_of(call->session);
    if (!attempt || !attempt->asking)
        return call_fail(call, STATUS_BAD_INPUT, "no lesson is asking a question");
    Buffer remark = {0};
    const bool right = attempt_answer(attempt, call->words[0], &remark);
    /* The teacher's lines are wrapped again wherever they are shown. */
    for (size_t i = 0; i < remark.length; i++)
        remark.data[i] = remark.data[i] == '\n' ? ' ' : remark.data[i];
    buffer_printf(call->err, "%s%s\n", right ? "Right." : "No. ", buffer_text(&remark));
    buffer_free(&remark);
    return right ? STATUS_OK : STATUS_NO;
}

static Status run_hint(Call *call)
{
    LessonAttempt *attempt = attempt_of(call->session);
    const char *hint = attempt ? attempt_hint(attempt) : NULL;
    if (!hint)
        return call_fail(call, STATUS_BAD_INPUT, "there is no lesson with hints here");
    buffer_printf(call->out, "%s\n", hint);
    return STATUS_OK;
}

static const Command commands[] = {
    {.name = "answer",
     .usage = "TEXT",
     .help = "in a lesson: answer its question",
     .topic = TOPIC_LOOK,
     .arguments = {ARG_REST},
     .required = 1,
     .run = run_answer},
    {.name = "hint",
     .usage = "",
     .help = "in a lesson: show its next hint",
     .topic = TOPIC_LOOK,
     .run = run_hint},
};

const CommandGroup lesson_commands = {commands, COUNT_OF(commands)};
