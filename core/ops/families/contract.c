/* A product of two vectors added to a third, with a map from its loops to each. */
#include "core/ops/verify/loops.h"

static bool verify(Verifier *verifier)
{
    enum { LEFT, RIGHT, ACCUMULATOR, MAP_COUNT };
    Loops loops;
    if (!has_kind(verifier, operand_type(verifier, LEFT), TYPE_VECTOR) ||
        !has_kind(verifier, operand_type(verifier, RIGHT), TYPE_VECTOR) ||
        !same_types(verifier, operand_type(verifier, ACCUMULATOR), result_type(verifier)) ||
        !read_loops(verifier, MAP_COUNT, &loops))
        return false;
    Ints indices[MAP_COUNT];
    for (size_t i = 0; i < MAP_COUNT; i++) {
        AffineMap map;
        if (!bind_loops(verifier, i, &loops, &map))
            return false;
        if (!is_projected_permutation(&map, false))
            return refuse(verifier, "indexing map %zu should only select and reorder loops", i);
        indices[i] = map.results;
    }
    bool contracts = false;
    for (int loop = 0; loop < loops.extents.count; loop++) {
        const bool left = ints_find(&indices[LEFT], loop) >= 0;
        const bool right = ints_find(&indices[RIGHT], loop) >= 0;
        const bool summed = left && right && loops.is_reduction.at[loop];
        if (!left && !right)
            return refuse(verifier, "loop %d indexes neither of the two factors", loop);
        if (summed == (ints_find(&indices[ACCUMULATOR], loop) >= 0))
            return refuse(verifier, "loop %d should %sindex the accumulator", loop,
                          summed ? "not " : "");
        contracts |= summed;
    }
    return contracts || refuse(verifier, "no reduction loop indexes both factors");
}

static bool infer(Verifier *verifier, Shape *shape)
{
    const Type *accumulator = operand_type(verifier, 2);
    shape->known = true;
    add_other_extents(shape, accumulator, &(Ints){0});
    return true;
}

const Family contract_family = {
    "contract",
    "a contraction",
    .least_operands = 3,
    .traits = IS_MASKABLE,
    .other_fields = {FIELD_INDEXING_MAPS, FIELD_ITERATOR_TYPES, FIELD_KIND},
    .needs = {FIELD_INDEXING_MAPS},
    .infer = infer,
    .verify = verify,
};
