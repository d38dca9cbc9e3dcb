/* A run of transposes as a braid: a row for each axis, with its name and extent at each value.
 *
 *     %x    [2,0,1] %t
 *     0 a=2 ────╲╱─ c=4
 *     1 b=3 ─╲╱─╱╲─ a=2
 *     2 c=4 ─╱╲──── b=3 */
#pragma once

#include "core/view/axis_names.h"

/* Each op of `chain` is a valid transpose with a constant permutation, and the operand of the next.
 * The drawing starts at the pen's row. */
void wires_draw(Canvas *canvas, AxisNames *names, const Op *const *chain, int count);
