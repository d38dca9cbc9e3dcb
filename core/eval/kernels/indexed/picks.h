/* For kernels that choose elements by their data: runs a scalar region on many of them at once. */
#pragma once

#include "core/eval/kernels/semantics.h"

/* Offsets of elements. */
typedef VEC(size_t) Picks;

/* An argument of a region: the elements of `tensor` at `offsets`. */
typedef struct Picked {
    const Tensor *tensor;
    const size_t *offsets;
} Picked;

/* Sets truths[i] to what a region with one boolean result gives for pick i of each argument. */
bool picks_test(Machine *machine, const Block *block, const Picked *arguments, size_t count,
                bool *truths);
/* totals[k][targets[i]] = block(those totals, updates[k][sources[i]]), for each i in order. The
 * block takes one total of each kind, and then one update of each. */
bool picks_combine(Machine *machine, const Block *block, Tensor *const *totals,
                   Tensor *const *updates, const Picks *targets, const Picks *sources);
