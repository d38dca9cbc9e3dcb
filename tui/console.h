/* Standard output, standard error and Ctrl-C, for subcommands. */
#pragma once

#include "core/session/command.h"

/* These write the buffer and empty it. On a terminal, control characters are made inert. */
void console_out(Buffer *text);
void console_err(Buffer *text);
/* Writes "permscope: error: ..." and returns `status`. */
PRINTF_LIKE(2, 3) Status console_fail(Status status, const char *format, ...);
/* The same with the text of `cause`, which it frees. */
Status console_fail_with(Status status, Buffer *cause);
/* Writes `text` as the result, or after a failure as the diagnostic, and frees it. */
Status console_finish(Buffer *text, Status status);
/* Writes to the file, whole or not at all, or to standard output for NULL or "-". */
Status console_write_file(const char *path, Span contents);
/* Shows a line of progress. From this call on, Ctrl-C makes the result stop the work. A second one
 * ends the program, and so does the first if the work has not noticed it within a second. */
const Progress *console_progress(void);
/* Whether there is a terminal for the screen. */
bool console_is_terminal(void);
