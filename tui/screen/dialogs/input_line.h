/* The last row as a prompt. */
#pragma once

#include "tui/screen/state/state.h"

Editor *screen_open_editor(Screen *screen);
/* Lets the user edit a line that starts as `start`. False if they give up. */
bool screen_ask(Screen *screen, const char *sigil, const char *start, Buffer *line);
