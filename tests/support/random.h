/* Seeded random numbers, the same on every machine: `Random random = {seed};`. */
#pragma once

#include "core/base/permutation.h"

typedef struct Random {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);
/* From 0 to bound - 1. */
int random_below(Random *random, int bound);
/* From low to high, both included. */
int random_between(Random *random, int low, int high);
void random_fill(Random *random, void *bytes, size_t size);
Perm random_perm(Random *random, int rank);
