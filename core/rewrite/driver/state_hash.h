/* Tells states apart without regard to value names, spacing, locations or the order of independent
 * pure ops. Ops are numbered from the results back, so sharing counts. Never store these. */
#pragma once

#include "core/ir/ir.h"

/* Of everything nested in `within`: Module.root, or one function. It costs one walk. */
uint64_t state_hash(const Op *within);

typedef enum EqualConstants { CONSTANTS_APART, CONSTANTS_MERGED } EqualConstants;

/* Of some ops in source order, the nested ones among them. It tells apart states that differ in
 * nothing else. With CONSTANTS_MERGED, it is as if equal constants were one. */
uint64_t state_hash_of_part(Module *module, Op *const *ops, size_t count, EqualConstants constants);
/* Of an op's name, attributes and types, without its operands and regions. */
uint64_t op_own_hash(const Op *op);
