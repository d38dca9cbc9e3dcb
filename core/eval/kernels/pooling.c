/* A maximum or a mean under a window that slides along the spatial axes. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/fields/dimensions.h"

typedef struct Pooling {
    Ints spatial, sizes;
    Window window;
} Pooling;

/* The first loops are the result's axes, and the rest go through the window. */
static Tensor *slide(Machine *machine, const Pooling *pooling, Tensor *input, Element padding,
                     const Arithmetic *combine)
{
    Tensor *padded =
        input ? window_pad(machine, input, padding, &pooling->window, &pooling->spatial) : NULL;
    Element start;
    if (!padded ||
        !(arithmetic_identity(combine, &padded->format, &start) || machine_decline(machine)))
        return NULL;
    Fold fold = {padded->shape, .left = access_in_order(padded), .combine = *combine};
    for (int i = 0; i < pooling->spatial.count; i++) {
        const int64_t axis = pooling->spatial.at[i], stride = axis_stride(padded, axis);
        fold.loops.at[axis] =
            window_places(&pooling->window, i, pooling->sizes.at[i], padded->shape.at[axis]);
        fold.left.strides[axis] = stride * pooling->window.strides.at[i];
        fold.left.strides[fold.loops.count] = stride * pooling->window.dilations.at[i];
        fold.loops.at[fold.loops.count++] = pooling->sizes.at[i];
    }
    Ints shape = fold.loops;
    shape.count = padded->shape.count;
    Tensor *total = machine_splat(machine, &shape, padded->format, start);
    if (!total)
        return NULL;
    fold.total = access_in_order(total);
    return loops_fold(machine, &fold) ? total : NULL;
}

/* Each sum is divided by the same sum of ones. */
static Tensor *average(Machine *machine, const Op *op, const Pooling *pooling, Tensor *input)
{
    const Arithmetic add = arithmetic_of(DO_ADD), divide = arithmetic_of(DO_DIVIDE);
    Ints shape = input->shape;
    for (int axis = 0; axis < shape.count; axis++)
        shape.at[axis] = ints_find(&pooling->spatial, axis) < 0 ? 1 : shape.at[axis];
    Tensor *ones = machine_splat(machine, &shape, input->format, (Element){.real = 1});
    Tensor *operands[] = {
        slide(machine, pooling, input, (Element){0}, &add),
        slide(machine, pooling, ones, (Element){.real = op_flag(op, FIELD_COUNTS_PADDING)}, &add)};
    return loops_map(machine, &divide, operands, input->format);
}

static bool run_pooling(Machine *machine, const Op *op)
{
    Tensor *input = machine_operand(machine, op, 0);
    Ints roles;
    Pooling pooling = {.spatial.count = input->shape.count - 2};
    if (!pooling_roles_read(op, &roles) || roles.count != input->shape.count ||
        input->format.is_abstract ||
        !sliding_list_read(op, FIELD_WINDOW, pooling.spatial.count, 1, &pooling.sizes) ||
        !window_read(op, pooling.spatial.count, &pooling.window) ||
        !operands_are_zero(machine, op, 1U + has_destination(op)))
        return machine_decline(machine);
    for (int i = 0; i < pooling.spatial.count; i++)
        pooling.spatial.at[i] = ints_find(&roles, i);
    if (span_is(op_function_name(op), "mean"))
        return input->format.domain == DOMAIN_REAL
                   ? machine_result(machine, op, average(machine, op, &pooling, input))
                   : machine_decline(machine);
    Arithmetic combine;
    Element padding;
    if (!arithmetic_find(op_function_name(op), &combine) ||
        !arithmetic_identity(&combine, &input->format, &padding))
        return machine_decline(machine);
    read_nan_mode(op, &input->format, &combine);
    return machine_result(machine, op, slide(machine, &pooling, input, padding, &combine));
}

const Kernel pooling_kernel = {run_pooling, KERNEL_LOOPS, "nan_mode"};
