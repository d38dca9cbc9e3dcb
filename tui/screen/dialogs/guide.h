/* A script that is watched, and its strip. It draws nothing without one. */
#pragma once

#include "tui/screen/state/state.h"

void guide_draw(const Screen *screen, Canvas *strip, int width);
void guide_start(Screen *screen);
void guide_play(Screen *screen);
/* Whether a script is being watched, and has a line left to play. */
bool guide_has_more(const Screen *screen);
