/* Where an op stands among all the others, and where the transposes lie. Only the first answer for
 * a module costs by its size; after that each step is taken in at its own cost. */
#pragma once

#include "tui/screen/state/state.h"

/* In source order, from 1. */
int64_t position_of(Screen *screen, const Op *op);
/* Divides the cursor's function into at most `most` parts, and counts the transposes of each.
 * Returns how many parts there are, and sets `*here` to the cursor's. */
int positions_spread(Screen *screen, int most, int *transposes, int *here);
/* The first op of one of that many parts. */
Op *positions_first_in(Screen *screen, int part, int parts);
void positions_free(Positions *positions);
