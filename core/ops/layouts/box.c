#include "core/ops/layouts/box.h"

#include "core/text/strides.h"

const Type *box_whole_type(const Op *op)
{
    return op_operand_type(op, op->def->traits & INSERTS ? 1 : 0);
}

const Type *box_part_type(const Op *op)
{
    return op->def->traits & INSERTS ? op_operand_type(op, 0) : op->results[0].type;
}

/* Of several unit axes side by side, a view keeps the one whose stride it has. */
static bool has_other_stride(const Op *op, int axis, int kept)
{
    Strides whole;
    Strides part;
    MixedList steps;
    return strides_read(op_scope(op), box_whole_type(op), &whole) &&
           strides_read(op_scope(op), box_part_type(op), &part) &&
           mixed_list_read(op, FIELD_STRIDES, &steps) && axis < steps.numbers.count &&
           stride_times(whole.steps.at[axis], steps.numbers.at[axis]) != part.steps.at[kept];
}

bool box_dropped_axes(const Op *op, const MixedList *sizes, Ints *dropped)
{
    const Type *part = box_part_type(op);
    const int rank = sizes->numbers.count;
    int kept = 0;
    dropped->count = 0;
    for (int axis = 0; axis < rank; axis++) {
        const int64_t size = mixed_list_extent(sizes, axis);
        const bool fits = kept < part->rank && part->extents[kept] == size;
        int later_units = 0;
        int wanted_units = 0;
        while (axis + later_units + 1 < rank && sizes->numbers.at[axis + later_units + 1] == 1)
            later_units++;
        while (kept + wanted_units < part->rank && part->extents[kept + wanted_units] == 1)
            wanted_units++;
        if (fits && !(size == 1 && later_units >= wanted_units && has_other_stride(op, axis, kept)))
            kept++;
        else if (size == 1)
            dropped->at[dropped->count++] = axis;
        else
            return false;
    }
    return kept == part->rank;
}

bool position_read(const Op *op, MixedList *position)
{
    return op_describes(op, FIELD_START)
               ? mixed_list_read(op, FIELD_START, position)
               : mixed_list_of_operands(op, op->def->traits & INSERTS ? 2 : 1, position);
}

bool box_axes_left_out(const Op *op, Ints *axes)
{
    const OpKind kind = op_kind(op);
    MixedList list;
    if (kind == OP_SUBVIEW || kind == OP_INSERT_SLICE)
        return mixed_list_read(op, FIELD_SIZES, &list) && box_dropped_axes(op, &list, axes);
    if ((kind != OP_EXTRACT && kind != OP_INSERT) || !position_read(op, &list))
        return false;
    const Perm leading = perm_identity(list.numbers.count);
    perm_to_ints(&leading, axes);
    return true;
}
