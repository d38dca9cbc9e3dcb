/* A module that stands inside a script or lesson. */
#pragma once

#include "core/ir/ir.h"

/* A text that starts at a line of a script or lesson. */
typedef struct Excerpt {
    const char *path;
    size_t line;
    Span text;
} Excerpt;

/* Reads it as a module named `name`. A syntax error points to the line of the file that holds it.
 */
Module *script_open_module(OpRegistry *ops, const Excerpt *excerpt, const char *name, bool split,
                           Buffer *messages);
