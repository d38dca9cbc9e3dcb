/* Ops that rearrange or repeat all of their operands' elements. */
#include "core/eval/kernels/semantics.h"
#include "core/text/lexer.h"

static bool run_identity(Machine *machine, const Op *op)
{
    if (op->result_count != op->operand_count)
        return machine_decline(machine);
    for (size_t i = 0; i < op->result_count; i++)
        machine_bind(machine, &op->results[i], machine_operand(machine, op, i));
    return true;
}

const Kernel identity_kernel = {run_identity, KERNEL_LOOPS, ""};

static Tensor *view_reordered(Machine *machine, Tensor *buffer, const Perm *perm)
{
    Ints loops = loops_open(perm->rank);
    Access from = {.tensor = buffer};
    for (int i = 0; i < perm->rank; i++)
        access_tie(&from, perm->axis[i], &loops, i);
    return loops_view(machine, &loops, &from);
}

static bool run_transpose(Machine *machine, const Op *op)
{
    Perm perm;
    if (!transpose_permutation(op, &perm))
        return machine_decline(machine);
    Ints axes;
    perm_to_ints(&perm, &axes);
    if (op_has(op, TOUCHES_NO_MEMORY))
        return machine_result(machine, op,
                              view_reordered(machine, machine_operand(machine, op, 0), &perm));
    return elementwise_result(machine, op,
                              loops_reorder(machine, machine_operand(machine, op, 0), &axes));
}

const Kernel transpose_kernel = {run_transpose, KERNEL_LOOPS, ""};

/* The result axis that each operand axis becomes. */
static bool broadcast_axes(const Op *op, int source_rank, int rank, Ints *axes)
{
    if (op_describes(op, FIELD_DIMENSIONS))
        return op_ints(op, FIELD_DIMENSIONS, axes);
    Ints added = first_axes(rank > source_rank ? rank - source_rank : 0);
    if (op_describes(op, FIELD_ADDED_AXES) && !op_ints(op, FIELD_ADDED_AXES, &added))
        return false;
    axes->count = 0;
    for (int axis = 0; axis < rank; axis++)
        if (ints_find(&added, axis) < 0)
            axes->at[axes->count++] = axis;
    return true;
}

static bool run_broadcast(Machine *machine, const Op *op)
{
    Access from = {.tensor = machine_operand(machine, op, 0)};
    const Ints *extents = &from.tensor->shape;
    Ints loops, axes;
    if (has_destination(op))
        loops = machine_operand(machine, op, op->operand_count - 1)->shape;
    else if (!machine_result_shape(machine, op, &loops))
        return false;
    if (!broadcast_axes(op, extents->count, loops.count, &axes))
        return machine_decline(machine);
    if (axes.count != extents->count)
        return machine_misfit(machine);
    for (int i = 0; i < axes.count; i++) {
        if (extents->at[i] == 1)
            continue;
        if (has_destination(op) &&
            !machine_extents_agree(machine, extents->at[i], loops.at[axes.at[i]]))
            return false;
        loops.at[axes.at[i]] = extents->at[i];
        from.strides[axes.at[i]] = axis_stride(from.tensor, i);
    }
    return machine_result(machine, op, loops_gather(machine, &loops, &from));
}

const Kernel broadcast_kernel = {run_broadcast, KERNEL_LOOPS, ""};

static bool run_concat(Machine *machine, const Op *op)
{
    int64_t axis;
    const Tensor *first = machine_operand(machine, op, 0);
    if (!op_int(op, FIELD_AXIS, &axis) || axis < 0 || axis >= first->shape.count)
        return machine_decline(machine);
    const size_t count = op_data_count(op);
    Ints shape = first->shape;
    for (size_t i = 1; i < count; i++) {
        Ints other = machine_operand(machine, op, i)->shape;
        other.at[axis] = shape.at[axis] += other.at[axis];
        if (!machine_shapes_agree(machine, &shape, &other))
            return false;
    }
    Tensor *result = machine_splat(machine, &shape, first->format, element_undefined());
    Ints corner = {.count = shape.count};
    for (size_t i = 0; result && i < count; i++) {
        Tensor *part = machine_operand(machine, op, i);
        if (!loops_paste(machine, result, &corner, part))
            return false;
        corner.at[axis] += part->shape.at[axis];
    }
    return machine_result(machine, op, result);
}

const Kernel concat_kernel = {run_concat, KERNEL_LOOPS, ""};

static bool run_reverse(Machine *machine, const Op *op)
{
    Ints axes;
    if (!op_axes(op, &axes))
        return machine_decline(machine);
    Access from = access_in_order(machine_operand(machine, op, 0));
    const Ints *shape = &from.tensor->shape;
    for (int axis = 0; axis < shape->count; axis++)
        if (ints_find(&axes, axis) >= 0) {
            from.offset += (shape->at[axis] - 1) * from.strides[axis];
            from.strides[axis] = -from.strides[axis];
        }
    return machine_result(machine, op, loops_gather(machine, shape, &from));
}

const Kernel reverse_kernel = {run_reverse, KERNEL_LOOPS, ""};

static bool run_tile(Machine *machine, const Op *op)
{
    Access from = {.tensor = machine_operand(machine, op, 0)};
    Ints multiples, shape = from.tensor->shape, loops = {.count = 2 * shape.count};
    if (!op_ints(op, FIELD_MULTIPLES, &multiples) || multiples.count != shape.count)
        return machine_decline(machine);
    for (int axis = 0; axis < shape.count; axis++) {
        if (multiples.at[axis] < 0)
            return machine_decline(machine);
        loops.at[2 * axis] = multiples.at[axis];
        loops.at[2 * axis + 1] = shape.at[axis];
        from.strides[2 * axis + 1] = axis_stride(from.tensor, axis);
    }
    Tensor *result = loops_gather(machine, &loops, &from);
    if (!result)
        return false;
    for (int axis = 0; axis < shape.count; axis++)
        shape.at[axis] *= multiples.at[axis];
    result->shape = shape;
    return machine_result(machine, op, result);
}

const Kernel tile_kernel = {run_tile, KERNEL_LOOPS, ""};
