/* Where the panes go. */
#pragma once

#include "tui/screen/panes/pane.h"

const Pane *pane_of(const Screen *screen, PaneId id);
/* Sets Screen.frames. */
void layout_arrange(Screen *screen, Rect area);
