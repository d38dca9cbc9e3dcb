/* The details of what is selected: a rewrite, a refusal, an op, a past step or the driver. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane preview_pane;

/* On the lower border, where it is always in sight and moves nothing when it comes. */
void preview_draw_verdict_on_border(const Screen *screen, Canvas *canvas, Rect frame);
/* With the key that scrolls on the border, while more lies below. */
void preview_draw_scrolled(Screen *screen, Canvas *canvas, Rect frame, const Canvas *page);
