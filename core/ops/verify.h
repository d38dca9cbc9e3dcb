/* The verifier: the rules that upstream holds each typed op to. */
#pragma once

#include "core/ops/op_def.h"

/* Why the op is not valid, or NULL; the text lives as long as the module. It requires what
 * op_describe establishes: a description, a number of operands within its bounds, and a type
 * for each operand and result, except those of a return or a call. */
const char *op_find_fault(const Op *op);
