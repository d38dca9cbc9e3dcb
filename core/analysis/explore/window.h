/* The part of a function that the search of one group looks at, so that a step costs the same in a
 * function of any size. It holds every op that the steps so far changed or may have given a match,
 * and all that they made. After a step that reaches further, the search starts in a wider one. */
#pragma once

#include "core/analysis/op_set.h"
#include "core/analysis/trial.h"

/* Set the first three, call window_require and window_widen, and in the end window_free. */
typedef struct Window {
    const RewriteOptions *options;
    const Op *within;      /* a function or Module.root; the window never grows past it */
    uint32_t first_new_id; /* ops from this id on are the trial's */

    const Block *block; /* NULL when the window is all of `within` */
    OpSet units;        /* ops of that block in the starting state; each stands with its regions */
    size_t size;        /* in ops, in the starting state */
    OpSet missing;      /* for window_widen to add */
    VEC(Op *) ops;      /* filled by window_list */
} Window;

void window_require(Window *window, Op *op);
/* In the starting state: takes in what is missing, and neighbours until its size has doubled. */
void window_widen(Window *window, size_t ops_within);
/* Whether it holds all that the change, which is the latest, can affect. */
bool window_covers(Window *window, const Change *change);
/* Lists its live ops in `ops`, in source order. */
void window_list(Window *window, const Trial *trial);
void window_free(Window *window);
