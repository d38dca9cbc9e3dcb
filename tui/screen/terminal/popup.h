/* A framed window over the screen: a text to read, or a list to choose from. */
#pragma once

#include "tui/screen/terminal/terminal.h"

enum { NO_ITEM = -1 };

/* Set the title and the hint, draw the rows, run it, then call popup_free. */
typedef struct Popup {
    const char *title, *hint;
    bool is_unasked; /* so a key that was meant for the screen must not dismiss it */
    Canvas rows;
    VEC(int) items; /* by row: what it stands for, or NO_ITEM; empty for a text */
    int item;       /* the chosen one; NO_ITEM if the filter leaves none */
    int top, left;
    Buffer filter;
} Popup;

/* The widest row that shows whole. */
int popup_room(const Terminal *terminal);
/* Ends the row at the pen. */
void popup_end_row(Popup *popup, int item);
/* Empties the rows, and keeps the place and the filter. */
void popup_clear(Popup *popup);
/* Returns INPUT_ENTER, one of `keys`, or 0 when it is closed. */
int popup_run(Terminal *terminal, Popup *popup, const char *keys);
void popup_free(Popup *popup);

/* A border with a title; what is within is left as it is. A height of 1 leaves just a line. */
void frame_draw(Canvas *canvas, Rect frame, const char *title, bool focused);
/* Arrows on the right border. */
void frame_draw_ends(Canvas *canvas, Rect frame, bool more_above, bool more_below);
/* Shows on the border that `total` rows, of which `top` is the first in sight, do not all fit. */
void frame_draw_scroll(Canvas *canvas, Rect frame, int top, int total);
/* "enter apply  q quit": the first word of each pair is a key. Pairs that do not fit are left out.
 */
void hints_draw(Canvas *canvas, const char *hints, int width);

static inline Rect rect_inside(Rect frame)
{
    return (Rect){frame.x + 1, frame.y + 1, int_max(frame.width - 2, 0),
                  int_max(frame.height - 2, 0)};
}

/* The nearest `top` that has rows `first` to `last` in a view of `height` rows. */
static inline int scrolled_to(int top, int first, int last, int height)
{
    return int_min(int_max(top, last + 1 - height), first);
}
