/* Tensors of any size that repeat a few elements.
 *
 * An input depends on only some digits of each index. What is computed from such inputs repeats as
 * well, so only one period of it is worked out, and a sum counts each term as often as it occurs.
 * Extents shrink in effect, and yet the results are those of the real program on real inputs. */
#pragma once

#include "core/eval/loops/loops.h"

typedef struct Periodic {
    Tensor *elements; /* a temporary of the machine, unless the holder retains it */
    Layout layout;    /* where each element of the whole is among those */
} Periodic;

/* Digit i of an axis, counted in prime factors from the least significant, takes part in the
 * rounds that equal i modulo `rounds`. With one round, nothing repeats. */
typedef struct Period {
    int round, rounds;
} Period;

/* These return false once the machine's probe has stopped. */

/* The elements are zeros. */
bool periodic_blank(Machine *machine, const Term *term, Period period, Periodic *out);
/* `*source` may be replaced by the same with a longer period. */
bool periodic_read(Machine *machine, Periodic *source, const View *view, Periodic *out);
/* Of a term with a function or a gather, from what its operands' views hold. */
bool periodic_compute(Machine *machine, const Term *term, Periodic *operands, Periodic *out);
/* Lengthens periods until the operands have digits in common with each other and with `last`. */
bool periodic_align(Machine *machine, Periodic *operands, int count, const Layout *last,
                    Grid *grid);
/* All the elements, in order. */
Tensor *periodic_expand(Machine *machine, const Periodic *periodic);
