/* One sitting at a lesson. It supervises the session's commands: it refuses those that the lesson
 * forbids or that would give an answer away, asks the questions, and notices the goal. The screen,
 * `learn --check` and `grade` all go through it, so they cannot disagree. */
#pragma once

#include "core/session/lesson/lesson.h"

typedef struct LessonAttempt {
    const Lesson *lesson;
    Session *session;
    size_t answered, wrong_answers, hints_shown;
    const Question *asking; /* or NULL */
    bool passed;            /* it stays so, whatever is done next */
    Buffer unmet;           /* why it is not passed yet */
    Buffer commands;        /* the script that makes this attempt again */
    uint64_t opening;       /* Session.openings while it has the lesson's module */
} LessonAttempt;

/* Opens the lesson's module in the session and runs its setup. The attempt must stay where it is
 * until attempt_free, which is due after a failure too. */
Status attempt_start(LessonAttempt *attempt, const Lesson *lesson, Session *session,
                     Buffer *messages);
/* Goes on in a session that has been restored, from what LessonAttempt.commands held. */
void attempt_resume(LessonAttempt *attempt, const Lesson *lesson, Session *session, Span commands,
                    bool passed);
void attempt_free(LessonAttempt *attempt);
/* NULL outside a lesson. */
LessonAttempt *attempt_of(const Session *session);
/* Judges an answer to the open question. If it is wrong, `remark` says how. */
bool attempt_answer(LessonAttempt *attempt, Span answer, Buffer *remark);
/* The next hint, or the last one again; NULL if the lesson has none. */
const char *attempt_hint(LessonAttempt *attempt);

/* Starts a lesson and runs its solution. STATUS_OK only if it is not passed before and is after. */
Status lesson_try_solution(const Lesson *lesson, Session *session, Buffer *messages);
