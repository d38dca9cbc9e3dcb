/* The verifier: the rules that upstream holds each typed op to. */
#pragma once

#include "core/ops/op_table.h"

/* Why the op is not valid, or NULL; the text lives as long as the module. It requires what
 * op_describe establishes: a table row, a number of operands within that row's bounds, and a type
 * for each operand and result, except those of a return or a call. */
const char *op_find_fault(const Op *op);
