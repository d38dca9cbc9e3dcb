/* An axis's path as a table, in the order of the text. */
#pragma once

#include "core/analysis/axis_path.h"
#include "core/view/canvas.h"

/* Whole rows, at the pen. */
void axis_path_draw(Canvas *canvas, const AxisPath *path);
/* Gives the extents that label_print_shape has marked, from column `from` to the pen, their style.
 */
void axis_marks_light(Canvas *canvas, int from);
/* Does that for the types of the op's values in row `y` of its text. */
void axis_marks_light_types(Canvas *text, int y, const Op *op, const Map *marks);
