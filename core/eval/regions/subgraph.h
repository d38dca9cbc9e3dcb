/* The terms between two views and what they have in common. */
#pragma once

#include "core/eval/machine/machine.h"

typedef struct Member {
    const Term *term;
    bool is_free;     /* it stands for any elements, and its operands play no part */
    bool is_common;   /* both sides depend on it */
    size_t last_user; /* index of the last member that reads it; SIZE_MAX for a top */
    int64_t summed;   /* the length of a sum of products in which it is the weight, or 0 */
} Member;

typedef struct Subgraph {
    const View *tops[SIDES];
    VEC(Member) members; /* operands first */
    Map places;          /* term to its index in `members` */
    const Op *unknown;   /* an op that cannot be run, and that only one side depends on */
    double work;         /* about what it takes to run it in full */
} Subgraph;

enum { EVERY_LEVEL = 1 << 30 };

/* Goes down from the tops to the terms that both depend on, and `levels` further. False if that
 * takes more than `limit` terms. End it with subgraph_free in either case. */
bool subgraph_find(Subgraph *region, const View *const tops[SIDES], int levels, size_t limit,
                   Catalog *catalog);
size_t subgraph_place(const Subgraph *region, const Term *term);
/* The same for regions that differ only in which terms are free. */
uint64_t subgraph_hash(const Subgraph *region);
void subgraph_free(Subgraph *region);
