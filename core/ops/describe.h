/* Gives an op its description and its values their types, from its text alone. The reader's
 * ops and those that rewrites make both come through here, so they are understood alike. */
#pragma once

#include "core/ops/op_def.h"

/* The op must be in a block. A typed op whose text contradicts itself gets a fault. */
void op_describe(Op *op);
/* Runs the verifier on a described op, once its regions and operands are described too. */
void op_verify(Op *op);
