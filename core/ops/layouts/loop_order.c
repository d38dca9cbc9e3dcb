#include "core/ops/layouts/loop_order.h"

bool generic_is_parallel(const Op *generic)
{
    Ints is_reduction;
    return iterator_types_read(generic, &is_reduction) && ints_find(&is_reduction, 1) < 0;
}

bool generic_only_broadcasts(const Op *generic)
{
    for (size_t i = linalg_input_count(generic); i-- > 0;)
        if (op_operand_type(generic, i)->rank > 1)
            return false;
    return generic_is_parallel(generic);
}

bool generic_result_order(const Op *generic, Perm *order)
{
    const size_t inputs = linalg_input_count(generic);
    for (size_t i = generic->operand_count; i-- > 0;) {
        AffineMap map;
        Perm own;
        if (!indexing_map_read(generic, i, &map) || ints_find(&map.results, MAP_EXPRESSION) >= 0)
            return false;
        if (i < inputs)
            continue;
        if (map.results.count != map.dimension_count || !perm_from_ints(&map.results, &own) ||
            (i + 1 < generic->operand_count && !perm_equal(&own, order)))
            return false;
        *order = own;
    }
    return inputs < generic->operand_count && generic_is_parallel(generic);
}

bool generic_reads_out_of_order(const Op *generic, size_t index, Perm *order)
{
    const Type *type = op_operand_type(generic, index);
    AffineMap map;
    Perm written;
    if (type->rank < 2 || !indexing_map_read(generic, index, &map) ||
        map.results.count != type->rank || !generic_result_order(generic, &written))
        return false;
    /* The axes that no loop walks stay where they are. */
    *order = perm_identity(type->rank);
    bool reorders = false;
    for (int i = 0, slot = 0, last = -1; i < written.rank; i++)
        for (int axis = 0; axis < type->rank; axis++) {
            if (map.results.at[axis] != written.axis[i])
                continue;
            while (map.results.at[slot] < 0)
                slot++;
            order->axis[slot++] = (uint8_t)axis;
            if (type_axis_is_unit(type, axis))
                continue;
            reorders |= axis < last;
            last = axis;
        }
    return reorders;
}
