/* The tensor and vector ops that transposes and slices are lowered to, in their custom forms. No
 * verifier has seen them, so whatever is unusual is declined. */
#include "core/eval/kernels/semantics.h"
#include "core/text/lexer.h"

static bool read_position(Machine *machine, const Op *op, Span item, int64_t *position)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->text + op->operands[i].at == item.data) {
            *position = machine_index(machine, op, i);
            return true;
        }
    return span_to_int(item, position) && *position >= 0 && *position <= INT32_MAX;
}

bool read_mixed_list(Machine *machine, const Op *op, int index, Ints *list)
{
    Span token, item;
    for (Span rest = op_text_after_name(op); !op->generic && next_token(&rest, &token);) {
        if (token.data[0] != '[' || index-- > 0)
            continue;
        list->count = 0;
        for (Span items = group_contents(token); next_item(&items, &item); list->count++)
            if (list->count == COUNT_OF(list->at) ||
                !read_position(machine, op, item, &list->at[list->count]))
                return false;
        return op->result_count == 1;
    }
    return false;
}

/* `[offsets] [sizes] [strides]` of a tensor, or the leading `[indices]` of a vector. */
static bool read_box(Machine *machine, const Op *op, const Ints *shape, Box *box)
{
    if (!read_mixed_list(machine, op, 0, &box->start) || box->start.count > shape->count)
        return machine_decline(machine);
    if (span_starts_with(op_name(op), "vector.")) {
        box->sizes = *shape;
        for (int axis = 0; axis < box->start.count; axis++)
            box->sizes.at[axis] = 1;
        return true;
    }
    return (read_mixed_list(machine, op, 1, &box->sizes) &&
            read_mixed_list(machine, op, 2, &box->strides) && box->start.count == shape->count &&
            box->sizes.count == shape->count && box->strides.count == shape->count) ||
           machine_decline(machine);
}

/* A slice may lose unit axes, and only its type tells which. */
static void drop_axes(const Op *op, const Box *box, Ints *shape)
{
    const Type *type = op->results->type;
    int surplus = span_starts_with(op_name(op), "vector.") ? box->start.count
                  : type && type->ranked                   ? shape->count - type->rank
                                                           : 0;
    const bool by_type = box->strides.count > 0 && surplus > 0;
    int kept = 0;
    for (int axis = 0; axis < shape->count; axis++)
        if (surplus > 0 && shape->at[axis] == 1 &&
            !(by_type && kept < type->rank && type->extents[kept] == 1))
            surplus--;
        else
            shape->at[kept++] = shape->at[axis];
    shape->count = kept;
}

static bool run_extract(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    Box box = {0};
    Access from;
    if (!read_box(machine, op, &source->shape, &box) || !access_box(machine, source, &box, &from))
        return false;
    Tensor *result = loops_gather(machine, &box.sizes, &from);
    if (result)
        drop_axes(op, &box, &result->shape);
    return machine_result(machine, op, result);
}

const Kernel extract_kernel = {run_extract, KERNEL_LOOPS, ""};

/* In a scalar body each index has an element for every lane, or one for all. */
static bool run_extract_element(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    if (op->result_count != 1 || op->operand_count != 1 + (size_t)source->shape.count)
        return machine_decline(machine);
    const Ints loops = machine->lanes ? machine->lanes->extents : (Ints){0};
    Lookup *lookups = memory_zeroed(op->operand_count, sizeof *lookups);
    for (int axis = 0; axis < source->shape.count; axis++)
        lookups[axis] = (Lookup){axis, access_in_order(machine_operand(machine, op, 1 + axis))};
    Tensor *result =
        loops_lookup(machine, &loops, &(Access){.tensor = source}, lookups, source->shape.count);
    free(lookups);
    return machine_result(machine, op, result);
}

const Kernel extract_element_kernel = {run_extract_element, KERNEL_LOOPS | KERNEL_IN_LANES, ""};

