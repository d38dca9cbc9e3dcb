/* The axis that is marked in every shape, from the command `axis` until Esc. */
#pragma once

#include "tui/screen/state/state.h"

/* `words` are the arguments of an `axis` that has succeeded. */
void followed_axis_start(Screen *screen, Span words);
/* Follows it again if the module has changed, from the nearest value that is still there. */
void followed_axis_update(Screen *screen);
/* Whether one of the op's operands or results has it. */
bool followed_axis_touches(Screen *screen, Op *op);
void followed_axis_stop(Screen *screen);
