/* Finds what two sequences have in common, for diffs of lines and of tokens. */
#pragma once

#include "core/base/memory.h"
#include "core/base/span.h"

typedef struct Item {
    Span text;
    bool shared;
} Item;

typedef VEC(Item) Items;

/* Sets `shared` on a common subsequence: the longest for short sequences, and for long ones one
 * that is anchored on the items that occur once on each side. */
void items_align(Items *before, Items *after);
