/* The graph around the cursor. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane graph_pane;

/* The least width and the most height that the pane gets on this terminal. */
void graph_set_room(Screen *screen, int columns, int rows);
int graph_wanted_columns(Screen *screen);
