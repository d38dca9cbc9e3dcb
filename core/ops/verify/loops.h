/* What vector.contract and linalg.generic share: loops, and a map from them to each operand. */
#pragma once

#include "core/ops/fields/dimensions.h"
#include "core/ops/verify/verifier.h"

typedef struct Loops {
    Ints is_reduction;
    Ints extents; /* DYNAMIC_EXTENT until an operand tells */
} Loops;

/* Also checks that there are `map_count` maps. */
bool read_loops(Verifier *verifier, size_t map_count, Loops *loops);
/* Reads an operand's map, and checks its extents against those of the operands before it. */
bool bind_loops(Verifier *verifier, size_t operand, Loops *loops, AffineMap *map);
/* Each result is a dimension, or 0 if `zeros` allows, and no dimension occurs twice. */
bool is_projected_permutation(const AffineMap *map, bool zeros);
