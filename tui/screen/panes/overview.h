/* The groups of alike transposes, costliest first. The cursor follows the selected group. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane overview_pane;

/* Opens it, or closes it and puts the cursor back where it was. */
void overview_toggle(Screen *screen);
/* Brings the list up to date, and puts the cursor in the selected group. */
void overview_update(Screen *screen);
/* NULL if there is none. */
const TransposeGroup *overview_selected(Screen *screen);
