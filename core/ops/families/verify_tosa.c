/* The rules for TOSA's ops that move or reduce data. In its lists, -1 stands for an unknown. */
#include "core/ops/families/verify_rules.h"

/* What the result's shape should be, given the list that the op's attribute or operand holds. */
typedef struct Shaping {
    const Type *input;
    Ints list, extents;
    bool known; /* the list is constant and the input ranked */
} Shaping;

static bool read_shaping(Verifier *verifier, Field field, int per_axis, Shaping *shaping)
{
    const Type *input = shaping->input = operand_type(verifier, 0);
    const Type *ranked = input->ranked ? input : result_type(verifier);
    shaping->known = false;
    type_extents(input, &shaping->extents);
    if (!has_rank(verifier, "the result", result_type(verifier), ranked->rank))
        return false;
    if (field_is_dynamic(verifier->op, field))
        return true;
    shaping->known = input->ranked;
    return read_list(verifier, field, &shaping->list) &&
           (!ranked->ranked ||
            has_length(verifier, field, &shaping->list, per_axis * ranked->rank)) &&
           all_at_least(verifier, field, &shaping->list, DYNAMIC_EXTENT);
}

static bool has_shaped_result(Verifier *verifier, const Shaping *shaping)
{
    return !shaping->known ||
           has_shape(verifier, "the result", result_type(verifier), &shaping->extents);
}

static bool verify_slice(Verifier *verifier)
{
    Shaping start;
    Shaping sizes;
    return read_shaping(verifier, FIELD_START, 1, &start) &&
           read_shaping(verifier, FIELD_SIZES, 1, &sizes) &&
           (!sizes.known || has_shape(verifier, "the result", result_type(verifier), &sizes.list));
}

static bool verify_pad(Verifier *verifier)
{
    Shaping pad;
    if (!read_shaping(verifier, FIELD_PADDING, 2, &pad))
        return false;
    for (int i = 0; pad.known && i < pad.extents.count; i++) {
        const int64_t *sides = &pad.list.at[2 * i];
        int64_t *extent = &pad.extents.at[i];
        *extent = *extent < 0 || sides[0] < 0 || sides[1] < 0
                      ? DYNAMIC_EXTENT
                      : saturating_add(*extent, saturating_add(sides[0], sides[1]));
    }
    return has_shaped_result(verifier, &pad);
}

static bool verify_tile(Verifier *verifier)
{
    Shaping tile;
    if (!read_shaping(verifier, FIELD_MULTIPLES, 1, &tile))
        return false;
    for (int i = 0; tile.known && i < tile.extents.count; i++) {
        int64_t *extent = &tile.extents.at[i];
        *extent = *extent < 0 || tile.list.at[i] < 0
                      ? DYNAMIC_EXTENT
                      : saturating_multiply(*extent, tile.list.at[i]);
    }
    return has_shaped_result(verifier, &tile);
}

static bool verify_reshape(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    if (!same_element_counts(verifier, operand_type(verifier, 0), result))
        return false;
    if (field_is_dynamic(verifier->op, FIELD_NEW_SHAPE))
        return true;
    Ints shape;
    if (!read_list(verifier, FIELD_NEW_SHAPE, &shape))
        return false;
    /* Some releases write an unknown extent as the least 64-bit integer. */
    for (int i = 0; i < shape.count; i++)
        shape.at[i] = shape.at[i] == INT64_MIN ? DYNAMIC_EXTENT : shape.at[i];
    return all_at_least(verifier, FIELD_NEW_SHAPE, &shape, DYNAMIC_EXTENT) &&
           has_shape(verifier, "the result", result, &shape);
}

/* Reverses and reductions take axis 0 of rank 0 too. */
static bool verify_along_axis(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    const Type *input = operand_type(verifier, 0);
    int64_t axis;
    if (input->ranked && input->rank == 0 && op_int(verifier->op, FIELD_AXIS, &axis) && axis == 0)
        return same_shapes(verifier, input, result);
    if (!read_axis(verifier, input->ranked ? input : result, &axis))
        return false;
    Ints extents;
    type_extents(input->ranked ? input : result, &extents);
    if (verifier->op->def->kind == OP_REDUCE)
        extents.at[axis] = 1;
    return has_shape(verifier, "the result", result, &extents);
}

bool verify_tosa(Verifier *verifier)
{
    static bool (*const rules[OP_KIND_COUNT])(Verifier *) = {
        [OP_RESHAPE] = verify_reshape, [OP_SLICE] = verify_slice,
        [OP_PAD] = verify_pad,         [OP_REVERSE] = verify_along_axis,
        [OP_TILE] = verify_tile,       [OP_REDUCE] = verify_along_axis,
    };
    return same_elements(verifier, operand_type(verifier, 0), result_type(verifier)) &&
           rules[verifier->op->def->kind](verifier);
}
