/* What the sketches of the families share. A bool is false for a contradiction. */
#pragma once

#include "core/rewrite/instances/sketch.h"

/* No operand is given more axes than this, unless the result has them. */
enum { USUAL_RANK = 4 };

/* axis_choices.c */

Ints axes_below(int rank);
/* `count` different numbers from `least` up, in any order. */
Ints distinct_numbers(Sketcher *sketcher, int count, int least);
/* Sets the field to such numbers, if the op has it. */
bool set_distinct(Sketcher *sketcher, Sketch *op, Field field, int count, int least);
bool take_out(Ints *vacant, const Ints *axes);
/* Sets the field to `count` of the `vacant` axes in any order, and takes those out. */
bool set_axis_list(Sketcher *sketcher, Sketch *op, RuleField field, int count, Ints *vacant,
                   Ints *axes);
/* The same for a set of the axes below `rank`, ascending. A `count` of 0 stands for any but 0. */
bool set_axis_set(Sketcher *sketcher, Sketch *op, Field name, int rank, int count, Ints *axes);

/* products.c */

bool sketch_product(Sketcher *sketcher, Sketch *op);
bool sketch_convolution(Sketcher *sketcher, Sketch *op);
bool sketch_dot(Sketcher *sketcher, Sketch *op);
bool sketch_contract(Sketcher *sketcher, Sketch *op);
