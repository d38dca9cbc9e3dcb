/* The transposes that remain, in groups of alike ones: the same op, permutation, type and trips,
 * between ops of the same names, and with the same blockers. */
#pragma once

#include "core/analysis/blockers.h"
#include "core/analysis/cost.h"
#include "core/analysis/plan.h"

typedef struct TransposeGroup {
    Op **members; /* in source order; `blockers` are those of the first */
    size_t count;
    Cost cost;
    Blockers blockers;
    const char *location; /* of the first */
} TransposeGroup;

/* It points into the module, so it is good until that changes. */
typedef struct TransposeGroups {
    VEC(TransposeGroup) groups; /* costliest first */
    Cost rest;                  /* of the transposes that are in none */
    Arena arena;
} TransposeGroups;

/* Starts with the costliest, and leaves out those that remain once `limit` have been looked into.
 */
TransposeGroups transpose_groups_find(const Module *module, const RewriteOptions *options,
                                      size_t limit, const Progress *progress);
/* Just the group of this transpose. */
TransposeGroups transpose_group_of(Op *transpose, const RewriteOptions *options,
                                   const Progress *progress);
void transpose_groups_free(TransposeGroups *groups);

/* alike.c */

/* The steps of `pattern` at or beside each transpose that is alike to the one at `place`, or to the
 * first that `place` uses. False if there is no such transpose. The caller frees the plan. */
bool transposes_plan_alike(const Pattern *pattern, Op *place, const RewriteOptions *options,
                           const Progress *progress, Plan *plan);

/* report.c */

typedef enum GroupColumn {
    COLUMN_COUNT,
    COLUMN_BYTES,
    COLUMN_TRIPS,
    COLUMN_ADDRESS,
    COLUMN_PERMUTATION,
    COLUMN_SHAPE,
    COLUMN_LOCATION,
    GROUP_COLUMNS,
} GroupColumn;

extern const char *const group_column_titles[GROUP_COLUMNS];

void transpose_group_print_column(Buffer *out, const TransposeGroup *group, GroupColumn column);
/* The widths that line the columns up, but for the rare long cell. */
void transpose_groups_measure(const TransposeGroups *groups, int widths[GROUP_COLUMNS]);
/* "%43: up, an argument; down, ...", without a line end. */
void transpose_print_blockers(Buffer *out, const Op *transpose, const Blockers *blockers);
/* A table, with each group's blockers under its row. */
void transpose_groups_print(Buffer *out, const TransposeGroups *groups);
/* A line for each of the few costliest groups; nothing if no transpose is left. */
void transposes_print_main_blockers(Buffer *out, const Module *module,
                                    const RewriteOptions *options, const Progress *progress);

/* possible.c */

/* Whole lines that say how to declare such an op. */
void possible_transpose_advise(Buffer *out, const Op *op);
/* "and 12 ops that may be transposes: my.permute", then that advice; nothing if there are none. */
void possible_transposes_print(Buffer *out, const Module *module);
