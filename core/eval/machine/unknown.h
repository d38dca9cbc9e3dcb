/* Stands in for an op whose meaning is unknown. Its results are fresh inputs, and the same op on
 * equal inputs gets the same ones again, on either side of a probe. */
#pragma once

#include "core/eval/machine/machine.h"

bool run_unknown(Machine *machine, const Op *op);
/* For an op that names a constant global without data. No other op can write or alias that. */
Tensor *guess_elided_global(Machine *machine, const Op *op);
/* An unknown op that only one side ran on its inputs, or NULL. With `effects_only`, ops that are
 * known to have no effect do not count. */
const Assumption *unmatched_assumption(const Probe *probe, bool effects_only);
/* Whether it makes more of the sign of a zero than the sign of a zero or of an infinity. */
bool op_shows_zero_signs(const Op *op);
