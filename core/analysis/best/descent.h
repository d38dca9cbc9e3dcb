/* What the parts of `best` share. A descent makes moves of several steps, which may go uphill on
 * the way, and keeps a move only if it ends with fewer transposed bytes or transposes. */
#pragma once

#include "core/analysis/op_set.h"
#include "core/analysis/trial.h"
#include "core/ops/axes.h"

typedef struct Descent {
    Trial trial;
    RewriteOptions options;
    RewriteOptions tidying; /* the `default` set */
    Patterns forcing;       /* D.force-sink and D.force-hoist */
    Patterns exposing;
    bool in_order;          /* no elementwise op may take a transpose in by reading out of order */
    bool delays_reshapes;   /* no transpose may become a reshape */
    RewriteOptions probing; /* the rest that best may use */
    const Progress *progress;
    int64_t work, budget;               /* in ops looked at */
    size_t most_members, largest_group; /* allowed, and met so far */
    bool interrupted;
} Descent;

/* descent.c */

/* Counts work, and says whether to go on. */
bool descent_spend(Descent *descent, size_t work);
/* Runs the tidying patterns around the steps from `first` on, and then around its own. */
void descent_tidy(Descent *descent, size_t first);
/* Takes back the steps from `first` on unless they gain something. Returns whether they stay. */
bool descent_keep_if_better(Descent *descent, size_t first);

/* A described op, and the one other layout that a move may give it. */
typedef struct Member {
    Op *op;
    Relayout plan;
    uint32_t piece; /* labelling.c: flipped members stand or fall with those of their piece */
    bool flipped;
} Member;

/* Described ops that share values, with layouts that agree on those values. */
typedef struct LayoutGroup {
    VEC(Member) members;
    Map places; /* from an op to its place among the members */
} LayoutGroup;

/* layout_group.c */

/* Grows a group from `op`, whose values of `role` are to be transposed by `perm`, until it has
 * about `most_members`. */
LayoutGroup layout_group_grow(Op *op, PortRole role, const Perm *perm, size_t most_members);
Member *layout_group_find(const LayoutGroup *group, const Op *op);
void layout_group_free(LayoutGroup *group);
/* Whether it is a transpose of a value, with a constant permutation. `op` may be NULL. */
bool is_known_transpose(const Op *op, Perm *perm);
/* Whether any layout of the value comes at no cost: a scalar, a splat, an empty tensor. */
bool value_has_no_layout(const Value *value);

/* labelling.c */

typedef struct Assumptions {
    /* Ops such as convolutions take any transpose into their attributes. It may prove untrue. */
    bool neighbours_absorb;
    /* Where flipping either end of a transpose removes it and flipping both does not, a cut can
     * count on one end only. */
    bool counts_on_producers;
    bool in_order; /* as in Descent */
} Assumptions;

/* Sets `flipped` and `piece` of each member, so that the fewest bytes are transposed. Returns
 * whether the answer counts on a neighbour that absorbs. */
bool layout_group_label(LayoutGroup *group, Assumptions assumptions);

/* layout_move.c */

/* Tries the layout of each of the transposes among `ops` on the groups on either side of it.
 * Returns whether any move was kept. */
bool descent_move_layouts(Descent *descent, const OpSet *ops);
