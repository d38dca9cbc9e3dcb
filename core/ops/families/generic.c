/* A loop nest with a body of scalar ops, and a map from its loops to each operand. */
#include "core/ops/verify/loops.h"

static bool verify(Verifier *verifier)
{
    const Op *op = verifier->op;
    const size_t input_count = linalg_input_count(op);
    Loops loops;
    if (input_count > op->operand_count)
        return refuse(verifier, "it has fewer operands than its %zu inputs", input_count);
    if (!read_loops(verifier, op->operand_count, &loops))
        return false;
    bool indexes[COUNT_OF(loops.extents.at)] = {false};
    for (size_t i = 0; i < op->operand_count; i++) {
        AffineMap map;
        if (!bind_loops(verifier, i, &loops, &map))
            return false;
        for (int axis = 0; axis < map.results.count; axis++)
            if (map.results.at[axis] >= 0)
                indexes[map.results.at[axis]] = true;
    }
    for (int loop = 0; loop < loops.extents.count; loop++)
        if (!indexes[loop])
            return refuse(verifier, "no operand's axis gives loop %d its extent", loop);
    return results_match_outs(verifier, input_count) &&
           has_region_arity(verifier, 0, op->operand_count, op->operand_count - input_count);
}

/* Axis i follows loop i. An exporter may write 0 for a loop of one trip. */
static bool has_identity_map(const Op *generic, size_t index)
{
    const Type *written = op_operand_type(generic, generic->operand_count - 1);
    const bool is_input = index < linalg_input_count(generic);
    AffineMap map;
    if (!indexing_map_read(generic, index, &map) || map.results.count != map.dimension_count)
        return false;
    for (int axis = 0; axis < map.results.count; axis++)
        if (map.results.at[axis] != axis &&
            !(is_input && map.results.at[axis] == MAP_ZERO && axis < written->rank &&
              type_axis_is_unit(written, axis)))
            return false;
    return true;
}

static const char *obstacle(const Op *generic)
{
    Ints is_reduction;
    if (!iterator_types_read(generic, &is_reduction) || ints_find(&is_reduction, 1) >= 0)
        return "it reduces";
    for (size_t i = 0; i < generic->operand_count; i++) {
        AffineMap map;
        if (!indexing_map_read(generic, i, &map) || ints_find(&map.results, MAP_EXPRESSION) >= 0)
            return "an indexing map computes its indices";
        if (i >= linalg_input_count(generic) && !has_identity_map(generic, i))
            return "its result is not laid out as its loops are";
    }
    return op_is_pure(generic) ? NULL : "its body has an op that may depend on the loop order";
}

static PortRole operand_role(const Op *generic, size_t index)
{
    return has_identity_map(generic, index) ? PORT_FULL : PORT_FIXED;
}

const Family generic_family = {
    "generic",
    "a linalg.generic",
    .is_variadic = true,
    .traits = HAS_DESTINATION | COUNTS_RESULTS,
    .other_fields = {FIELD_INDEXING_MAPS, FIELD_ITERATOR_TYPES},
    .needs = {FIELD_INDEXING_MAPS},
    .verify = verify,
    .obstacle = obstacle,
    .operand_role = operand_role,
};
