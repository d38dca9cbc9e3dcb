/* Finds the op of one module in another version of it, whose names may all be different. */
#pragma once

#include "core/ir/ir.h"

typedef struct Counterparts Counterparts;
typedef VEC(Op *) OpList;

/* It goes by the modules as they are now, and stays valid while they are rewritten. */
Counterparts *counterparts_create(const Module *recorded, const Module *actual);
void counterparts_free(Counterparts *counterparts);
/* Appends the one op that stands for `op`, or all that might, or none. */
void counterparts_find(Counterparts *counterparts, const Op *op, OpList *found);
