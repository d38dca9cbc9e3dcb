/* What a gather and a scatter share. Indices pick windows of a whole tensor, and a second tensor,
 * the gather's result or the scatter's updates, holds one window for each index. */
#pragma once

#include "core/ops/axes.h"

typedef struct Indexing {
    Ints windows;             /* the second tensor's axes that lie within a window */
    Ints collapsed, batching; /* the whole's axes that a window lacks */
    Ints index_batching;      /* the indices' axes that go with `batching` */
    Ints index_map;           /* the whole's axis for each entry of an index */
    int64_t vector_axis;      /* of the indices; their rank if an index is one number */
} Indexing;

/* A list that is left out is empty, as it is when upstream prints it. False if one is malformed. */
bool indexing_read(const Op *op, Indexing *indexing);
/* The whole's axes that `windows` stand for, in order. */
Ints indexing_kept_axes(const Indexing *indexing, int rank);
/* The axes below `rank` that are not in `taken`, in order. */
Ints other_axes(const Ints *taken, int rank);
/* Whether the listed axes are still in that order after a transpose by `perm`. */
bool order_is_kept(const Ints *axes, const Perm *perm);
