/* The list from which an axis is picked to follow. */
#pragma once

#include "tui/screen/state/state.h"

void axis_choose(Screen *screen);
