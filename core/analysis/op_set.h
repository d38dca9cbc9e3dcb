/* A set of ops in the order they were added, and its growth along uses. */
#pragma once

#include "core/rewrite/options.h"

/* Zero-initialise it; its owner calls op_set_free. */
typedef struct OpSet {
    VEC(Op *) ops;
    Map places;
} OpSet;

/* False if `op` is there already, or NULL. */
bool op_set_add(OpSet *set, Op *op);
bool op_set_has(const OpSet *set, const Op *op);
/* Adds the ops whose matches `change` can affect. It looks at the uses now in force, so the change
 * may be made or undone; ops that are erased are added too. */
void op_set_add_around(OpSet *set, const Change *change, const RewriteOptions *options);
void op_set_free(OpSet *set);

/* The op of `block` that is or holds `op`, or NULL. */
Op *op_holder_in(const Block *block, Op *op);
