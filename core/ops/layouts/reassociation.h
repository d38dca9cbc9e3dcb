/* The groups of an expand_shape or collapse_shape: each axis of the narrow type stands for a run of
 * the wide type's. Unit axes hold nothing, so they may change groups. */
#pragma once

#include "core/ops/axes.h"

/* axes_plan for such an op, whose result is the full value. */
bool reassociation_plan(const Op *op, PortRole role, const Perm *perm, Relayout *plan);
/* For each wide axis in that layout, its narrow one. */
void reassociation_in_layout(const Op *op, const Relayout *plan, Ints *groups);
/* "[[0, 1], [2]]" */
void reassociation_print(Buffer *out, const Ints *groups);
