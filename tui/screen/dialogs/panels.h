/* Lists to choose from: the patterns, and the functions. */
#pragma once

#include "tui/screen/state/state.h"

void panel_patterns(Screen *screen);
void panel_functions(Screen *screen);
