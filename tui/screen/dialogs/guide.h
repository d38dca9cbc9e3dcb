/* The strip of a lesson, or of a script that is watched. It draws nothing without one. */
#pragma once

#include "tui/screen/state/state.h"

void guide_draw(const Screen *screen, Canvas *strip, int width);
void guide_start(Screen *screen);
void guide_after_command(Screen *screen);
void guide_show_lesson(Screen *screen);
void guide_hint(Screen *screen);
void guide_play(Screen *screen);