/* result[n, w, c] = values[n, indices[n, w], c] */
static bool run_batched_lookup(Machine *machine, const Op *op)
{
    Access values = {.tensor = machine_operand(machine, op, 0)};
    Lookup lookup = {1, {.tensor = machine_operand(machine, op, 1)}};
    Ints loops = loops_open(3);
    if (values.tensor->shape.count != 3 || lookup.index.tensor->shape.count != 2 ||
        op->result_count != 1)
        return machine_decline(machine);
    if (!access_tie(&values, 0, &loops, 0) || !access_tie(&values, 2, &loops, 2) ||
        !access_tie(&lookup.index, 0, &loops, 0) || !access_tie(&lookup.index, 1, &loops, 1))
        return machine_misfit(machine);
    return machine_result(machine, op, loops_lookup(machine, &loops, &values, &lookup, 1));
}

const Kernel batched_lookup_kernel = {run_batched_lookup, KERNEL_LOOPS, ""};

static bool run_insert(Machine *machine, const Op *op)
{
    const Tensor *whole = machine_operand(machine, op, 1);
    Box box = {0};
    Access to;
    if (!read_box(machine, op, &whole->shape, &box))
        return false;
    Tensor *part = machine_copy(machine, machine_operand(machine, op, 0), &box.sizes);
    Tensor *result = part ? machine_copy(machine, whole, &whole->shape) : NULL;
    if (!result || !access_box(machine, result, &box, &to))
        return false;
    const Access from = access_in_order(part);
    return loops_copy(machine, &box.sizes, &to, &from) && machine_result(machine, op, result);
}

const Kernel insert_kernel = {run_insert, KERNEL_LOOPS, ""};

static bool run_shuffle(Machine *machine, const Op *op)
{
    const Tensor *first = machine_operand(machine, op, 0),
                 *second = machine_operand(machine, op, 1);
    Ints picks, shape = first->shape;
    if (!read_mixed_list(machine, op, 0, &picks) || shape.count == 0 ||
        machine->probe->found.shrank)
        return machine_decline(machine);
    shape.at[0] = picks.count;
    Tensor *result = machine_tensor(machine, &shape, first->format);
    const size_t row = axis_stride(first, 0);
    for (size_t i = 0; result && i < result->count; i++) {
        const size_t offset = picks.at[i / row] * row + i % row;
        if (offset >= first->count + second->count)
            return machine_decline(machine);
        result->data[i] =
            offset < first->count ? first->data[offset] : second->data[offset - first->count];
    }
    return machine_result(machine, op, result);
}

const Kernel shuffle_kernel = {run_shuffle, KERNEL_MOVES, ""};

static bool run_to_elements(Machine *machine, const Op *op)
{
    const Tensor *source = machine_operand(machine, op, 0);
    if (source->count != op->result_count)
        return machine_decline(machine);
    for (size_t i = 0; i < source->count; i++) {
        Tensor *element = machine_tensor(machine, &(Ints){0}, source->format);
        if (!element)
            return false;
        element->data[0] = source->data[i];
        machine_bind(machine, &op->results[i], element);
    }
    return true;
}

const Kernel to_elements_kernel = {run_to_elements, KERNEL_MOVES, ""};

/* Only where the body yields one value from outside for every place. */
static bool run_tensor_pad(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    const Block *body = op_entry(op, 0);
    const Op *end = block_terminator(body);
    Padding padding = {.interior.count = source->shape.count};
    if (!read_mixed_list(machine, op, 0, &padding.low) ||
        !read_mixed_list(machine, op, 1, &padding.high) || !end || end != block_first(body) ||
        end->operand_count != 1 || op_operand(end, 0)->block == body)
        return machine_decline(machine);
    const Tensor *value = machine_value(machine, op_operand(end, 0));
    if (!value)
        return false;
    if (value->count != 1)
        return machine_decline(machine);
    machine->lineage = lineage_merge(machine->lineage, value->lineage);
    return machine_result(machine, op,
                          loops_pad(machine, source, machine_scalar(machine, value), &padding));
}

const Kernel tensor_pad_kernel = {run_tensor_pad, KERNEL_LOOPS, ""};
