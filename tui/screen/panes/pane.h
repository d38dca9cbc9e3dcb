/* What every pane is, and what they all draw with. */
#pragma once

#include "tui/screen/state/state.h"

typedef struct Pane {
    /* Draws the frame, with screen_draw_frame, and what is in it. */
    void (*draw)(Screen *screen, Canvas *canvas, Rect frame);
    /* One of the two is 0. */
    void (*move)(Screen *screen, int right, int down);
    /* From the corner of its inside; may be NULL. */
    void (*click)(Screen *screen, int x, int y);
    /* How many rows of that width would show all that matters in it; may be NULL. */
    int (*wanted_rows)(Screen *screen, int width);
} Pane;

PRINTF_LIKE(4, 5)
void screen_draw_frame(const Screen *screen, Canvas *canvas, PaneId id, const char *format, ...);
/* Fills the frame's inside from `content`, less a margin, keeping `*top` within it. */
void screen_draw_scrolled(Canvas *canvas, Rect frame, const Canvas *content, int *top);
/* A paragraph for each way, in whole rows from the pen's on. */
void blockers_draw(Canvas *canvas, const Blockers *blockers, int indent, int width);
/* In a narrow pane a pattern goes without its dialect, but a user's rule keeps its whole name. */
const char *pattern_name_for(const Screen *screen, const char *name, int width);
