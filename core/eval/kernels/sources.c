/* Ops that make a tensor out of nothing but attributes, shapes and scalars. */
#include "core/attr/constant.h"
#include "core/eval/kernels/semantics.h"
#include "core/eval/machine/unknown.h"
#include "core/text/lexer.h"

enum { LARGEST_DATA_IN_TERMS = 1 << 24, LANDMARKS_OF_A_CONSTANT = 4 };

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

static Tensor *literal_tensor(Machine *machine, const Literal *literal, const Type *type)
{
    ElementLayout layout;
    Elements elements;
    const Probe *probe = machine->probe;
    const double size =
        literal->form == LITERAL_SPLAT || !literal->type ? 0 : type_bytes(literal->type);
    if (literal->form == LITERAL_UNREADABLE || !literal->type || !literal->type->ranked ||
        literal->type->rank > MAX_RANK || !element_layout(literal->type->element, &layout) ||
        (probe->settings.terms && size > LARGEST_DATA_IN_TERMS) ||
        !probe_spend(machine->probe, 4 * size + (double)literal->payload.length) ||
        !literal_decode(literal, &elements)) {
        machine_decline(machine);
        return NULL;
    }
    const Ints shape = probe_shape(machine->probe, literal->type);
    const Format format = format_of(type);
    machine->needs_data |= elements.count > 1;
    Tensor *result = elements.count == 1
                         ? machine_splat(machine, &shape, format,
                                         element_from_bytes(elements.bytes, &layout, &format))
                         : machine_tensor(machine, &shape, format);
    if (result && elements.count > 1)
        take_corner(result, &elements, literal->type, &layout);
    for (size_t i = 0; result && elements.count > 1 && i < result->count; i++) {
        result->lineage.formula += element_hash(result->data[i]);
        if (i < LANDMARKS_OF_A_CONSTANT)
            landmarks_note(&machine->probe->found.landmarks, result->data[i], &format);
    }
    if (result)
        tensor_note_constant(result, result->lineage.formula);
    free(elements.bytes);
    return result;
}

static bool run_constant(Machine *machine, const Op *op)
{
    const Literal literal = constant_literal(op);
    const Type *type = op_is_data_constant(op) ? op->results->type : literal.type;
    return machine_result(machine, op, literal_tensor(machine, &literal, type));
}

const Kernel constant_kernel = {run_constant, KERNEL_LOOPS | KERNEL_IN_LANES, NULL};
const Kernel const_shape_kernel = {run_constant, KERNEL_LOOPS | KERNEL_IN_LANES, NULL};

/* `memref.global constant @name : TYPE = LITERAL`. One that can be written may hold anything when a
 * function starts, so it is left to the stand-in for unknown ops. */
static bool read_global(const Op *global, const Type *type, Buffer *text)
{
    Span token, rest = op_text_after_name(global), value;
    bool is_constant = op_attribute(global, "constant", &value);
    if (op_attribute(global, "initial_value", &value)) {
        buffer_add(text, value);
        return is_constant;
    }
    while (next_token(&rest, &token) && token.data[0] != '=')
        is_constant |= span_is(token, "constant");
    if (!next_token(&rest, &value) || !next_token(&rest, &token))
        return false;
    buffer_printf(text, "%.*s%.*s : tensor<", SPAN_ARG(value), SPAN_ARG(token));
    for (int axis = 0; axis < type->rank; axis++)
        buffer_printf(text, "%lldx", (long long)type->extents[axis]);
    buffer_printf(text, "%.*s>", SPAN_ARG(type->element->spelling));
    return is_constant;
}

static bool run_global(Machine *machine, const Op *op)
{
    const Op *global = op_symbol_definition(&machine->catalog->identities, op);
    const Type *type = op->result_count ? op->results->type : NULL;
    Tensor *buffer = map_get(&machine->globals, POINTER_KEY(global));
    Buffer text = {0};
    if (!buffer && global && type && type_is_static(type) && read_global(global, type, &text)) {
        const Literal literal = literal_read(op_scope(global), buffer_span(&text));
        buffer = literal.form == LITERAL_UNREADABLE ? guess_elided_global(machine, op)
                                                    : literal_tensor(machine, &literal, type);
        if (buffer) {
            buffer->is_buffer = true;
            map_entry(&machine->globals, POINTER_KEY(global))->pointer = tensor_retain(buffer);
        }
    }
    buffer_free(&text);
    return buffer ? machine_result(machine, op, buffer) : machine_decline(machine);
}

const Kernel global_kernel = {run_global, KERNEL_MOVES, "name"};

static Tensor *blank_result(Machine *machine, const Op *op)
{
    Ints shape;
    return machine_result_shape(machine, op, &shape)
               ? machine_tensor(machine, &shape, format_of(op->results->type))
               : NULL;
}

bool sized_result_shape(Machine *machine, const Op *op, size_t first_size, Ints *shape)
{
    const Type *type = op->result_count ? op->results->type : NULL;
    if (!type || !type->ranked || type_is_static(type) || first_size == op->operand_count)
        return machine_result_shape(machine, op, shape);
    shape->count = type->rank;
    for (int axis = 0; axis < type->rank; axis++)
        shape->at[axis] = type->extents[axis] == DYNAMIC_EXTENT && first_size < op->operand_count
                              ? machine_index(machine, op, first_size++)
                              : probe_extent(machine->probe, type->extents[axis]);
    return true;
}

