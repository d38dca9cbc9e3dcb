/* A function in two versions, and the things that are found out about it. */
#pragma once

#include "core/analysis/plan.h"
#include "core/eval/check/experiment.h"

/* The body of a function, or the ops of a fragment. Either side may be NULL. */
typedef struct Pair {
    const Block *bodies[SIDES];
} Pair;

typedef VEC(Pair) Pairs;

static inline Op *body_owner(const Block *body)
{
    return body->region->owner;
}

/* values.c */
/* `parting`, which may be NULL, gets what pair_find_parting says of a difference. */
CheckResult pair_check(const Pair *pair, CheckEffort effort, const Progress *progress,
                       Buffer *parting);

/* parting.c: "they part at %4 (tosa.transpose) before and ...; %4 is %7 transposed by [2, 0, 1]" */
void pair_find_parting(Buffer *out, const Experiment *experiment);

/* op_diff.c: a `-` line for each op that is gone or changed, and a `+` line for each new one. */
void pair_print_diff(Buffer *out, const Pair *pair);
/* The same for the ops beside the functions, such as globals. */
void globals_print_diff(Buffer *out, const Module *before, const Module *after);

/* lineup.c */
/* An op's hashes, none of which depends on names or on the order of independent ops. */
typedef struct Likeness {
    const Op *op;
    uint64_t own;  /* op_identity */
    uint64_t near; /* with that of its operands' producers */
    uint64_t deep; /* with all that it is computed from */
} Likeness;

typedef struct Lineup {
    VEC(Likeness) ops; /* in source order */
    Map places;        /* op to its index, from 1 */
} Lineup;

Lineup lineup_of(const Block *body);
/* NULL for an op that is not in the body, and for NULL. */
Likeness *lineup_find(const Lineup *lineup, const Op *op);
/* What Likeness.deep of the op is, given that of the ops before it. */
uint64_t lineup_deep_hash(const Lineup *lineup, const Op *op);
uint64_t lineup_value_hash(const Lineup *lineup, const Value *value);
/* Of what a body gives and does: dead and repeated pure ops play no part. 0 if that cannot be told,
 * as with several blocks. */
uint64_t computation_hash(const Block *body);
void lineup_free(Lineup *lineup);

/* route.c */
typedef enum RouteEnd { ROUTE_SAME, ROUTE_FOUND, ROUTE_NOT_FOUND } RouteEnd;

/* Looks for steps of the enabled patterns that lead from one side to the other. It takes from
 * `*budget`, which counts ops looked at. The caller frees the plan. */
RouteEnd pair_find_route(const Pair *pair, const RewriteOptions *options, int64_t *budget,
                         const Progress *progress, Plan *plan);
