/* The tree of steps. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane history_pane;

const Step *history_selected(Screen *screen);
/* What the selected step did. */
const Canvas *history_details(Screen *screen, int width);
