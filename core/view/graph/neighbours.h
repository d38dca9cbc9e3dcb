/* An op's neighbours within its own region. What a nested op uses counts as used by the op that
 * holds it. Each walk here is bounded, so that a value with a million users costs no more than one
 * with a hundred. */
#pragma once

#include "core/ops/op_def.h"

enum { MAX_INPUTS = 10, MAX_USERS = 100 };

typedef struct Inputs {
    Value *at[MAX_INPUTS];
    int count;
    size_t left_out;
} Inputs;

typedef struct Users {
    Op *at[MAX_USERS]; /* each once; in source order unless there are more */
    int count;
    bool has_more;
} Users;

/* Its operands, then the values that its regions take from outside. */
Inputs op_inputs(const Op *op);
void value_users(const Value *value, const Region *region, Users *users);
/* The op of `region` that defines the value, or NULL. */
Op *value_producer(const Value *value, const Region *region);
/* Whether the input is a transpose's constant permutation. */
bool op_spells_input(const Op *op, int index);
/* Source order of two live ops of one region, for qsort on `Op *`. */
int op_compare_order(const void *a, const void *b);
/* From `op` on in its block, or else the last one there. `op` may be NULL. */
Op *op_first_with_operand(Op *op);
