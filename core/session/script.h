/* Scripts: one command a line, `#` comments, and `|` lines that attach text to a command.
 * A `begin` line needs an `end` line, so that a script that was cut short runs nothing. */
#pragma once

#include "core/session/command.h"

enum { SCRIPT_FORMAT = 1 };

typedef struct ScriptLine {
    CommandLine command;
    size_t number; /* of its line in the file */
} ScriptLine;

/* Zero-initialise it. It owns all that it points to. */
typedef struct Script {
    VEC(ScriptLine) lines;
    Arena arena;
} Script;

/* Appends the commands of `text`, which starts at line `first_line` of `path`. */
bool script_parse(Script *script, const char *path, Span text, size_t first_line, Buffer *error);
bool script_read(Script *script, const char *path, Buffer *error);
void script_free(Script *script);
/* For files of commands: writes a located error, and gives false. */
bool script_error(Buffer *error, const char *path, size_t line, const char *message);
/* Takes a byte-order mark off `text`. False, with an error, if the text is UTF-16 or its lines
 * end in a bare CR. */
bool script_text_start(const char *path, Span *text, Buffer *error);

/* A text that starts at a line of a script or lesson. */
typedef struct Excerpt {
    const char *path;
    size_t line;
    Span text;
} Excerpt;

/* Reads it as a module named `name`. A syntax error points to the line of the file that holds it.
 */
Module *script_open_module(const Excerpt *excerpt, const char *name, bool split, Buffer *messages);

/* A failure names the script and the line. */
Status script_run_line(Session *session, const ScriptLine *line, const Output *output);
/* Stops at the first failure, at `quit`, or when interrupted. */
Status script_run(Session *session, const Script *script, const Output *output);
