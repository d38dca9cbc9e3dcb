/* Which ops count as transposes: those named so, and others that do nothing but reorder axes. */
#pragma once

#include "core/ops/fields/fields.h"

/* A named transpose, or a copy with its axes in another order: a linalg.generic that yields its
 * input, a broadcast that adds no elements, an einsum of one operand that sums nothing. */
bool op_counts_as_transpose(const Op *op);
/* For such an op: its permutation and the operand that it reads. False if that is not constant. */
bool transposing_read(const Op *op, Perm *perm, size_t *operand);
/* Nothing describes it, and its name is that of a transpose or a permute. */
bool op_may_be_transpose(const Op *op);
