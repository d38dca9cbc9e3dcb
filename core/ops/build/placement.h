/* How a new op fits among its neighbours: its result names, indentation and line end. */
#pragma once

#include "core/ops/build/rewriter.h"

/* The text around the op's own. */
typedef struct Placement {
    Span indent;
    Span head; /* "%name = " */
    Span tail;
} Placement;

/* Names the results of `op`, which is about to go in front of `before`. With a `namesake` it
 * stands in for `before`, and keeps the comment on that line; without one the names are fresh. */
Placement place_op(Rewriter *rewriter, Op *op, const Op *before, const Op *namesake);
