/* A lesson on the screen. Outside one, these do nothing or are not offered. */
#pragma once

#include "tui/screen/state/state.h"

void lesson_begin(Screen *screen);
/* Saves the attempt, and shows a question that has come due, or the conclusion. */
void lesson_after_command(Screen *screen);
void lesson_show(Screen *screen);
void lesson_hint(Screen *screen);
void lesson_draw_strip(const Screen *screen, Canvas *strip, int width);
