/* What takes the place of Rewrites and Preview while a tool is attached. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane tool_rewrites_pane, tool_preview_pane;
