/* The list of the rewrites at the cursor. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane rewrites_pane;

void rewrites_apply(Screen *screen);
