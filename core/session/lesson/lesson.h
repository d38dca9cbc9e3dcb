/* A lesson file: an explanation, a module, questions, a task, hints, and a goal made of `expect`
 * lines. */
#pragma once

#include "core/session/lesson/answer.h"

/* It owns all that it points to. In the texts, a blank line ends a paragraph, and an indented line
 * is to be shown as it is; other lines may be wrapped. */
typedef struct Lesson {
    const char *path;
    const char *name; /* the file's name without folder and extension; progress goes by it */
    const char *title, *explanation, *task;
    const char *conclusion; /* shown once it is passed; may be empty */
    VEC(const char *) hints;
    VEC(Question) questions;
    Span forbidden; /* a command a line, with a glob for its first word if only some are meant */
    Span module;
    size_t module_line; /* where it starts in the file */
    Script setup, goal, solution;
    Arena arena;
} Lesson;

/* NULL, with the place and the cause in `error`, if it cannot be read. */
Lesson *lesson_read(const char *path, Buffer *error);
void lesson_free(Lesson *lesson);
/* What Lesson.name would be. */
Span lesson_name_of(const char *path);
/* Whether a list such as Lesson.forbidden holds the command with this first word. */
bool command_list_holds(Span list, const Command *command, const char *word);
