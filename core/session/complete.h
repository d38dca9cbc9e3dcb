/* Completion of a command line, from the command table. */
#pragma once

#include "core/session/session.h"

enum { MAX_COMPLETIONS = 500 };

typedef struct Completions {
    size_t start;            /* where in the line the text that they replace begins */
    VEC(const char *) words; /* sorted; a folder ends with a slash */
    size_t shared;           /* the length of the prefix that all of them have */
    Arena arena;
} Completions;

/* `line` is the text before the cursor. The caller frees the result. */
Completions complete_line(const Session *session, Span line);
void completions_free(Completions *completions);
