/* The op that all panes are about, and how it moves other than within a pane. */
#pragma once

#include "tui/screen/state/state.h"

void cursor_set(Screen *screen, Op *op);
/* To the place of the current step, or else the first rewrite on offer. */
void cursor_start(Screen *screen);
/* After the session has gone from `former` to another state. `address` was the cursor's. */
void cursor_follow(Screen *screen, const Step *former, Span address);
/* NULL if there is none. */
Op *op_at_address(const Screen *screen, Span address);
bool op_touches_transpose(const Op *op);
/* In source order, through regions; NULL past either end. */
Op *op_beside(const Screen *screen, const Op *op, int direction);
/* Moves to the nearest op that passes the test, going round the module. False if none does. */
bool cursor_seek(Screen *screen, int direction, bool (*test)(Screen *screen, Op *op));
bool cursor_test_match(Screen *screen, Op *op);
void cursor_enter(Screen *screen);
void cursor_leave(Screen *screen);
void screen_focus(Screen *screen, PaneId id);
