/* How often an op runs: the trips of the loops around it, times the calls of its function. */
#pragma once

#include "core/ir/ir.h"

/* For module_open: reads the loops and calls among `ops`, which are described and in source order.
 * Blocks and functions keep the answers, which rewrites do not change. */
void trips_record(Module *module, Op *const *ops, size_t count);
/* Whether it is named as a call is, in any dialect. */
bool op_is_named_call(const Op *op);
/* Visits the calls of the function that are in the source and remain. */
void visit_calls_of(const Scope *scope, void (*visit)(void *context, Op *call), void *context);

Trips trips_times(Trips a, Trips b);
/* For one run of the block's function. */
Trips trips_in_function(const Block *block);
/* The sum over the calls that remain. A function that nothing calls runs once. */
Trips trips_of_function(const Scope *scope);
Trips trips_of_block(const Block *block);
