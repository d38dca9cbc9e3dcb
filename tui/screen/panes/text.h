/* The module's text around the cursor. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane text_pane;
