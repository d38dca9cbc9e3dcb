/* A product that lists its batch and contracting axes. */
#include <inttypes.h>

#include "core/ops/fields/dimensions.h"
#include "core/ops/verify/verifier.h"

static bool verify_dot_side(Verifier *verifier, const DotDims *dims, int side, Ints *named)
{
    const Type *type = operand_type(verifier, side);
    const Ints *contracting = &dims->contracting[side];
    if (!are_axes(verifier, "batching dimensions", &dims->batching[side], type) ||
        !are_axes(verifier, "contracting dimensions", contracting, type))
        return false;
    *named = dims->batching[side];
    for (int i = 0; i < contracting->count; i++)
        named->at[named->count++] = contracting->at[i];
    return are_axes(verifier, "batching and contracting dimensions", named, type);
}

static bool verify_dot_pairs(Verifier *verifier, const char *what, const Ints axes[2])
{
    const Type *left = operand_type(verifier, 0);
    const Type *right = operand_type(verifier, 1);
    if (axes[0].count != axes[1].count)
        return refuse(verifier, "its %s dimensions %s and %s should have the same length", what,
                      shown_ints(&axes[0]).text, shown_ints(&axes[1]).text);
    for (int i = 0; left->ranked && right->ranked && i < axes[0].count; i++)
        if (!extents_agree(left->extents[axes[0].at[i]], right->extents[axes[1].at[i]]))
            return refuse(
                verifier, "the %s axes %" PRId64 " of %s and %" PRId64 " of %s differ in extent",
                what, axes[0].at[i], shown_type(left).text, axes[1].at[i], shown_type(right).text);
    return true;
}

static bool infer(Verifier *verifier, Shape *shape)
{
    DotDims dims;
    Ints named[2];
    if (!dot_dims_read(verifier->op, &dims))
        return refuse(verifier, "its dimension numbers are missing or malformed");
    if (!verify_dot_side(verifier, &dims, 0, &named[0]) ||
        !verify_dot_side(verifier, &dims, 1, &named[1]) ||
        !verify_dot_pairs(verifier, "batching", dims.batching) ||
        !verify_dot_pairs(verifier, "contracting", dims.contracting))
        return false;
    const Type *left = operand_type(verifier, 0);
    const Type *right = operand_type(verifier, 1);
    if (!left->ranked || !right->ranked)
        return true;
    Ints *extents = &shape->extents;
    shape->known = true;
    for (; extents->count < dims.batching[0].count; extents->count++)
        extents->at[extents->count] = left->extents[dims.batching[0].at[extents->count]];
    add_other_extents(shape, left, &named[0]);
    add_other_extents(shape, right, &named[1]);
    return true;
}

const Family dot_general_family = {
    "dot_general",
    "a dot_general",
    .least_operands = 2,
    .other_fields = {FIELD_DOT_DIMENSIONS, FIELD_LHS_BATCHING, FIELD_LHS_CONTRACTING,
                     FIELD_PRECISION},
    .needs = {FIELD_DOT_DIMENSIONS, FIELD_LHS_CONTRACTING},
    .infer = infer,
    .verify = has_inferred_shape,
};
