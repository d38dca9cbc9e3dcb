/* Loop nests in a run without data. Each function gives NULL or false once the probe has stopped,
 * and passes on a NULL view. */
#pragma once

#include "core/eval/loops/loops.h"

/* The elements at the points of the nest, in row-major order. */
const View *symbolic_read(Machine *machine, const Ints *loops, const Access *from);
/* Declines unless the points are all of the tensor, or a box in it. */
bool symbolic_write(Machine *machine, const Ints *loops, const Access *to, const View *points);
/* total = combine(total, point) at each point. */
bool symbolic_fold(Machine *machine, const Ints *loops, const Access *total,
                   const Function *combine, const View *points);
const View *symbolic_lookup(Machine *machine, const Ints *loops, const Access *from,
                            const Lookup *lookups, size_t count);
