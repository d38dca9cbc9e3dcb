/* The list of the rewrites at the cursor. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane rewrites_pane;

void rewrites_apply(Screen *screen);
/* Whether it has nothing to list. */
bool rewrites_is_empty(Screen *screen);
