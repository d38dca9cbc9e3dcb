/* What the selected rewrite would do: it is made, drawn and discarded. */
#pragma once

#include "tui/screen/state/state.h"

void rewrite_preview_update(Screen *screen);
/* Gives up, without a verdict, as soon as a key is pressed. */
void rewrite_preview_check(Screen *screen);
void rewrite_preview_free(RewritePreview *preview);
