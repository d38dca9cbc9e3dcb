/* A convolution, as a sum of products over its padded and dilated input. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/fields/dimensions.h"

/* After these come two loops for each spatial axis: the window's place, and the place within it. */
enum { LOOP_GROUP, LOOP_BATCH, LOOP_OUTPUT, LOOP_INPUT, SPATIAL_LOOPS };

typedef struct Convolution {
    ConvDims dims;
    Window window;
    Ints reversed;
    int spatial_count;
    int64_t feature_groups, batch_groups;
    Tensor *tensors[CONV_SIDES];
} Convolution;

static int axis_of(const Convolution *conv, ConvSide side, int role)
{
    return ints_find(&conv->dims.roles[side], role);
}

static int64_t extent_of(const Convolution *conv, ConvSide side, int role)
{
    return conv->tensors[side]->shape.at[axis_of(conv, side, role)];
}

static int64_t stride_of(const Convolution *conv, ConvSide side, int role)
{
    return axis_stride(conv->tensors[side], axis_of(conv, side, role));
}

static bool read_attributes(const Op *op, Convolution *conv)
{
    if (!conv_dims_read(op, &conv->dims))
        return false;
    conv->spatial_count = conv->dims.roles[CONV_INPUT].count - 2;
    op_ints(op, FIELD_WINDOW_REVERSAL, &conv->reversed);
    op_int(op, FIELD_FEATURE_GROUPS, &conv->feature_groups);
    op_int(op, FIELD_BATCH_GROUPS, &conv->batch_groups);
    return window_read(op, conv->spatial_count, &conv->window) && conv->feature_groups > 0 &&
           conv->batch_groups > 0;
}

/* Sets the loops' extents and the result's shape. False if the operands do not suit each other. */
static bool measure(const Convolution *conv, Ints *loops, Ints *shape)
{
    const int64_t groups = conv->feature_groups * conv->batch_groups;
    const int64_t batch = extent_of(conv, CONV_INPUT, ROLE_BATCH);
    const int64_t outputs = extent_of(conv, CONV_KERNEL, ROLE_KERNEL_OUTPUT);
    const int64_t inputs = extent_of(conv, CONV_KERNEL, ROLE_KERNEL_INPUT);
    *loops = (Ints){SPATIAL_LOOPS + 2 * conv->spatial_count,
                    {groups, batch / conv->batch_groups, outputs / groups, inputs}};
    shape->count = conv->spatial_count + 2;
    shape->at[axis_of(conv, CONV_OUTPUT, ROLE_BATCH)] = loops->at[LOOP_BATCH];
    shape->at[axis_of(conv, CONV_OUTPUT, ROLE_FEATURE)] = outputs;
    for (int i = 0; i < conv->spatial_count; i++) {
        const int64_t size = extent_of(conv, CONV_KERNEL, i);
        const int64_t places =
            window_places(&conv->window, i, size, extent_of(conv, CONV_INPUT, i));
        loops->at[SPATIAL_LOOPS + 2 * i] = shape->at[axis_of(conv, CONV_OUTPUT, i)] = places;
        loops->at[SPATIAL_LOOPS + 2 * i + 1] = size;
    }
    const int64_t features = extent_of(conv, CONV_INPUT, ROLE_FEATURE);
    return batch % conv->batch_groups == 0 && outputs % groups == 0 &&
           features % conv->feature_groups == 0 && features / conv->feature_groups == inputs;
}

