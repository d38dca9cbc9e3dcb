/* An op's discardable attributes: those that other passes hang on it, and that are none of its
 * fields. A rewrite keeps them, so one that names axes would be left naming the wrong ones. */
#pragma once

#include "core/ops/fields/fields.h"

/* What a rewrite does to the op that it restates. */
typedef enum Restating {
    RESTATE_OPERANDS, /* only operands change their layout */
    RESTATE_RESULTS,  /* results do, and shardings follow them */
    RESTATE_IN_PARTS, /* several ops take its place, so nothing tells where a sharding belongs */
} Restating;

/* Finds an attribute that may name axes and that could not follow the change. */
bool op_has_stuck_annotation(const Op *op, Restating restating, Span *key);
