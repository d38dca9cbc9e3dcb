/* The last row: what the screen says, and the progress of long work. */
#pragma once

#include "tui/screen/state/state.h"

PRINTF_LIKE(2, 3) void screen_say(Screen *screen, const char *format, ...);
/* Starts the clock after which Screen.progress shows itself. */
void screen_start_progress(Screen *screen);
