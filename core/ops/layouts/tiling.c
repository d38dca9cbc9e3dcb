#include "core/ops/layouts/tiling.h"

/* The custom form has the destination last, and the generic form second. */
static bool place_operands(const Op *op, Tiling *tiling)
{
    const bool packs = op->def->kind == OP_PACK;
    size_t others = op->operand_count - 2;
    for (int i = 0; i < tiling->tiles.numbers.count; i++)
        others -= tiling->tiles.numbers.at[i] == MIXED_OPERAND;
    tiling->destination = op->generic ? 1 : op->operand_count - 1;
    tiling->plain = packs ? 0 : tiling->destination;
    tiling->packed = packs ? tiling->destination : 0;
    tiling->padding = others ? 1 + op->generic : -1;
    return others <= packs;
}

const char *tiling_read(const Op *op, Tiling *tiling)
{
    if (!op_ints(op, FIELD_DIMENSIONS, &tiling->tiled) ||
        !mixed_list_read(op, FIELD_SIZES, &tiling->tiles))
        return "its inner_dims_pos or inner_tiles are missing or malformed";
    if (tiling->tiled.count != tiling->tiles.numbers.count)
        return "it should have a tile size for each of its inner_dims_pos";
    if (!place_operands(op, tiling))
        return "its operands do not fit its tile sizes";
    const int rank = op_operand_type(op, tiling->plain)->rank;
    Ints outer;
    Span text;
    tiling->outer = perm_identity(rank);
    if (!op_field(op, FIELD_PERMUTATION, &text) ||
        (op_ints(op, FIELD_PERMUTATION, &outer) &&
         (!outer.count || (outer.count == rank && perm_from_ints(&outer, &tiling->outer)))))
        return NULL;
    return "its outer_dims_perm should hold each axis of the plain tensor once";
}

void tiling_permute_plain(Tiling *tiling, const Perm *perm)
{
    const Perm inverse = perm_inverse(perm);
    tiling->outer = perm_compose(&inverse, &tiling->outer);
    ints_renumber(&tiling->tiled, &inverse);
}

bool tiling_permute_packed(Tiling *tiling, const Perm *perm)
{
    const Tiling old = *tiling;
    const int rank = old.outer.rank;
    for (int i = 0; i < rank; i++)
        if (perm->axis[i] >= rank)
            return false;
    for (int i = 0; i < rank; i++)
        tiling->outer.axis[i] = old.outer.axis[perm->axis[i]];
    for (int i = 0; i < old.tiled.count; i++) {
        const int from = perm->axis[rank + i] - rank;
        tiling->tiled.at[i] = old.tiled.at[from];
        tiling->tiles.numbers.at[i] = old.tiles.numbers.at[from];
        tiling->tiles.operand[i] = old.tiles.operand[from];
    }
    return true;
}
