/* One whole frame: the top line, the panes and the last line. */
#pragma once

#include "tui/screen/state/state.h"

/* `context` is the screen. */
void screen_paint(void *context, Canvas *canvas);
