/* Where a reshape puts an axis, going by the extents on its two sides. */
#pragma once

#include "core/ir/type.h"

/* An index into an axis is a number in mixed radix. A part is its digits from the place value `low`
 * up to `high`, as when reshapes have joined several axes into one. A `high` of 0 means to the end.
 */
typedef struct AxisPart {
    int axis;
    double low, high;
} AxisPart;

/* The parts of `to` that hold `part` of `from`. Returns how many, which is 0 for an axis of extent
 * 1 that has no counterpart, or -1 if the extents do not tell. */
int regroup_axis(const Type *from, AxisPart part, const Type *to, AxisPart parts[MAX_RANK]);
