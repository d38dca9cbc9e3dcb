/* vector.transfer_read and vector.transfer_write. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/fields/dimensions.h"

typedef struct Transfer {
    Tensor *memory, *vector;
    Access mask;      /* by vector axis; its tensor may be NULL */
    Ints start;       /* by memory axis */
    Ints memory_axes; /* by vector axis; negative for one that is broadcast */
    Ints in_bounds;   /* by vector axis */
} Transfer;

enum { MASKED_OFF = -1, OUTSIDE = -2, BROKEN_PROMISE = -3 };

/* The offset in memory of one element of the vector, or why there is none. */
static int64_t locate(const Transfer *transfer, const Ints *index)
{
    Ints place = transfer->start;
    int64_t in_mask = 0;
    bool promise_broken = false;
    for (int i = 0; i < index->count; i++) {
        const int64_t axis = transfer->memory_axes.at[i];
        if (axis < 0)
            continue;
        place.at[axis] += index->at[i];
        in_mask += index->at[i] * transfer->mask.strides[i];
        promise_broken |=
            transfer->in_bounds.at[i] && place.at[axis] >= transfer->memory->shape.at[axis];
    }
    if (transfer->mask.tensor && !transfer->mask.tensor->data[in_mask].integer)
        return MASKED_OFF;
    if (promise_broken)
        return BROKEN_PROMISE;
    int64_t offset = 0;
    for (int axis = 0; axis < place.count; axis++) {
        if (place.at[axis] < 0 || place.at[axis] >= transfer->memory->shape.at[axis])
            return OUTSIDE;
        offset = offset * transfer->memory->shape.at[axis] + place.at[axis];
    }
    return offset;
}

/* A mask has the axes that the transfer walks, in the order of memory. */
static bool tie_mask(Transfer *transfer)
{
    Ints loops = transfer->vector->shape;
    int mask_axis = 0;
    for (int axis = 0; axis < transfer->start.count; axis++) {
        const int loop = ints_find(&transfer->memory_axes, axis);
        if (loop >= 0 && !access_tie(&transfer->mask, mask_axis++, &loops, loop))
            return false;
    }
    return mask_axis == transfer->mask.tensor->shape.count || transfer->mask.tensor->count == 1;
}

static bool describe(Machine *machine, const Op *op, size_t first_index, Transfer *transfer)
{
    AffineMap map;
    if (!transfer_map_read(op, &map) || map.results.count != transfer->vector->shape.count ||
        map.dimension_count != transfer->memory->shape.count)
        return machine_decline(machine);
    transfer->memory_axes = map.results;
    transfer->start.count = map.dimension_count;
    for (int axis = 0; axis < map.dimension_count; axis++)
        transfer->start.at[axis] = machine_index(machine, op, first_index + axis);
    if (!op_ints(op, FIELD_IN_BOUNDS, &transfer->in_bounds))
        transfer->in_bounds = (Ints){0};
    if (op->operand_count == (size_t)map.dimension_count + 3)
        transfer->mask.tensor = machine_operand(machine, op, op->operand_count - 1);
    else if (!machine_mask(machine, op, &transfer->mask.tensor))
        return false;
    return !transfer->mask.tensor || tie_mask(transfer) || machine_decline(machine);
}

/* One step has to keep its promises as they are. A whole compiler may do anything with a program
 * that breaks one, so such a run shows nothing. */
static bool tolerates_broken_promise(Machine *machine)
{
    return machine->probe->settings.is_local || machine->side == SIDE_AFTER ||
           machine_misfit(machine);
}

static bool run_read(Machine *machine, const Op *op)
{
    Transfer transfer = {.memory = machine_operand(machine, op, 0)};
    Ints shape;
    if (!machine_result_shape(machine, op, &shape))
        return false;
    Tensor *vector = transfer.vector = machine_tensor(machine, &shape, transfer.memory->format);
    if (!vector || !describe(machine, op, 1, &transfer))
        return false;
    vector->lineage = machine->lineage;
    const Tensor *padding = machine_operand(machine, op, 1 + transfer.start.count);
    if (padding->count != 1)
        return machine_decline(machine);
    Ints index = {.count = shape.count};
    for (size_t i = 0; i < vector->count; i++, index_advance(&index, &shape)) {
        const int64_t offset = locate(&transfer, &index);
        if (offset == BROKEN_PROMISE && !tolerates_broken_promise(machine))
            return false;
        vector->data[i] = offset >= 0                ? transfer.memory->data[offset]
                          : offset == BROKEN_PROMISE ? element_undefined()
                                                     : padding->data[0];
    }
    return machine_result(machine, op, vector);
}

static bool run_write(Machine *machine, const Op *op)
{
    Tensor *vector = machine_operand(machine, op, 0), *memory = machine_operand(machine, op, 1);
    if (!memory->is_buffer)
        memory = machine_copy(machine, memory, &memory->shape);
    Transfer transfer = {.memory = memory, .vector = vector};
    if (!memory || !describe(machine, op, 2, &transfer))
        return false;
    memory->lineage = lineage_merge(memory->lineage, machine->lineage);
    bool promise_broken = false;
    Ints index = {.count = vector->shape.count};
    for (size_t i = 0; i < vector->count; i++, index_advance(&index, &vector->shape)) {
        const int64_t offset = locate(&transfer, &index);
        promise_broken |= offset == BROKEN_PROMISE;
        if (offset >= 0)
            memory->data[offset] = vector->data[i];
    }
    if (promise_broken && !tolerates_broken_promise(machine))
        return false;
    if (promise_broken && memory->count)
        memory->data[0] = element_undefined();
    return op->result_count == 0 || machine_result(machine, op, memory);
}

static bool run_transfer(Machine *machine, const Op *op)
{
    const bool writes = op_has(op, WRITES_MEMORY);
    if (op_operand_type(op, writes)->element->kind != TYPE_SCALAR)
        return machine_decline(machine);
    return writes ? run_write(machine, op) : run_read(machine, op);
}

const Kernel transfer_read_kernel = {run_transfer, KERNEL_MOVES, ""};
const Kernel transfer_write_kernel = {run_transfer, KERNEL_MOVES, ""};
