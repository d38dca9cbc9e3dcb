/* Ops that take, replace or surround a box of elements. */
#include "core/eval/kernels/semantics.h"

static Tensor *take_box(Machine *machine, Tensor *source, const Box *box)
{
    Access from;
    return access_box(machine, source, box, &from) ? loops_gather(machine, &box->sizes, &from)
                                                   : NULL;
}

/* On a shrunk axis, some box that depends on nothing but the numbers of that axis. */
static void shrink_box(Probe *probe, const Type *type, const Ints *actual, Box *box)
{
    for (int axis = 0; probe->found.shrank && axis < type->rank; axis++) {
        const int64_t extent = actual->at[axis];
        if (extent == type->extents[axis] || box->sizes.at[axis] <= 0 || extent == 0)
            continue;
        int64_t size = probe_extent(probe, box->sizes.at[axis]);
        size = box->sizes.at[axis] = size < extent ? size : extent;
        int64_t *stride = &box->strides.at[axis];
        if ((double)(size - 1) * (double)*stride >= (double)extent)
            *stride = 1;
        box->start.at[axis] %= extent - (size - 1) * (*stride ? *stride : 1);
    }
}

static bool read_sized_box(const Op *op, const Ints *shape, Box *box)
{
    if (!op_ints(op, FIELD_SIZES, &box->sizes) || box->sizes.count != shape->count)
        return false;
    for (int axis = 0; axis < shape->count; axis++)
        if (box->sizes.at[axis] == -1 && box->start.at[axis] >= 0)
            box->sizes.at[axis] = shape->at[axis] - box->start.at[axis];
    return true;
}

static bool read_strided_box(const Op *op, Box *box)
{
    if (!op_ints(op, FIELD_LIMIT, &box->sizes) || !op_ints(op, FIELD_STRIDES, &box->strides))
        return false;
    for (int axis = 0; axis < box->start.count; axis++) {
        const int64_t length = box->sizes.at[axis] - box->start.at[axis];
        box->sizes.at[axis] = length > 0 ? (length - 1) / box->strides.at[axis] + 1 : 0;
    }
    return true;
}

/* Where Python's slices would start or stop. */
static int64_t place_within(int64_t index, int64_t extent, bool backwards)
{
    const int64_t place = index >= 0 ? index : index < -extent ? -1 : index + extent;
    return place < 0 ? -backwards : place >= extent ? extent - backwards : place;
}

/* Its lists are of the axes that it names, or of the first ones. */
static bool read_clamped_box(const Op *op, const Type *type, const Ints *shape, Box *box)
{
    Ints start, limit, strides, axes;
    if (!type->ranked || !op_ints(op, FIELD_START, &start) || !op_ints(op, FIELD_LIMIT, &limit) ||
        op_field_is_dynamic(op, FIELD_STRIDES) || op_field_is_dynamic(op, FIELD_DIMENSIONS) ||
        op_field_is_dynamic(op, FIELD_AXIS))
        return false;
    if (!op_axes(op, &axes))
        axes = first_axes(start.count);
    if (!op_ints(op, FIELD_STRIDES, &strides))
        strides.count = 0;
    box->start = box->strides = (Ints){.count = shape->count};
    box->sizes = *shape;
    for (int axis = 0; axis < shape->count; axis++) {
        const int i = ints_find(&axes, axis);
        const int64_t stride = box->strides.at[axis] = i >= 0 && strides.count ? strides.at[i] : 1;
        const int64_t extent = type->extents[axis] < 0 ? shape->at[axis] : type->extents[axis];
        if (i < 0)
            continue;
        box->start.at[axis] = place_within(start.at[i], extent, stride < 0);
        const int64_t length = place_within(limit.at[i], extent, stride < 0) - box->start.at[axis];
        const bool is_empty = !length || (length < 0) != (stride < 0);
        box->sizes.at[axis] = is_empty ? 0 : (length - (stride < 0 ? -1 : 1)) / stride + 1;
        box->start.at[axis] = is_empty ? 0 : box->start.at[axis];
    }
    return true;
}

static bool read_box(const Op *op, const Ints *shape, Box *box)
{
    const bool has_sizes = op_describes(op, FIELD_SIZES);
    if (!has_sizes && !op_has(op, HAS_PLAIN_AXES))
        return read_clamped_box(op, op_operand_type(op, 0), shape, box);
    return op_ints(op, FIELD_START, &box->start) && box->start.count == shape->count &&
           (has_sizes ? read_sized_box(op, shape, box) : read_strided_box(op, box));
}

static bool run_slice(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    Box box = {0};
    if (!read_box(op, &source->shape, &box))
        return machine_decline(machine);
    shrink_box(machine->probe, op_operand_type(op, 0), &source->shape, &box);
    return machine_result(machine, op, take_box(machine, source, &box));
}

const Kernel slice_kernel = {run_slice, KERNEL_LOOPS, ""};

