/* Ops that make, copy, write and reinterpret buffers. */
#include "core/eval/kernels/semantics.h"
#include "core/eval/machine/aliases.h"
#include "core/text/strides.h"

static bool run_alloc(Machine *machine, const Op *op)
{
    Ints shape;
    if (op->result_count != 1 || !sized_result_shape(machine, op, 0, &shape))
        return machine_decline(machine);
    Tensor *buffer =
        machine_splat(machine, &shape, format_of(op->results->type), element_undefined());
    if (buffer)
        buffer->is_buffer = true;
    return machine_result(machine, op, buffer);
}

const Kernel alloc_kernel = {run_alloc, KERNEL_MOVES, "alignment"};

/* What is read afterwards has no value. */
static bool run_dealloc(Machine *machine, const Op *op)
{
    const Tensor *buffer = machine_operand(machine, op, 0);
    return machine_result(
        machine, op, machine_splat(machine, &buffer->shape, buffer->format, element_undefined()));
}

const Kernel dealloc_kernel = {run_dealloc, KERNEL_MOVES, ""};

static bool run_copy(Machine *machine, const Op *op)
{
    return machine_result(machine, op, machine_operand(machine, op, 0));
}

const Kernel copy_kernel = {run_copy, KERNEL_MOVES, ""};

static bool run_store(Machine *machine, const Op *op)
{
    Tensor *buffer = machine_operand(machine, op, 1);
    Tensor *value = machine_operand(machine, op, 0);
    if (!buffer->is_buffer || value->count != 1 ||
        op->operand_count != 2 + (size_t)buffer->shape.count)
        return machine_decline(machine);
    Box box = {buffer->shape, .sizes = buffer->shape};
    for (int axis = 0; axis < buffer->shape.count; axis++) {
        box.start.at[axis] = machine_index(machine, op, 2 + (size_t)axis);
        box.sizes.at[axis] = 1;
    }
    Access to;
    buffer->lineage = lineage_merge(machine->lineage, buffer->lineage);
    return access_box(machine, buffer, &box, &to) &&
           loops_copy(machine, &box.sizes, &to, &(Access){.tensor = value});
}

const Kernel store_kernel = {run_store, KERNEL_MOVES, "nontemporal|alignment"};

static bool run_cast(Machine *machine, const Op *op)
{
    return machine_result(machine, op, machine_operand(machine, op, 0));
}

const Kernel cast_kernel = {run_cast, KERNEL_LOOPS, ""};

/* Only then is the buffer that the machine holds the whole allocation, in the order of memory. */
static bool views_a_plain_buffer(const Value *value)
{
    while (op_has(value->op, TOUCHES_NO_MEMORY) ||
           (value->op && span_is(op_name(value->op), "memref.extract_strided_metadata")))
        value = op_operand(value->op, 0);
    Strides strides;
    const Scope *scope = value->op            ? op_scope(value->op)
                         : value_block(value) ? value_block(value)->region->scope
                                              : NULL;
    return scope && value->type && strides_read(scope, value->type, &strides) && strides.is_implied;
}

static bool run_reinterpret(Machine *machine, const Op *op)
{
    if (!views_a_plain_buffer(op_operand(op, 0)))
        return machine_decline(machine);
    const Ints sizes = field_numbers(machine, op, FIELD_SIZES);
    const Ints steps = field_numbers(machine, op, FIELD_STRIDES);
    Access from = {alias_root(machine_operand(machine, op, 0)),
                   .offset = field_numbers(machine, op, FIELD_START).at[0]};
    memcpy(from.strides, steps.at, (size_t)steps.count * sizeof *steps.at);
    for (int axis = 0; axis < sizes.count; axis++)
        if (sizes.at[axis] < 0 || sizes.at[axis] > INT32_MAX ||
            llabs(steps.at[axis] / 2) > INT32_MAX)
            return machine_misfit(machine);
    return machine_result(machine, op, loops_view(machine, &sizes, &from));
}

const Kernel reinterpret_kernel = {run_reinterpret, KERNEL_MOVES, ""};

static bool bind_index(Machine *machine, const Value *result, int64_t number)
{
    Tensor *index =
        machine_splat(machine, &(Ints){0}, format_of_index(), (Element){.integer = number});
    if (index)
        machine_bind(machine, result, index);
    return index != NULL;
}

static int64_t place_of(const Tensor *buffer, int64_t element)
{
    return (int64_t)alias_place(buffer, element);
}

/* The allocation, the offset, the sizes and the strides. Only its type tells a unit axis's stride.
 */
static bool run_metadata(Machine *machine, const Op *op)
{
    Tensor *buffer = machine_operand(machine, op, 0);
    const int rank = buffer->shape.count;
    Strides strides;
    if (!buffer->count || !views_a_plain_buffer(op_operand(op, 0)) || !op_operand_type(op, 0) ||
        !strides_read(op_scope(op), op_operand_type(op, 0), &strides) ||
        op->result_count != 2 + 2 * (size_t)rank)
        return machine_decline(machine);
    for (int axis = 0; axis < rank; axis++)
        if (buffer->shape.at[axis] > 1 || !buffer->alias.root)
            strides.steps.at[axis] =
                place_of(buffer, axis_stride(buffer, axis)) - place_of(buffer, 0);
    if (ints_find(&strides.steps, UNKNOWN_STRIDE) >= 0)
        return machine_decline(machine);
    const Access first = {.tensor = alias_root(buffer)};
    bool ran = machine_result(machine, op, loops_view(machine, &(Ints){0}, &first)) &&
               bind_index(machine, &op->results[1], place_of(buffer, 0));
    for (int axis = 0; ran && axis < rank; axis++)
        ran = bind_index(machine, &op->results[2 + axis], buffer->shape.at[axis]) &&
              bind_index(machine, &op->results[2 + rank + axis], strides.steps.at[axis]);
    return ran;
}

const Kernel metadata_kernel = {run_metadata, KERNEL_MOVES, ""};
