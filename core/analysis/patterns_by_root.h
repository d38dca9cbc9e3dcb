/* The enabled patterns that may start at an op, in the driver's order, found without asking each.
 */
#pragma once

#include "core/rewrite/pattern.h"

typedef VEC(const Pattern *) Patterns;

typedef struct PatternsByRoot {
    Patterns lists[DIALECT_LINALG + 1][OP_KIND_COUNT];
} PatternsByRoot;

/* `table` starts as zeros. Its owner calls patterns_by_root_free. */
void patterns_by_root_fill(PatternsByRoot *table, const RewriteOptions *options);
void patterns_by_root_free(PatternsByRoot *table);

static inline const Patterns *patterns_for(const PatternsByRoot *table, const Op *op)
{
    return &table->lists[op->def ? op->def->dialect : DIALECT_COMMON][op_kind(op)];
}
