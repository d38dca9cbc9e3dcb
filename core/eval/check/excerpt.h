/* The part of a module that one change touches, as it is on one side of the change. */
#pragma once

#include "core/eval/machine/machine.h"
#include "core/ir/journal.h"

typedef VEC(const Op *) OpList;

typedef struct Excerpt {
    OpList ops;        /* none of them is nested in another */
    Map members;       /* the same ops */
    ValueList outputs; /* what the rest of the module gets from them; alike on both sides */
    ValueList reads;   /* what they and the outputs take from the rest */
    Map is_read;
} Excerpt;

/* Fills both sides. `change` must be the last one made, and is left in force. */
void excerpts_find(const Change *change, Excerpt sides[SIDES]);
/* Adds an op that the change leaves as it is. */
void excerpt_add(Excerpt *excerpt, const Op *op);
/* Appends the values that the op, or any op nested in it, takes from outside it. */
void op_outer_reads(const Op *op, ValueList *reads);
void excerpt_free(Excerpt *excerpt);
