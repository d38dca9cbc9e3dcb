/* The choices that go into one instance after another. Those of the kinds that are enumerated run
 * through all their combinations, as the digits of a counter do; the rest are a seeded sample. */
#pragma once

#include <stdbool.h>

#include "core/base/memory.h"

/* From the first to be enumerated to the last. */
typedef enum ChoiceKind {
    CHOICE_NONE,
    CHOICE_PERMUTATION, /* and what decides the rank of one */
    CHOICE_AXIS,        /* that a rule computes with */
    CHOICE_DETAIL,      /* never enumerated */
} ChoiceKind;

typedef struct Digit {
    int value, count;
} Digit;

/* Set the first two and zero the rest; its owner frees `digits`. */
typedef struct Chooser {
    ChoiceKind enumerates; /* this kind and those before it */
    uint64_t seed;
    VEC(Digit) digits;
    size_t next;
    bool sampled[CHOICE_DETAIL + 1]; /* whether a choice of the kind was left to chance */
} Chooser;

/* A number below `count`, which is positive. */
int choose(Chooser *chooser, ChoiceKind kind, int count);
/* Makes the same enumerated choices again. */
void chooser_repeat(Chooser *chooser);
/* Goes on to the next combination. False after the last, and then it is at the first again. */
bool chooser_advance(Chooser *chooser);
