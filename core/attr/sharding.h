/* Shardings, which say for each axis of an op's results how it is split over devices. */
#pragma once

#include "core/ir/type.h"

/* The attributes that hold one, for span_is_any. */
#define SHARDING_KEYS "mhlo.sharding|sdy.sharding"

/* Appends the sharding that result i has once it is transposed by perms[i]: every element stays on
 * its device. `sharding` is XLA's string or Shardy's attribute. False if it cannot be read, or
 * does not fit the ranks. */
bool sharding_print_permuted(Buffer *out, Span sharding, const Perm *perms, size_t count);
