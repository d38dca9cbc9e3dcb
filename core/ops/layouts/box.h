/* The part of a whole that a slice, a subview, an extract or an insert takes or replaces. */
#pragma once

#include "core/ops/layouts/mixed_list.h"

/* Which values of such an op are the whole and the part. */
const Type *box_whole_type(const Op *op);
const Type *box_part_type(const Op *op);
/* The unit axes of the box that the part lacks. False if its shape is not the sizes without some.
 */
bool box_dropped_axes(const Op *op, const MixedList *sizes, Ints *dropped);
/* The leading indices of an extract or an insert, which may be operands without a list. */
bool position_read(const Op *op, MixedList *position);
/* The axes of the whole that the part lacks. False for an op of any other family. */
bool box_axes_left_out(const Op *op, Ints *axes);
