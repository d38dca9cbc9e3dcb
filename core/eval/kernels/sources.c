/* Ops that make a tensor out of nothing but attributes, shapes and scalars. */
#include "core/attr/constant.h"
#include "core/eval/kernels/semantics.h"

bool attribute_element(const Op *op, const char *keys, const Format *format, Element *element)
{
    Span text;
    if (!op_attribute(op, keys, &text))
        return false;
    const Literal literal = literal_read(op_scope(op), text);
    ElementLayout layout;
    Elements elements;
    if (literal.form != LITERAL_SPLAT || !literal.type ||
        !element_layout(literal.type->element, &layout) || !literal_decode(&literal, &elements))
        return false;
    const Format own = format_of(literal.type);
    const bool found = elements.count > 0;
    if (found)
        *element = element_convert(element_from_bytes(elements.bytes, &layout, &own), &own, format);
    free(elements.bytes);
    return found;
}

/* A shrunk constant is the leading corner of the whole. */
static void take_corner(Tensor *tensor, const Elements *elements, const Type *type,
                        const ElementLayout *layout)
{
    Ints index = {.count = tensor->shape.count};
    for (size_t i = 0; i < tensor->count; i++) {
        size_t offset = 0;
        for (int axis = 0; elements->count > 1 && axis < index.count; axis++)
            offset = offset * type->extents[axis] + index.at[axis] % type->extents[axis];
        tensor->data[i] = element_from_bytes(elements->bytes + offset * elements->element_size,
                                             layout, &tensor->format);
        index_advance(&index, &tensor->shape);
    }
}

bool run_constant(Machine *machine, const Op *op)
{
    const Literal literal = constant_literal(op);
    ElementLayout layout;
    if (literal.form == LITERAL_UNREADABLE || !literal.type || !literal.type->ranked ||
        literal.type->rank > MAX_RANK || !element_layout(literal.type->element, &layout))
        return machine_decline(machine);
    const Ints shape = probe_shape(machine->probe, literal.type);
    const Type *type = op_kind(op) == OP_CONSTANT ? op->results->type : literal.type;
    Tensor *result = machine_tensor(machine, &shape, format_of(type));
    const double size = literal.form == LITERAL_SPARSE ? type_bytes(literal.type) : 0;
    if (!result || !probe_spend(machine->probe, size + (double)literal.payload.length))
        return false;
    Elements elements;
    if (!literal_decode(&literal, &elements))
        return machine_decline(machine);
    if (elements.count)
        take_corner(result, &elements, literal.type, &layout);
    free(elements.bytes);
    return machine_result(machine, op, result);
}

static Tensor *blank_result(Machine *machine, const Op *op)
{
    Ints shape;
    return machine_result_shape(machine, op, &shape)
               ? machine_tensor(machine, &shape, format_of(op->results->type))
               : NULL;
}

bool run_iota(Machine *machine, const Op *op)
{
    int64_t axis;
    if (!op_int(op, FIELD_AXIS, &axis))
        return machine_decline(machine);
    Tensor *result = blank_result(machine, op);
    if (!result)
        return false;
    const int64_t stride = axis_stride(result, axis);
    for (size_t i = 0; i < result->count; i++)
        result->data[i] =
            element_from_integer((int64_t)i / stride % result->shape.at[axis], &result->format);
    return machine_result(machine, op, result);
}

/* Its contents are unspecified. They are not zeros, or a missing fill would go unseen. */
bool run_empty(Machine *machine, const Op *op)
{
    Tensor *result = blank_result(machine, op);
    for (size_t i = 0; result && i < result->count; i++)
        result->data[i] = probe_element(0, &result->format);
    return machine_result(machine, op, result);
}

/* A compiler may put anything in the place of poison, so no difference can be held against it. */
bool run_poison(Machine *machine, const Op *op)
{
    if (machine->side == SIDE_BEFORE)
        machine->probe->stand_in = op;
    return run_empty(machine, op);
}

bool run_fill(Machine *machine, const Op *op)
{
    const Tensor *value = machine_operand(machine, op, 0), *outs = machine_operand(machine, op, 1);
    if (value->count != 1)
        return machine_decline(machine);
    Tensor *result = machine_tensor(machine, &outs->shape, outs->format);
    if (!result)
        return false;
    const Element element = element_convert(value->data[0], &value->format, &result->format);
    for (size_t i = 0; i < result->count; i++)
        result->data[i] = element;
    return machine_result(machine, op, result);
}

/* A constant size that fills its axis still does when the axis is scalable or shrunk. */
static int64_t scaled_size(int64_t size, int64_t declared, int64_t actual)
{
    if (size >= declared)
        return actual;
    return size < actual ? size : 1 + size % (actual - 1);
}

bool run_mask(Machine *machine, const Op *op)
{
    Tensor *result = blank_result(machine, op);
    if (!result)
        return false;
    Ints sizes = {.count = (int)op->operand_count};
    for (int i = 0; i < sizes.count; i++)
        sizes.at[i] = machine_index(machine, op, i);
    if (op_kind(op) == OP_CONSTANT_MASK) {
        if (!op_ints(op, FIELD_SIZES, &sizes))
            return machine_decline(machine);
        for (int i = 0; i < result->shape.count; i++)
            sizes.at[i] =
                scaled_size(sizes.at[i], op->results->type->extents[i], result->shape.at[i]);
    }
    Ints index = {.count = result->shape.count};
    for (size_t i = 0; i < result->count; i++) {
        bool inside = true;
        for (int axis = 0; axis < sizes.count; axis++)
            inside &= index.at[axis] < sizes.at[axis];
        result->data[i].integer = inside;
        index_advance(&index, &result->shape);
    }
    return machine_result(machine, op, result);
}

bool run_from_elements(Machine *machine, const Op *op)
{
    Tensor *result = blank_result(machine, op);
    if (!result)
        return false;
    const bool is_splat = span_is(op_name(op), "tensor.splat");
    if (!is_splat && result->count != op->operand_count)
        return machine_decline(machine);
    for (size_t i = 0; i < result->count; i++) {
        const Tensor *element = machine_operand(machine, op, is_splat ? 0 : i);
        if (element->count != 1 || element->format.domain != result->format.domain)
            return machine_decline(machine);
        result->data[i] = element->data[0];
    }
    return machine_result(machine, op, result);
}

bool run_dim(Machine *machine, const Op *op)
{
    const Tensor *source = machine_operand(machine, op, 0);
    const int64_t axis = machine_index(machine, op, 1);
    if (axis < 0 || axis >= source->shape.count)
        return machine_decline(machine);
    Tensor *result = machine_tensor(machine, &(Ints){0}, (Format){.bits = 64});
    if (result)
        result->data[0].integer = source->shape.at[axis];
    return machine_result(machine, op, result);
}
