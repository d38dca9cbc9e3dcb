/* Small modules on which to try a pattern. Each is one function, with the root of the left side at
 * %r. The pattern need not match there: its guards have the last word. */
#pragma once

#include "core/rewrite/context.h"

typedef struct InstanceVisitor {
    bool (*visit)(void *context, Span module); /* false to stop */
    void *context;
} InstanceVisitor;

enum { ENUMERATED_RANK = 4 };

/* Up to what rank of the root nothing was left to the sample; -1 if not even at rank 0. */
typedef struct Coverage {
    int every_permutation, every_axis;
    bool falls_short; /* the left side has ranks from 3 on, and only lower ones could be built */
} Coverage;

/* For a written rule, smallest first: every permutation and choice of axes with equal extents, and
 * a seeded sample with distinct and unit ones, extra users and other dialects. */
Coverage instances_of_rule(Context *context, const Pattern *pattern,
                           const InstanceVisitor *visitor);

/* Two left sides that share ops: the second has its root at a term of the first. */
typedef struct Overlap {
    const WrittenRule *first, *second; /* the second may be NULL */
    const struct Term *joint;
    Dialect dialect; /* of T; DIALECT_COMMON to go by the ops */
} Overlap;

/* A seeded sample of `tries` for each rank from `least_rank` to `most_rank`. */
typedef struct Sample {
    int least_rank, most_rank, tries;
    bool has_extra_users; /* in some */
} Sample;

void instances_of_overlap(Context *context, const Overlap *overlap, Sample sample,
                          const InstanceVisitor *visitor);

/* variants.c: the module, and then the same with other permutations in the transposes that read an
 * argument or are returned. */
void instances_of_example(Context *context, Span example, const InstanceVisitor *visitor);
