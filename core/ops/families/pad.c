/* Surrounds its operand with a value. The amounts are two lists, one of pairs (`padding`), or one
 * with every low amount first (`edges`). */
#include <inttypes.h>

#include "core/ops/verify/verifier.h"

static bool pad_axis(Verifier *verifier, int64_t *extent, int axis, int64_t edges, int64_t interior)
{
    if (*extent == DYNAMIC_EXTENT)
        return true;
    const int64_t gaps = saturating_multiply(*extent ? *extent - 1 : 0, interior);
    *extent = saturating_add(saturating_add(*extent, gaps), edges);
    return *extent >= 0 ||
           refuse(verifier, "the padding leaves axis %d with an extent of %" PRId64, axis, *extent);
}

static bool verify_filler(Verifier *verifier)
{
    const int index = op_field_operand(verifier->op, FIELD_VALUE);
    const Type *filler = index < 0 ? NULL : operand_type(verifier, (size_t)index);
    return !filler || (same_elements(verifier, filler, result_type(verifier)) &&
                       has_rank(verifier, "the padding value", filler, 0));
}

static bool infer_from_sides(Verifier *verifier, Shape *shape)
{
    Ints low, high, interior;
    if (op_field_is_dynamic(verifier->op, FIELD_LOW) ||
        op_field_is_dynamic(verifier->op, FIELD_HIGH))
        return true;
    if (!verify_filler(verifier) || !read_first_list(verifier, FIELD_LOW, &low, shape) ||
        !read_sized_list(verifier, FIELD_HIGH, low.count, &high) ||
        !read_optional_list(verifier, FIELD_INTERIOR, low.count, 0, &interior) ||
        !all_at_least(verifier, FIELD_INTERIOR, &interior, 0))
        return false;
    for (int i = 0; i < low.count; i++)
        if (!pad_axis(verifier, &shape->extents.at[i], i, saturating_add(low.at[i], high.at[i]),
                      interior.at[i]))
            return false;
    return true;
}

/* A pad that names its axes is left to its result type. */
static bool names_its_axes(const Op *op)
{
    Span text;
    return op_field_operand(op, FIELD_DIMENSIONS) >= 0 || op_field(op, FIELD_DIMENSIONS, &text);
}

static bool infer(Verifier *verifier, Shape *shape)
{
    if (op_describes(verifier->op, FIELD_LOW))
        return infer_from_sides(verifier, shape);
    if (names_its_axes(verifier->op))
        return true;
    const bool in_pairs = op_describes(verifier->op, FIELD_PADDING);
    Ints amounts;
    if (!read_shaping(verifier, in_pairs ? FIELD_PADDING : FIELD_EDGES, 2, &amounts, shape))
        return false;
    const int rank = shape->extents.count;
    for (int i = 0; shape->known && i < rank; i++) {
        const int64_t low = amounts.at[in_pairs ? 2 * i : i];
        const int64_t high = amounts.at[in_pairs ? 2 * i + 1 : rank + i];
        /* To TOSA, -1 is an amount that is not known. */
        if (has_trait(verifier, HAS_PLAIN_AXES) && (low < 0 || high < 0))
            shape->extents.at[i] = DYNAMIC_EXTENT;
        if (!pad_axis(verifier, &shape->extents.at[i], i, saturating_add(low, high), 0))
            return false;
    }
    return true;
}

static const AxisField *moving_fields(const Op *op)
{
    static const AxisField named[] = {{FIELD_DIMENSIONS, FIELD_LISTS_AXES, "dimensions"}, {0}};
    return names_its_axes(op) ? named : NULL;
}

const Family pad_family = {
    "pad",
    "a pad",
    "pad",
    .least_operands = 1,
    .axis_fields = {{FIELD_LOW, FIELD_PER_AXIS, "low"},
                    {FIELD_HIGH, FIELD_PER_AXIS, "high"},
                    {FIELD_INTERIOR, FIELD_PER_AXIS, "interior"},
                    {FIELD_PADDING, FIELD_PAIR_PER_AXIS, "padding"},
                    {FIELD_EDGES, FIELD_TWICE_PER_AXIS, "padding"}},
    .other_fields = {FIELD_VALUE, FIELD_DIMENSIONS},
    .needs = {FIELD_LOW, FIELD_PADDING, FIELD_EDGES},
    .infer = infer,
    .verify = verify_movement,
    .moving_fields = moving_fields,
};
