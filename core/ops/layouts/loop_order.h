/* The order in which a linalg.generic walks its operands. */
#pragma once

#include "core/ops/fields/dimensions.h"

bool generic_is_parallel(const Op *generic);
/* Parallel, and with no input that has axes to reorder. */
bool generic_only_broadcasts(const Op *generic);
/* The loop of each axis of its results. False unless it is elementwise: parallel, with results that
 * share one permutation for a map, and with no map that computes an index. */
bool generic_result_order(const Op *generic, Perm *order);
/* Whether an elementwise one reads the operand in another order than it writes, unit axes aside.
 * It would read T(the operand, order) in step. */
bool generic_reads_out_of_order(const Op *generic, size_t index, Perm *order);
