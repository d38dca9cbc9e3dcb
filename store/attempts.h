/* Progress through lessons: what was typed in each attempt, for `resume` and for a hand-in. */
#pragma once

#include "core/session/lesson/attempt.h"
#include "store/store.h"

typedef struct StoredAttempt {
    int64_t id;
    const char *path; /* of the lesson's file */
    Span commands;
    bool passed;
} StoredAttempt;

/* Writes a new row if `*id` is 0, and sets it. `session` is the stored session's number, or 0. */
void store_save_attempt(Store *store, int64_t *id, int64_t session, const LessonAttempt *attempt);
/* Oldest first. The arena owns the array and its texts. */
StoredAttempt *store_attempts(Store *store, const Lesson *lesson, Arena *arena, size_t *count);
/* False if the session was no lesson. */
bool store_attempt_of_session(Store *store, int64_t session, Arena *arena, StoredAttempt *attempt);
bool store_lesson_is_done(Store *store, const Lesson *lesson);
