/* Walks a loop nest over tensors that have data. */
#pragma once

#include "core/eval/loops/loops.h"

enum { MAX_ACCESSES = 4 };

/* A nest as rows along its last long loop, or its longest. `at[i]` is access i's first element in
 * the row. */
typedef struct Rows {
    Ints outer, index;
    int64_t length, points_since_poll;
    size_t count;
    const Access *accesses[MAX_ACCESSES];
    Element *at[MAX_ACCESSES];
    int64_t step[MAX_ACCESSES];
} Rows;

/* The nest must not be empty. Set `count` and `accesses` first. */
bool rows_start(Machine *machine, Rows *rows, const Ints *loops);
/* False at the end, and when the probe is interrupted. */
bool rows_next(Machine *machine, Rows *rows);