/* The start indices, each moved as little as it takes for the box to fit. */
static bool clamp_start(Machine *machine, const Op *op, size_t first_index, Box *box)
{
    const Ints *shape = &machine_operand(machine, op, 0)->shape;
    if (box->sizes.count != shape->count || op->operand_count != first_index + shape->count)
        return machine_misfit(machine);
    for (int axis = 0; axis < shape->count; axis++) {
        const int64_t wanted = machine_index(machine, op, first_index + axis);
        const int64_t room = shape->at[axis] - box->sizes.at[axis];
        box->start.at[axis] = wanted < 0 ? 0 : wanted > room ? room : wanted;
    }
    return true;
}

static bool run_dynamic_slice(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    Box box = {0};
    if (!op_ints(op, FIELD_SIZES, &box.sizes))
        return machine_decline(machine);
    shrink_box(machine->probe, op_operand_type(op, 0), &source->shape, &box);
    return clamp_start(machine, op, 1, &box) &&
           machine_result(machine, op, take_box(machine, source, &box));
}

const Kernel dynamic_slice_kernel = {run_dynamic_slice, KERNEL_LOOPS, ""};

static bool run_dynamic_update_slice(Machine *machine, const Op *op)
{
    const Tensor *source = machine_operand(machine, op, 0);
    Tensor *update = machine_operand(machine, op, 1);
    Box box = {.sizes = update->shape};
    if (!clamp_start(machine, op, 2, &box))
        return false;
    Tensor *result = machine_copy(machine, source, &source->shape);
    return result && loops_paste(machine, result, &box.start, update) &&
           machine_result(machine, op, result);
}

const Kernel dynamic_update_slice_kernel = {run_dynamic_update_slice, KERNEL_LOOPS, ""};

static bool read_padding(const Op *op, int rank, Padding *padding)
{
    padding->low = padding->high = padding->interior = (Ints){.count = rank};
    if (op_describes(op, FIELD_LOW)) {
        Ints interior;
        if (op_ints(op, FIELD_INTERIOR, &interior) && interior.count)
            padding->interior = interior;
        return op_ints(op, FIELD_LOW, &padding->low) && op_ints(op, FIELD_HIGH, &padding->high);
    }
    const bool in_pairs = op_describes(op, FIELD_PADDING);
    Ints amounts, axes;
    if (!op_ints(op, FIELD_DIMENSIONS, &axes))
        axes = first_axes(rank);
    if (!op_ints(op, in_pairs ? FIELD_PADDING : FIELD_EDGES, &amounts) ||
        amounts.count != 2 * axes.count || op_field_is_dynamic(op, FIELD_DIMENSIONS))
        return false;
    for (int i = 0; i < amounts.count; i++) {
        const int64_t axis = axes.at[in_pairs ? i / 2 : i % axes.count];
        const bool is_high = in_pairs ? i % 2 : i >= axes.count;
        if (axis < 0 || axis >= rank || (amounts.at[i] < 0 && op_has(op, HAS_PLAIN_AXES)))
            return false;
        (is_high ? &padding->high : &padding->low)->at[axis] = amounts.at[i];
    }
    return true;
}

static bool run_pad(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    const FieldSource *filler = op_def_source(op->def, FIELD_VALUE);
    const int operand = op_field_operand(op, FIELD_VALUE);
    Padding padding;
    Element value = {0};
    Span text;
    if (!read_padding(op, source->shape.count, &padding))
        return machine_decline(machine);
    if (operand >= 0)
        value = machine_scalar(machine, machine_operand(machine, op, (size_t)operand));
    else if (op_field_site(op, FIELD_VALUE, &text)
                 ? !filler->keys || !attribute_element(op, filler->keys, &source->format, &value)
                 : op_field(op, FIELD_VALUE, &text) && !span_is(text, "0"))
        return machine_decline(machine);
    return machine_result(machine, op, loops_pad(machine, source, value, &padding));
}

const Kernel pad_kernel = {run_pad, KERNEL_LOOPS, ""};

static bool run_split(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    const Type *type = op_operand_type(op, 0);
    int64_t axis, start = 0;
    if (!op_int(op, FIELD_AXIS, &axis) || !type->ranked)
        return machine_decline(machine);
    for (size_t i = 0; i < op->result_count; i++) {
        const Type *part = op->results[i].type;
        if (!part->ranked || part->extents[axis] == DYNAMIC_EXTENT)
            return machine_decline(machine);
        Box box = {{.count = type->rank}, source->shape, {.count = type->rank}};
        for (int other = 0; other < type->rank; other++)
            box.strides.at[other] = 1;
        box.start.at[axis] = start;
        start += box.sizes.at[axis] = part->extents[axis];
        shrink_box(machine->probe, type, &source->shape, &box);
        Tensor *result = take_box(machine, source, &box);
        if (!result)
            return false;
        machine_bind(machine, &op->results[i], result);
    }
    return true;
}

const Kernel split_kernel = {run_split, KERNEL_LOOPS, ""};
