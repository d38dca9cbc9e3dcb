/* A lesson: an explanation, a module, a task, hints, and a goal made of `expect` lines. */
#pragma once

#include "core/session/script.h"

/* It owns all that it points to. In the texts, a blank line ends a paragraph, and an indented line
 * is to be shown as it is; other lines may be wrapped. */
typedef struct Lesson {
    const char *path;
    const char *name; /* the file's name without folder and extension; progress goes by it */
    const char *title, *explanation, *task;
    const char *conclusion; /* shown once the goal holds; may be empty */
    VEC(const char *) hints;
    Span module;
    size_t module_line; /* where it starts in the file */
    Script setup, goal, solution;
    Arena arena;
} Lesson;

/* NULL, with the place and the cause in `error`, if it cannot be read. */
Lesson *lesson_read(const char *path, Buffer *error);
void lesson_free(Lesson *lesson);
/* Opens the lesson's module in the session and runs its setup. */
Status lesson_start(const Lesson *lesson, Session *session, Buffer *messages);
/* Whether every line of the goal holds now; if not, `unmet` says why the first one fails.
 * The session's observer is not told. */
bool lesson_goal_holds(const Lesson *lesson, Session *session, Buffer *unmet);
/* Starts it and runs its solution. STATUS_OK only if the goal fails before and holds after. */
Status lesson_try_solution(const Lesson *lesson, Session *session, Buffer *messages);
/* What Lesson.name would be. */
Span lesson_name_of(const char *path);
