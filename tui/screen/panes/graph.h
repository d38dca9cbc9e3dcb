/* The graph around the cursor. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane graph_pane;
