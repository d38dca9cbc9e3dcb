/* The details of what is selected: a rewrite, a refusal, an op, a past step or the driver. */
#pragma once

#include "tui/screen/panes/pane.h"

extern const Pane preview_pane;
