/* Notices when a run comes back to a state.
 *
 * Hashing a state costs a walk, so only a small module is hashed at every step. A large one keeps
 * a running sum over its ops, and is hashed when that sum recurs: its cycles are seen a lap or two
 * late. Zero-initialise it. */
#pragma once

#include "core/ir/journal.h"

typedef struct StateRecord {
    uint64_t sum;
    uint64_t hash;           /* 0 if it was not taken */
    int32_t ops, fewest_ops; /* relative to the start; the fewest is over the run so far */
    uint32_t cycle_length;
    bool is_smallest; /* it has fewer ops than any state before it */
} StateRecord;

typedef struct Repeats {
    VEC(StateRecord) states; /* state n follows n steps */
    Map sums, hashes;        /* to the latest state that had it */
    bool exact;
} Repeats;

void repeats_start(Repeats *repeats, const Module *module, size_t op_count);
void repeats_record(Repeats *repeats, const Module *module, const Change *change);
/* How many steps ago the latest state occurred before, or 0. */
size_t repeats_cycle_length(const Repeats *repeats);
/* Makes the latest state the start, if the module is large and has never been so small. A cycle
 * through the states before it is then seen a lap later. Returns whether it did. */
bool repeats_forget(Repeats *repeats);
void repeats_rewind(Repeats *repeats, size_t steps);
void repeats_free(Repeats *repeats);
