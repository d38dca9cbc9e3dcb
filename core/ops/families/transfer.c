/* Moves a vector out of, or into, a memref or a tensor. */
#include "core/ops/verify/loops.h"
#include "core/text/type_reader.h"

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
    if (!is_projected_permutation(&map, !has_trait(verifier, WRITES_MEMORY)))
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

/* The indices, and then the padding value. */
static const Type *implied_read_type(const Op *op, const Signature *signature, size_t index)
{
    const Type *memory = signature->slots[0].type;
    if ((int)index <= memory->rank)
        return type_read(op_scope(op), SPAN("index"));
    return (int)index == memory->rank + 1 ? memory->element : NULL;
}

static const Type *implied_write_type(const Op *op, const Signature *signature, size_t index)
{
    const Type *memory = signature->slots[signature->count - 1].type;
    return (int)index <= memory->rank + 1 ? type_read(op_scope(op), SPAN("index")) : NULL;
}

const Family transfer_read_family = {
    "transfer_read",
    "a transfer_read",
    .least_operands = 2,
    .is_variadic = true,
    .traits = IS_MASKABLE,
    .other_fields = {FIELD_IN_BOUNDS, FIELD_PERMUTATION_MAP},
    .implied_type = implied_read_type,
    .verify = verify_transfer_read,
};

const Family transfer_write_family = {
    "transfer_write",
    "a transfer_write",
    .least_operands = 2,
    .is_variadic = true,
    .traits = IS_MASKABLE | WRITES_MEMORY | COUNTS_RESULTS,
    .other_fields = {FIELD_IN_BOUNDS, FIELD_PERMUTATION_MAP},
    .implied_type = implied_write_type,
    .verify = verify_transfer_write,
};
