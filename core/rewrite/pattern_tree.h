/* Narrows the patterns that may start at an op by the ops above it, so that rules whose left sides
 * are not there cost nothing. A branch is grown when it is first taken. */
#pragma once

#include "core/rewrite/context.h"

typedef struct PatternTree {
    Patterns patterns; /* in the order tried */
    OpPath asks;       /* the op that decides the branch; ROOT_PATH for a leaf */
    const struct PatternTree *parent;
} PatternTree;

/* Copies `patterns`. The context owns the tree. */
PatternTree *pattern_tree_create(Context *context, const Patterns *patterns,
                                 const PatternTree *parent);
/* Those of the tree's patterns that can match at `root`, and perhaps others. */
const Patterns *pattern_tree_narrow(Context *context, const PatternTree *tree, const Op *root);
