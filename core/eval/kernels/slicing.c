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

static bool read_tosa_box(const Op *op, const Ints *shape, Box *box)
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

bool run_slice(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    Box box = {0};
    if (!op_ints(op, FIELD_START, &box.start) || box.start.count != source->shape.count ||
        !(op->def->dialect == DIALECT_TOSA ? read_tosa_box(op, &source->shape, &box)
                                           : read_strided_box(op, &box)))
        return machine_decline(machine);
    shrink_box(machine->probe, op_operand_type(op, 0), &source->shape, &box);
    return machine_result(machine, op, take_box(machine, source, &box));
}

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

bool run_dynamic_slice(Machine *machine, const Op *op)
{
    Tensor *source = machine_operand(machine, op, 0);
    Box box = {0};
    if (!op_ints(op, FIELD_SIZES, &box.sizes))
        return machine_decline(machine);
    shrink_box(machine->probe, op_operand_type(op, 0), &source->shape, &box);
    return clamp_start(machine, op, 1, &box) &&
           machine_result(machine, op, take_box(machine, source, &box));
}

bool run_dynamic_update_slice(Machine *machine, const Op *op)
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

static bool read_tosa_padding(const Op *op, Padding *padding)
{
    Ints pairs;
    Span zero_point;
    if (!op_ints(op, FIELD_PADDING, &pairs) ||
        (op->operand_count < 3 && op_attribute(op, "quantization_info|input_zp", &zero_point)))
        return false;
    padding->low = padding->high = padding->interior = (Ints){.count = pairs.count / 2};
    for (int i = 0; i < pairs.count; i++) {
        if (pairs.at[i] < 0)
            return false;
        (i % 2 ? &padding->high : &padding->low)->at[i / 2] = pairs.at[i];
    }
    return true;
}

bool run_pad(Machine *machine, const Op *op)
{
    const bool is_tosa = op->def->dialect == DIALECT_TOSA;
    Padding padding;
    if (is_tosa
            ? !read_tosa_padding(op, &padding)
            : !op_ints(op, FIELD_LOW, &padding.low) || !op_ints(op, FIELD_HIGH, &padding.high) ||
                  !op_ints(op, FIELD_INTERIOR, &padding.interior))
        return machine_decline(machine);
    const Element value =
        !is_tosa || op->operand_count == 3
            ? machine_scalar(machine, machine_operand(machine, op, op->operand_count - 1))
            : (Element){0};
    return machine_result(machine, op,
                          loops_pad(machine, machine_operand(machine, op, 0), value, &padding));
}
