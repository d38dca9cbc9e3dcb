/* A function in two versions, and the things that are found out about it. */
#pragma once

#include "core/analysis/plan.h"
#include "core/eval/check/experiment.h"

/* The body of a function, or the ops of a fragment. Either side may be NULL. */
typedef struct Pair {
    const Block *bodies[SIDES];
    /* From pairs_judge. A private function that is left to its callers is not judged. */
    bool is_judged;
    CheckResult result;
    Buffer parting;
} Pair;

typedef VEC(Pair) Pairs;

static inline Op *body_owner(const Block *body)
{
    return body->region->owner;
}

static inline bool pair_is_whole(const Pair *pair)
{
    return pair->bodies[SIDE_BEFORE] && pair->bodies[SIDE_AFTER];
}

static inline const Scope *pair_scope(const Pair *pair)
{
    return pair->bodies[pair->bodies[SIDE_BEFORE] ? SIDE_BEFORE : SIDE_AFTER]->region->scope;
}

/* pairs.c */
Pairs pair_functions(const Module *before, const Module *after);
void pairs_free(Pairs *pairs);

/* judge.c. Gives the worst answer, and does no more than it takes to tell what is `wanted`. */
typedef enum Wanted { WANTS_ANSWER, WANTS_PARTING, WANTS_EVERY_PAIR } Wanted;

CheckAnswer pairs_judge(Pairs *pairs, CheckEffort effort, const Progress *progress, Wanted wanted);

/* elided.c */
typedef enum ElidedOrder { ELIDED_BY_DEFINITION, ELIDED_BY_USE, ELIDED_ORDERS } ElidedOrder;

/* Adds to `keys`, which is as ProbeSettings.elided. True if the types come in the same order. */
bool pair_elided_constants(const Pair *pair, ElidedOrder order, Map *keys);

/* same_ops.c. Without `elided`, such constants go by their types. */
bool pair_has_same_ops(const Pair *pair, Identities *identities, const Map *elided,
                       bool *met_elided);

/* values.c */
typedef struct Checking {
    CheckEffort effort;
    const Progress *progress;
    const Map *elided;
    Catalog *catalog;
} Checking;

/* `parting`, unless NULL, gets what pair_find_parting says of a difference. */
CheckResult pair_check(const Pair *pair, const Checking *checking, Buffer *parting);

/* parting.c: "they part at %4 (tosa.transpose) before and ...; %4 is %7 transposed by [2, 0, 1]" */
const Value *pair_find_parting(Buffer *out, const Experiment *experiment);

/* op_diff.c: a `-` line for each op that is gone or changed, and a `+` line for each new one. */
void pair_print_diff(Buffer *out, const Pair *pair);

/* globals.c */
/* The same for the ops beside the functions. */
void globals_print_diff(Buffer *out, const Module *before, const Module *after);
/* Other modules may read a public global, so it counts even if no function here does. */
CheckResult globals_judge(const Module *before, const Module *after);

/* fingerprints.c */
/* An op's hashes, none of which depends on names or on the order of independent ops. */
typedef struct Fingerprint {
    const Op *op;
    uint64_t own;  /* op_identity */
    uint64_t near; /* with that of its operands' producers */
    uint64_t deep; /* with all that it is computed from */
} Fingerprint;

typedef struct Fingerprints {
    VEC(Fingerprint) ops; /* in source order */
    Map places;           /* op to its index, from 1 */
} Fingerprints;

/* `known`, which may be NULL, keeps the identities of the file's own ops from call to call. */
Fingerprints fingerprints_of(const Block *body, Map *known);
/* NULL for an op that is not in the body, and for NULL. */
Fingerprint *fingerprint_of(const Fingerprints *prints, const Op *op);
/* What Fingerprint.deep of the op is, given that of the ops before it. */
uint64_t fingerprints_deep_hash(const Fingerprints *prints, const Op *op);
uint64_t fingerprints_value_hash(const Fingerprints *prints, const Value *value);
void fingerprints_free(Fingerprints *prints);

/* route.c */
typedef enum RouteEnd { ROUTE_SAME, ROUTE_FOUND, ROUTE_NOT_FOUND } RouteEnd;

/* Looks for steps of the enabled patterns that lead from one side to the other. It takes from
 * `*budget`, which counts ops looked at. The caller frees the plan. */
RouteEnd pair_find_route(const Pair *pair, const RewriteOptions *options, int64_t *budget,
                         const Progress *progress, Plan *plan);
