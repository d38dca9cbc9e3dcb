/* Seeded modules in which transposes are tangled with other ops. Extents are equal, so that every
 * value fits every operand and a wrong permutation still verifies. */
#pragma once

#include "core/ir/ir.h"
#include "tests/support/random.h"

typedef enum TangleDialect { TANGLE_STABLEHLO, TANGLE_TOSA, TANGLE_VECTOR } TangleDialect;

/* One function of `ops` ops, in StableHLO, TOSA (permutations as constants) or vector. */
void tangle_print(Buffer *out, Random *random, TangleDialect dialect, int ops);
/* The same, opened. The caller frees it. */
Module *tangle_open(Random *random, TangleDialect dialect, int ops);
