/* How a pack lays out a plain tensor, or an unpack finds one. The packed tensor has an outer axis
 * for each plain one, in the order `outer`, and then an inner axis for each tile. */
#pragma once

#include "core/ops/layouts/mixed_list.h"

typedef struct Tiling {
    Perm outer;      /* the plain axis that each outer axis counts the tiles of */
    Ints tiled;      /* the plain axis that each tile is cut from */
    MixedList tiles; /* their sizes */
    /* Operands, by index. */
    size_t destination, plain, packed;
    int padding; /* -1 for none */
} Tiling;

static inline bool op_has_tiling(const Op *op)
{
    return op_kind(op) == OP_PACK || op_kind(op) == OP_UNPACK;
}

/* Why it is malformed, or NULL. */
const char *tiling_read(const Op *op, Tiling *tiling);
/* For when the plain tensor becomes T(itself, perm). */
void tiling_permute_plain(Tiling *tiling, const Perm *perm);
/* The same for the packed one. False if an outer axis would go among the inner ones. */
bool tiling_permute_packed(Tiling *tiling, const Perm *perm);
