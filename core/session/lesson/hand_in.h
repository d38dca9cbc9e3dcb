/* A hand-in: one file with the commands of a learner's attempts. Nothing in it is believed. A
 * lesson is passed if those commands pass it again, in a session that can touch no file. */
#pragma once

#include "core/session/lesson/course.h"

enum { MAX_HAND_IN_BYTES = 1 << 20, SECONDS_FOR_A_LESSON = 10 };

/* In this order: one start, any number of attempts, one end. */
void hand_in_print_start(Buffer *out, const char *learner);
void hand_in_print_attempt(Buffer *out, const Lesson *lesson, Span commands, bool passed);
void hand_in_print_end(Buffer *out);

/* How one lesson went, over all attempts. */
typedef struct Grade {
    bool passed;
    bool claimed; /* the hand-in says that it was passed */
    size_t attempts, wrong_answers;
    size_t hints;  /* the most that any attempt saw */
    Buffer remark; /* why the last attempt did not pass */
} Grade;

typedef struct Grades {
    Buffer learner;
    VEC(Grade) lessons; /* in the order of the course */
} Grades;

/* False, with the cause, if the file is no hand-in. `grades` needs grades_free either way. */
bool hand_in_grade(Grades *grades, const Course *course, const char *path, Buffer *messages);
void grades_free(Grades *grades);
