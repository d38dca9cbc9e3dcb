#include "core/ops/flow/labeller.h"

const Type *result_type_of(const Op *op)
{
    return op->result_count ? op->results[0].type : op_operand_type(op, op->operand_count - 1);
}

void count_up(Ints *labels, int first)
{
    for (int i = 0; i < labels->count; i++)
        labels->at[i] = first + i;
}

void take_labels(Ints *labels, const Ints *from)
{
    if (from->count == labels->count)
        *labels = *from;
}

/* An axis of extent 1 that is stretched is not the axis that it is stretched to. */
void align_at_end(const Port *port, const Ints *whole, Ints *labels)
{
    const Type *result = result_type_of(port->op);
    for (int i = 0, at = whole->count - labels->count; i < labels->count && at >= 0; i++, at++)
        if (!type_axis_is_unit(port->type, i) || type_axis_is_unit(result, at))
            labels->at[i] = whole->at[at];
}
