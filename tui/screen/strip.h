/* The row under the top line that shows where in the cursor's function the transposes lie. */
#pragma once

#include "tui/screen/state/state.h"

/* Only a module that is too large to take in at once gets one. */
bool strip_is_shown(const Screen *screen);
void strip_draw(Screen *screen, Canvas *canvas, int y);
/* Moves the cursor to the ops of that column. */
void strip_click(Screen *screen, int x);
