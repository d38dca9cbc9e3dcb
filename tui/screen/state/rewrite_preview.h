/* What the selected rewrite would do: it is made, drawn and discarded. */
#pragma once

#include "tui/screen/state/state.h"

void rewrite_preview_update(Screen *screen, int width);
/* Gives up, without a verdict, if `progress` says so. */
void rewrite_preview_check(Screen *screen, const Progress *progress);
void rewrite_preview_free(RewritePreview *preview);
/* The graph around `centre`, which may be NULL, with the preview's marks. */
void rewrite_preview_draw_after(Screen *screen, Op *centre);
