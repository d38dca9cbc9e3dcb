/* Pairs the values of two programs while they run without data.
 *
 * A value of the second program whose term is new is compared with the values near it in the first,
 * by running only the region between the two and what they have in common, on free inputs. If one
 * agrees it takes the new value's place, so that all that follows is the same terms again. */
#pragma once

#include "core/eval/check/trials.h"

typedef struct Held {
    const Value *value;
    const View *view;
    uint64_t shape; /* a hash */
} Held;

/* What is known about a term. */
typedef struct Standing {
    Held first;           /* the first value that held it, or that came of it */
    VEC(uint32_t) users;  /* in the first program */
    VEC(Held) holders;    /* in the first program */
    const Term *support;  /* of a new term: the latest old one that it depends on and that varies */
    int depth;            /* of a new term: its longest chain of new ones */
    uint32_t last_search; /* that visited it */
} Standing;

/* Set the first group, zero the rest, and end with pairing_free. */
typedef struct Pairing {
    const Experiment *experiment;
    Terms *terms;
    int levels;    /* as in subgraph_find */
    double budget; /* for all regions; 0 leaves values unpaired */

    VEC(Standing) standings; /* by term */
    Map views[SIDES];        /* by value */
    VEC(Held) constants;
    size_t old_count; /* of the terms that the first program made */
    Map findings;     /* by subgraph_hash, from 1 */
    uint32_t searches;
    size_t paired, regions_run;
    double explained;
    bool interrupted;
} Pairing;

Watcher pairing_watcher(Pairing *pairing);
/* What the two do on free inputs. */
Finding pairing_compare(Pairing *pairing, const View *before, const View *after);
void pairing_free(Pairing *pairing);
