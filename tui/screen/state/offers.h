/* The rewrites at the cursor: what applies, what would if it were enabled, and what nearly does. */
#pragma once

#include "tui/screen/state/state.h"

/* Brings RewritesView.offers up to date. */
void offers_update(Screen *screen);
/* NULL if there is no offer. */
const Offer *rewrites_selected(Screen *screen);
void rewrites_select(Screen *screen, const Candidate *candidate);
