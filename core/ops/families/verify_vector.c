/* The rules for the vector dialect. */
#include <inttypes.h>

#include "core/ops/families/verify_loops.h"

static int64_t product_of_extents(const Type *type)
{
    int64_t product = 1;
    for (int i = 0; i < type->rank; i++)
        product = saturating_multiply(product, type->extents[i]);
    return product;
}

static bool verify_shape_cast(Verifier *verifier)
{
    const Type *from = operand_type(verifier, 0);
    const Type *to = result_type(verifier);
    if (!has_kind(verifier, from, TYPE_VECTOR) || !has_kind(verifier, to, TYPE_VECTOR) ||
        !same_elements(verifier, from, to))
        return false;
    return (product_of_extents(from) == product_of_extents(to) &&
            __builtin_popcountll(from->scalable) == __builtin_popcountll(to->scalable)) ||
           refuse(verifier, "%s and %s should have the same number of elements",
                  shown_type(from).text, shown_type(to).text);
}

static bool verify_broadcast(Verifier *verifier)
{
    const Type *from = operand_type(verifier, 0);
    const Type *to = result_type(verifier);
    if (!has_kind(verifier, to, TYPE_VECTOR) || !same_elements(verifier, from, to) ||
        (from->kind != TYPE_SCALAR && !has_kind(verifier, from, TYPE_VECTOR)))
        return false;
    const int added = to->rank - from->rank;
    bool fits = added >= 0;
    for (int i = 0; fits && i < from->rank; i++)
        fits = type_axis_is_unit(from, i) ||
               (from->extents[i] == to->extents[added + i] &&
                axis_is_scalable(from, i) == axis_is_scalable(to, added + i));
    return fits || refuse(verifier, "%s does not broadcast to %s", shown_type(from).text,
                          shown_type(to).text);
}

static bool verify_contract(Verifier *verifier)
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

static bool verify_multi_reduction(Verifier *verifier)
{
    const Type *source = operand_type(verifier, 0);
    const Type *result = result_type(verifier);
    Ints axes;
    if (!has_kind(verifier, source, TYPE_VECTOR) || !same_elements(verifier, source, result) ||
        !read_axes(verifier, FIELD_DIMENSIONS, source, &axes) ||
        (verifier->op->operand_count > 1 &&
         !same_types(verifier, operand_type(verifier, 1), result)))
        return false;
    Ints kept = {0};
    uint64_t scalable = 0;
    for (int i = 0; i < source->rank; i++)
        if (ints_find(&axes, i) < 0) {
            scalable |= (uint64_t)axis_is_scalable(source, i) << kept.count;
            kept.at[kept.count++] = source->extents[i];
        }
    return has_kind(verifier, result, kept.count ? TYPE_VECTOR : TYPE_SCALAR) &&
           has_exact_shape(verifier, "the result", result, &kept, scalable);
}

static bool verify_mask_sizes(Verifier *verifier, const Type *mask, const Ints *sizes)
{
    int zeros = 0;
    for (int i = 0; i < sizes->count; i++) {
        const int64_t extent = mask->rank ? mask->extents[i] : 1;
        const int64_t size = sizes->at[i];
        if (size < 0 || size > extent || (axis_is_scalable(mask, i) && size && size < extent))
            return refuse(verifier, "a size of %" PRId64 " does not fit axis %d of %s", size, i,
                          shown_type(mask).text);
        zeros += size == 0;
    }
    return zeros == 0 || zeros == sizes->count ||
           refuse(verifier, "its sizes %s should be all 0 if one is", shown_ints(sizes).text);
}

/* A mask of rank 0 has one size. */
static bool verify_mask(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Type *mask = result_type(verifier);
    const int count = mask->rank ? mask->rank : 1;
    if (mask->kind != TYPE_VECTOR || !type_is_boolean(mask))
        return refuse(verifier, "the result is %s and should be a vector of i1",
                      shown_type(mask).text);
    if (op->def->kind == OP_CREATE_MASK)
        return op->operand_count == (uint32_t)count ||
               refuse(verifier, "its number of sizes is %u and should be %d", op->operand_count,
                      count);
    Ints sizes;
    return read_sized_list(verifier, FIELD_SIZES, count, &sizes) &&
           verify_mask_sizes(verifier, mask, &sizes);
}

/* Beside the indices there are two operands, and perhaps a mask. */
static bool verify_transfer(Verifier *verifier, const Type *memory, const Type *vector)
{
    const Op *op = verifier->op;
    if (!has_kind(verifier, vector, TYPE_VECTOR) || !is_ranked(verifier, memory))
        return false;
    if (memory->kind == TYPE_VECTOR)
        return refuse(verifier, "%s is neither a memref nor a tensor", shown_type(memory).text);
    const int64_t spare = (int64_t)op->operand_count - 2 - memory->rank;
    if (spare != 0 && spare != 1)
        return refuse(verifier, "it should have %d indices into %s", memory->rank,
                      shown_type(memory).text);
    AffineMap map;
    if (!transfer_map_read(op, &map))
        return refuse(verifier, "its permutation map is missing or malformed");
    const int rank = vector->rank - memory->element->rank;
    if (map.symbol_count || map.dimension_count != memory->rank || map.results.count != rank)
        return refuse(verifier, "its permutation map should take %d dimensions and give %d",
                      memory->rank, rank);
    if (!is_projected_permutation(&map, op->def->kind == OP_TRANSFER_READ))
        return refuse(verifier, "its permutation map should only select and reorder dimensions");
    Ints in_bounds;
    return read_optional_list(verifier, FIELD_IN_BOUNDS, rank, 0, &in_bounds);
}

static bool verify_transfer_read(Verifier *verifier)
{
    return verify_transfer(verifier, operand_type(verifier, 0), result_type(verifier));
}

static bool verify_transfer_write(Verifier *verifier)
{
    const Type *memory = operand_type(verifier, 1);
    return has_results(verifier, memory->kind == TYPE_TENSOR) &&
           (!verifier->op->result_count || same_types(verifier, memory, result_type(verifier))) &&
           verify_transfer(verifier, memory, operand_type(verifier, 0));
}

bool verify_vector(Verifier *verifier)
{
    static bool (*const rules[OP_KIND_COUNT])(Verifier *) = {
        [OP_RESHAPE] = verify_shape_cast,          [OP_BROADCAST] = verify_broadcast,
        [OP_CONTRACT] = verify_contract,           [OP_MULTI_REDUCTION] = verify_multi_reduction,
        [OP_CONSTANT_MASK] = verify_mask,          [OP_CREATE_MASK] = verify_mask,
        [OP_TRANSFER_READ] = verify_transfer_read, [OP_TRANSFER_WRITE] = verify_transfer_write,
    };
    return rules[verifier->op->def->kind](verifier);
}
