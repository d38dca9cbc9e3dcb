/* Scripts: one command a line, `#` comments, and `|` lines that attach text to a command.
 * A `begin` line needs an `end` line, so that a script that was cut short runs nothing. */
#pragma once

#include "core/session/command.h"
#include "core/session/script/script_module.h"

enum { SCRIPT_FORMAT = 2 }; /* the latest; an export names the earliest that can hold it */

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
/* Whether its command is one of "a|b|c"; `rest` gets what follows the name. */
bool script_line_is(const ScriptLine *line, const char *names, Span *rest);
void script_free(Script *script);
/* For files of commands: writes a located error, and gives false. */
bool script_error(Buffer *error, const char *path, size_t line, const char *message);
/* Takes a byte-order mark off `text`. False, with an error, if the text is UTF-16 or its lines
 * end in a bare CR. */
bool script_text_start(const char *path, Span *text, Buffer *error);

/* A failure names the script and the line. */
Status script_run_line(Session *session, const ScriptLine *line, const Output *output);
/* Stops at the first failure, at `quit`, or when interrupted. */
Status script_run(Session *session, const Script *script, const Output *output);
