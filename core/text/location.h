/* Where an op came from, as its `loc(...)` tells: aliases, names, call sites and fused lists. */
#pragma once

#include "core/ir/ir.h"

/* " loc(...)" as the op spells it, or nothing. */
Span op_location(const Op *op);
/* The innermost name and the first file and line: "conv1 (model.py:12)". False if it tells neither.
 */
bool location_print_short(Buffer *out, const Op *op);
/* Every name and place, innermost first: "conv1, model.py:12:4, train.py:80:0". */
bool location_print_all(Buffer *out, const Op *op);
