/* The top line. */
#pragma once

#include "tui/screen/state/state.h"

void header_draw(Screen *screen, Canvas *canvas);
