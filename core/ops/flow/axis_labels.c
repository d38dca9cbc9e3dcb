#include "core/ops/flow/axis_labels.h"

#include "core/ops/flow/labeller.h"
#include "core/ops/layouts/named_loops.h"

bool axis_labels_of(const Op *op, size_t port, Ints *labels)
{
    const Type *type = port_value(op, port)->type;
    if (!op_is_known(op) || !op->operand_count || !type || !type->ranked || type->rank > MAX_RANK ||
        (op->result_count && op->results[0].type->rank > MAX_RANK))
        return false;
    const bool is_destination = op_has(op, HAS_DESTINATION) && port + 1 == op->operand_count;
    const Port own = {op, port, type, port >= op->operand_count || is_destination};
    labels->count = type->rank;
    for (int i = 0; i < labels->count; i++)
        labels->at[i] = NO_LABEL;
    return label_sums(&own, labels) || label_shapes(&own, labels);
}

bool op_regroups(const Op *op)
{
    return op->result_count == 1 &&
           (op_kind(op) == OP_RESHAPE || op_kind(op) == OP_SQUEEZE || op_kind(op) == OP_UNSQUEEZE);
}

static bool slides(const Op *op, size_t port, int axis)
{
    NamedLoops loops;
    return port == RIGHT_TERM && named_loops_read(op, &loops) &&
           ints_find(&loops.windows, loops.terms[RIGHT_TERM].at[axis]) >= 0;
}

const char *axis_fate(const Op *op, size_t port, int axis)
{
    static const char features[] = "consumed, as the input features",
                      window[] = "consumed, as the window";
    Ints labels;
    if (op_describes(op, FIELD_CONV_DIMENSIONS) && axis_labels_of(op, port, &labels))
        return labels.at[axis] == SUMMED_LABEL ? features : window;
    const bool is_unit = type_axis_is_unit(port_value(op, port)->type, axis);
    if (op_kind(op) == OP_EXTENT)
        return "only measured";
    if (op_kind(op) == OP_NAMED_CONVOLUTION || op_kind(op) == OP_NAMED_POOLING)
        return slides(op, port, axis) ? window : features;
    if (op_reduces(op))
        return "reduced";
    if (op_kind(op) == OP_EXTRACT || op_describes(op, FIELD_INDEX_MAP))
        return "indexed";
    if (op_has(op, PLACES_DATA) || op_is_elementwise(op))
        return !is_unit ? "consumed" : op_regroups(op) ? "dropped" : "stretched";
    return op->result_count && op->operand_count > 1 ? "contracted" : "consumed";
}
