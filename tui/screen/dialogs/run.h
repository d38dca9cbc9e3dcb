/* Running commands from the screen, and showing what they say. */
#pragma once

#include "tui/screen/state/state.h"

/* Runs a line as if it were typed, moves the cursor to what it changed, and shows its output. */
Status screen_run_line(Screen *screen, const CommandLine *line);
PRINTF_LIKE(2, 3) Status screen_command(Screen *screen, const char *format, ...);
/* The same for `words` followed by the op's address. */
Status screen_command_at(Screen *screen, const char *words, const Op *op);
/* Shows a title and a text, until it is closed. */
void screen_show_text(Screen *screen, const char *title, Span text);
