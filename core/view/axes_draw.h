/* Drawings of axes. Within one, an axis keeps its label and its ink. */
#pragma once

#include "core/ir/journal.h"
#include "core/view/canvas.h"

/* Before and after the change that was made last: the roles of axes in a convolution, dot, einsum
 * or indexing map, the wires of its transposes, and a small constant's elements. It starts at the
 * pen, and puts drawings side by side as far as `width` allows. */
void axes_draw_change(Canvas *canvas, const Change *change, int width);
/* The same for ops of one module that those of another replace. */
void axes_draw_replacement(Canvas *canvas, const Op *const *old, size_t old_count,
                           const Op *const *new, size_t new_count, int width);
/* The same for one op as it stands. It draws nothing for an op with nothing to say on axes. */
void axes_draw_op(Canvas *canvas, const Op *op, int width);
