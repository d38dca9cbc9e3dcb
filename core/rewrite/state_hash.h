/* Tells states apart without regard to value names, spacing, locations or the order of independent
 * pure ops. Ops are numbered from the results back, so sharing counts. Never store these. */
#pragma once

#include "core/ir/ir.h"

/* Of everything nested in `within`: Module.root, or one function. It costs one walk. */
uint64_t state_hash(const Op *within);
/* Of an op's name, attributes and types, without its operands and regions. */
uint64_t op_own_hash(const Op *op);
