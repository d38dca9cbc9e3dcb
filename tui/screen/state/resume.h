/* The place on the screen that a session keeps, so that `resume` comes back to it. */
#pragma once

#include "tui/screen/state/state.h"

/* It is stored with the next command, or when the session closes. */
void resume_keep(const Screen *screen);
/* False if the session kept none. */
bool resume_restore(Screen *screen);