static bool run_iota(Machine *machine, const Op *op)
{
    int64_t axis;
    Ints shape;
    if (!op_int(op, FIELD_AXIS, &axis))
        return machine_decline(machine);
    return machine_result_shape(machine, op, &shape) &&
           machine_result(machine, op,
                          loops_iota(machine, &shape, (int)axis, 0, format_of(op->results->type)));
}

const Kernel iota_kernel = {run_iota, KERNEL_LOOPS, ""};

static bool run_empty(Machine *machine, const Op *op)
{
    Ints shape;
    return sized_result_shape(machine, op, 0, &shape) &&
           machine_result(
               machine, op,
               machine_splat(machine, &shape, format_of(op->results->type), element_undefined()));
}

const Kernel empty_kernel = {run_empty, KERNEL_LOOPS | KERNEL_IN_LANES, ""};
const Kernel poison_kernel = {run_empty, KERNEL_LOOPS | KERNEL_IN_LANES, "value"};

static bool run_fill(Machine *machine, const Op *op)
{
    Tensor *value = machine_operand(machine, op, 0);
    const Tensor *outs = machine_operand(machine, op, 1);
    if (value->count != 1)
        return machine_decline(machine);
    value = loops_convert(machine, value, SIGN_SIGNED, outs->format);
    return value && machine_result(machine, op, machine_copy(machine, value, &outs->shape));
}

const Kernel fill_kernel = {run_fill, KERNEL_LOOPS, ""};

/* A constant size that fills its axis still does when the axis is scalable or shrunk. */
static int64_t scaled_size(int64_t size, int64_t declared, int64_t actual)
{
    if (size >= declared)
        return actual;
    return size < actual ? size : 1 + size % (actual - 1);
}

static bool run_mask(Machine *machine, const Op *op)
{
    Tensor *result = blank_result(machine, op);
    if (!result)
        return false;
    Ints sizes = {.count = (int)op->operand_count};
    for (int i = 0; i < sizes.count; i++)
        sizes.at[i] = machine_index(machine, op, i);
    if (op_describes(op, FIELD_SIZES)) {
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

const Kernel constant_mask_kernel = {run_mask, KERNEL_MOVES, ""};
const Kernel create_mask_kernel = {run_mask, KERNEL_MOVES, ""};

static bool run_from_elements(Machine *machine, const Op *op)
{
    Ints shape;
    const bool is_splat = !op->def;
    if (!op->operand_count)
        return machine_decline(machine);
    if (!sized_result_shape(machine, op, 1, &shape))
        return false;
    Tensor *result = machine_copy(machine, machine_operand(machine, op, 0), &shape);
    if (result && !is_splat && (result->count != op->operand_count || !result->data))
        return machine_decline(machine);
    for (size_t i = 1; result && !is_splat && i < result->count; i++)
        result->data[i] = machine_scalar(machine, machine_operand(machine, op, i));
    return machine_result(machine, op, result);
}

const Kernel from_elements_kernel = {run_from_elements, KERNEL_LOOPS, ""};

static bool run_dim(Machine *machine, const Op *op)
{
    const Tensor *source = machine_operand(machine, op, 0);
    int64_t axis = -1;
    if (op->operand_count > 1)
        axis = machine_index(machine, op, 1);
    else
        op_int(op, FIELD_AXIS, &axis);
    if (axis < 0 || axis >= source->shape.count)
        return machine_decline(machine);
    machine->lineage.varies = false; /* with the elements */
    const Type *type = op->results->type;
    Tensor *result = machine_tensor(machine, &(Ints){type->rank > 0, {1}}, format_of(type));
    if (result)
        result->data[0] = element_from_integer(source->shape.at[axis], &result->format);
    return machine_result(machine, op, result);
}

const Kernel extent_kernel = {run_dim, KERNEL_LOOPS, ""};

static bool run_none(Machine *machine, const Op *op)
{
    return machine_result(machine, op,
                          machine_splat(machine, &(Ints){0}, format_of_index(), (Element){0}));
}

const Kernel none_kernel = {run_none, KERNEL_LOOPS, NULL};

/* Only a list of integers has a value here. */
static bool run_list(Machine *machine, const Op *op)
{
    if (!op_is_pure(op))
        return machine_decline(machine);
    for (size_t i = 0; i < op->operand_count; i++)
        if (!op_is_literal(op_operand(op, i)->op))
            return machine_decline(machine);
    const Ints shape = {1, {op->operand_count}};
    Tensor *list = machine_splat(machine, &shape, format_of_index(), (Element){0});
    for (size_t i = 0; list && i < op->operand_count; i++) {
        Tensor *item = machine_copy(machine, machine_operand(machine, op, i), &(Ints){1, {1}});
        if (!item || !loops_paste(machine, list, &(Ints){1, {(int64_t)i}}, item))
            return false;
    }
    return machine_result(machine, op, list);
}

const Kernel list_kernel = {run_list, KERNEL_LOOPS, ""};
