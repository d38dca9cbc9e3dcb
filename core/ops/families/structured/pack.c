/* Cuts a tensor into tiles, or puts it together again (core/ops/layouts/tiling.h). */
#include <inttypes.h>

#include "core/ops/layouts/tiling.h"
#include "core/ops/verify/verifier.h"
#include "core/text/type_reader.h"

/* Earlier releases allow more tiles than it takes. */
static bool has_enough_tiles(Verifier *verifier, const Tiling *tiling, int axis)
{
    const Type *packed = operand_type(verifier, tiling->packed);
    const int64_t extent = operand_type(verifier, tiling->plain)->extents[tiling->outer.axis[axis]];
    const int tile = ints_find(&tiling->tiled, tiling->outer.axis[axis]);
    const int64_t size = tile < 0 ? 1 : mixed_list_extent(&tiling->tiles, tile);
    if (extent <= 0 || size < 0)
        return true;
    const int64_t needed = (extent - 1) / size + 1;
    if (packed->extents[axis] != DYNAMIC_EXTENT && packed->extents[axis] < needed)
        return refuse(verifier, "axis %d of %s should be %" PRId64, axis, shown_type(packed).text,
                      needed);
    return tiling->packed == 0 || tiling->padding >= 0 || extent % size == 0 ||
           refuse(verifier,
                  "tiles of %" PRId64 " do not fill %" PRId64 ", and it has no padding value", size,
                  extent);
}

static bool verify(Verifier *verifier)
{
    Tiling tiling;
    const char *fault = tiling_read(verifier->op, &tiling);
    if (fault)
        return refuse(verifier, "%s", fault);
    const Type *plain = operand_type(verifier, tiling.plain);
    const Type *packed = operand_type(verifier, tiling.packed);
    const Type *destination = operand_type(verifier, tiling.destination);
    if (!is_ranked(verifier, plain) || !is_ranked(verifier, packed) ||
        !same_elements(verifier, plain, packed) ||
        !are_axes(verifier, "inner_dims_pos", &tiling.tiled, plain) ||
        !has_rank(verifier, "the packed tensor", packed, plain->rank + tiling.tiled.count))
        return false;
    for (int i = 0; i < tiling.tiled.count; i++) {
        const int64_t size = mixed_list_extent(&tiling.tiles, i);
        if (!size || !extents_agree(size, packed->extents[plain->rank + i]))
            return refuse(verifier, "axis %d of %s should be the size of a tile, which is not 0",
                          plain->rank + i, shown_type(packed).text);
    }
    for (int axis = 0; axis < plain->rank; axis++)
        if (!has_enough_tiles(verifier, &tiling, axis))
            return false;
    return has_results(verifier, destination->kind == TYPE_TENSOR) &&
           (!verifier->op->result_count ||
            same_types(verifier, destination, result_type(verifier)));
}

static const Type *implied_type(const Op *op, const Signature *signature, size_t index)
{
    Span tiles;
    const bool is_tile =
        op_field_site(op, FIELD_SIZES, &tiles) && op->text + op->operands[index].at > tiles.data;
    return is_tile ? type_read(op_scope(op), SPAN("index")) : signature->slots[0].type->element;
}

const Family pack_family = {
    "pack",
    "a pack",
    .least_operands = 2,
    .is_variadic = true,
    .traits = COUNTS_RESULTS | ABSORBS_OPERANDS | ABSORBS_RESULT,
    .other_fields = {FIELD_PERMUTATION, FIELD_DIMENSIONS, FIELD_SIZES},
    .needs = {FIELD_SIZES},
    .implied_type = implied_type,
    .verify = verify,
};

const Family unpack_family = {
    "unpack",
    "an unpack",
    .least_operands = 2,
    .is_variadic = true,
    .traits = COUNTS_RESULTS | ABSORBS_OPERANDS | ABSORBS_RESULT,
    .other_fields = {FIELD_PERMUTATION, FIELD_DIMENSIONS, FIELD_SIZES},
    .needs = {FIELD_SIZES},
    .implied_type = implied_type,
    .verify = verify,
};
