/* The user's command line for a tool that is built on MlirOptMain. No shell ever sees it. */
#pragma once

#include "core/base/process.h"

/* Zero-initialise it; its owner calls tool_free. */
typedef struct Tool {
    VEC(char *) words;
} Tool;

void tool_add_word(Tool *tool, Span word);
/* Splits at spaces, with a shell's quotes and backslashes and none of its expansions. */
bool tool_parse(Tool *tool, Span command, Buffer *error);
Tool tool_copy(const Tool *tool);
void tool_free(Tool *tool);
/* False, with the cause, if a word would take the input or the output elsewhere. `path` is that of
 * the module. */
bool tool_check(const Tool *tool, const char *path, Buffer *error);
/* As a shell would need it. */
void tool_print(Buffer *out, const Tool *tool);
/* Runs it on `input`, with `flags`, which ends in NULL, after its own words. */
Process tool_start(const Tool *tool, const char *const *flags, Span input);
/* Appends the first lines that a run wrote to standard error, indented. */
void tool_quote_errors(Buffer *out, const Process *run);
/* Stops a run that has made no progress for PERMSCOPE_TIMEOUT seconds, and says whether it did. */
bool tool_stop_if_stuck(Process *run, double seconds);