static void set_accesses(const Convolution *conv, Fold *fold)
{
    Access *input = &fold->left, *kernel = &fold->right, *output = &fold->total;
    const int64_t *extents = fold->loops.at;
    input->tensor = conv->tensors[CONV_INPUT];
    kernel->tensor = conv->tensors[CONV_KERNEL];
    output->tensor = conv->tensors[CONV_OUTPUT];
    input->strides[LOOP_BATCH] = stride_of(conv, CONV_INPUT, ROLE_BATCH);
    input->strides[LOOP_INPUT] = stride_of(conv, CONV_INPUT, ROLE_FEATURE);
    const int grouped = conv->batch_groups > 1 ? LOOP_BATCH : LOOP_INPUT;
    input->strides[LOOP_GROUP] = input->strides[grouped] * extents[grouped];
    kernel->strides[LOOP_INPUT] = stride_of(conv, CONV_KERNEL, ROLE_KERNEL_INPUT);
    kernel->strides[LOOP_OUTPUT] = stride_of(conv, CONV_KERNEL, ROLE_KERNEL_OUTPUT);
    kernel->strides[LOOP_GROUP] = kernel->strides[LOOP_OUTPUT] * extents[LOOP_OUTPUT];
    output->strides[LOOP_BATCH] = stride_of(conv, CONV_OUTPUT, ROLE_BATCH);
    output->strides[LOOP_OUTPUT] = stride_of(conv, CONV_OUTPUT, ROLE_FEATURE);
    output->strides[LOOP_GROUP] = output->strides[LOOP_OUTPUT] * extents[LOOP_OUTPUT];
    for (int i = 0; i < conv->spatial_count; i++) {
        const int place = SPATIAL_LOOPS + 2 * i, within = place + 1;
        output->strides[place] = stride_of(conv, CONV_OUTPUT, i);
        input->strides[place] = stride_of(conv, CONV_INPUT, i) * conv->window.strides.at[i];
        input->strides[within] = stride_of(conv, CONV_INPUT, i) * conv->window.dilations.at[i];
        kernel->strides[within] = stride_of(conv, CONV_KERNEL, i);
        if (i < conv->reversed.count && conv->reversed.at[i]) {
            kernel->offset += (extents[within] - 1) * kernel->strides[within];
            kernel->strides[within] = -kernel->strides[within];
        }
    }
}

/* A depthwise kernel has an input and an output axis, which together list each group's outputs. */
static bool group_by_feature(Machine *machine, Convolution *conv)
{
    const int input = axis_of(conv, CONV_KERNEL, ROLE_KERNEL_INPUT);
    Ints shape = conv->tensors[CONV_KERNEL]->shape;
    if (axis_of(conv, CONV_KERNEL, ROLE_KERNEL_OUTPUT) != input + 1)
        return machine_decline(machine);
    conv->feature_groups = shape.at[input];
    shape.at[input + 1] *= shape.at[input];
    shape.at[input] = 1;
    conv->tensors[CONV_KERNEL] = machine_copy(machine, conv->tensors[CONV_KERNEL], &shape);
    return conv->tensors[CONV_KERNEL] && (conv->feature_groups > 0 || machine_misfit(machine));
}

static bool run_convolution(Machine *machine, const Op *op)
{
    Convolution conv = {.feature_groups = 1, .batch_groups = 1};
    const size_t zero_points = 2U + op_describes(op, FIELD_BIAS) + has_destination(op);
    if (!read_attributes(op, &conv) || !operands_are_zero(machine, op, zero_points))
        return machine_decline(machine);
    Tensor *input = machine_operand(machine, op, 0);
    conv.tensors[CONV_KERNEL] = machine_operand(machine, op, 1);
    if (input->shape.count != conv.spatial_count + 2 ||
        conv.tensors[CONV_KERNEL]->shape.count != input->shape.count)
        return machine_misfit(machine);
    /* A count of groups shrinks like the extent that it equals in a depthwise convolution. */
    conv.feature_groups = probe_extent(machine->probe, conv.feature_groups);
    conv.batch_groups = probe_extent(machine->probe, conv.batch_groups);
    if (op_flag(op, FIELD_DEPTHWISE) && !group_by_feature(machine, &conv))
        return false;
    Ints spatial = {.count = conv.spatial_count}, shape;
    for (int i = 0; i < spatial.count; i++)
        spatial.at[i] = axis_of(&conv, CONV_INPUT, i);
    conv.tensors[CONV_INPUT] = window_pad(machine, input, (Element){0}, &conv.window, &spatial);
    if (!conv.tensors[CONV_INPUT])
        return false;
    Fold fold = {0};
    if (!measure(&conv, &fold.loops, &shape))
        return machine_misfit(machine);
    conv.tensors[CONV_OUTPUT] =
        machine_splat(machine, &shape, format_of(op->results->type), (Element){0});
    if (!conv.tensors[CONV_OUTPUT])
        return false;
    set_accesses(&conv, &fold);
    return loops_fold(machine, &fold) &&
           machine_result(
               machine, op,
               add_bias(machine, op, fold.total.tensor, axis_of(&conv, CONV_OUTPUT, ROLE_FEATURE)));
}

const Kernel convolution_kernel = {run_convolution, KERNEL_LOOPS, ""};
