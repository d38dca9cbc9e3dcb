/* Repeats its whole operand some number of times along each axis. */
#include "core/ops/verify/verifier.h"

static bool infer(Verifier *verifier, Shape *shape)
{
    Ints multiples;
    if (!read_shaping(verifier, FIELD_MULTIPLES, 1, &multiples, shape))
        return false;
    for (int i = 0; shape->known && i < shape->extents.count; i++) {
        int64_t *extent = &shape->extents.at[i];
        *extent = *extent < 0 || multiples.at[i] < 0
                      ? DYNAMIC_EXTENT
                      : saturating_multiply(*extent, multiples.at[i]);
    }
    return true;
}

const Family tile_family = {
    "tile",
    "a tile",
    "tile",
    .least_operands = 1,
    .axis_fields = {{FIELD_MULTIPLES, FIELD_PER_AXIS, "multiples"}},
    .needs = {FIELD_MULTIPLES},
    .infer = infer,
    .verify = verify_movement,
};
