/* What is to blame in a run of the tool, and a smaller input on which it still is. */
#pragma once

#include "core/compiler/ending.h"
#include "core/ir/ir.h"

/* Zero-initialise it; its owner calls blame_free. */
typedef struct Blame {
    EndingKind ending; /* ENDING_FINISHED stands for a rewrite that changes values */
    char *pass, *pattern;
} Blame;

typedef enum BlameEnd { BLAME_FOUND, BLAME_NONE, BLAME_UNSURE, BLAME_INTERRUPTED } BlameEnd;

/* The first rewrite that changes values, or else a bad end. `input` is the state at stop 0, and
 * `before` gets the stop before that rewrite. */
BlameEnd blame_find(Blame *blame, Stepper *stepper, const Module *input, const Progress *progress,
                    size_t *before);
void blame_free(Blame *blame);
/* "Pattern (pass P) changes values", "crash in pass P" */
void blame_print(Buffer *out, const Blame *blame);
/* Appends the least part of `input` that it finds to bring the same blame. `suspect` is where to
 * start, or NULL. False if it was interrupted, and then the text may shrink further. */
bool blame_reduce(Buffer *out, const Blame *blame, const Tool *tool, Module *input, Op *suspect,
                  const Progress *progress);
