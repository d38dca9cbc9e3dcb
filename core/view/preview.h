/* What one step does, in words and drawings. All draw at the pen, and take a change that is the
 * last one made: a step of the history, or one from pattern_apply that is then discarded. */
#pragma once

#include "core/ir/journal.h"
#include "core/view/canvas.h"

/* Without a line end: "2 ops fewer, 2 transposes fewer, -2.9 MiB transposed". */
void preview_draw_cost(Canvas *canvas, const Change *change);
/* Without a line end: "erases %0, %1; replaces %2; adds %3 transpose". */
void preview_draw_ops(Canvas *canvas, const Change *change);
/* The two lines above, the diff (diff.h) and the axes (axes_draw.h). */
void preview_draw(Canvas *canvas, const Change *change);
