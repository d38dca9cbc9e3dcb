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
/* Sets a yes-or-no field either way, unless the description fixes it. Returns its value. */
bool set_flag(Sketcher *sketcher, Sketch *op, Field field);
/* Sets the one list that has both the low and the high padding. */
bool set_amounts(Sketcher *sketcher, Sketch *op, const Ints *low, const Ints *high);
/* With equal extents, raises all to the largest. */
void equalise(const Sketcher *sketcher, Extents *shape);

/* products.c */

bool sketch_product(Sketcher *sketcher, Sketch *op);
bool sketch_dot(Sketcher *sketcher, Sketch *op);
bool sketch_contract(Sketcher *sketcher, Sketch *op);

/* windows.c */

bool sketch_window(Sketcher *sketcher, Sketch *op);
bool sketch_convolution(Sketcher *sketcher, Sketch *op);
bool sketch_pooling(Sketcher *sketcher, Sketch *op);
bool sketch_named_loops(Sketcher *sketcher, Sketch *op);

/* pieces.c */

bool sketch_indexed(Sketcher *sketcher, Sketch *op);
bool sketch_gather(Sketcher *sketcher, Sketch *op);
bool sketch_scatter(Sketcher *sketcher, Sketch *op);
bool sketch_pack(Sketcher *sketcher, Sketch *op);
bool sketch_unpack(Sketcher *sketcher, Sketch *op);
