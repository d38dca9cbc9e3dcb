/* Ops that combine many elements into one. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/commutation.h"
#include "core/ops/fields/dimensions.h"

/* The loops of a reduction, and how they walk an input and a result. */
typedef struct Nest {
    Ints loops, result_shape;
    Access input, result; /* strides only */
} Nest;

static Nest nest_over_axes(Tensor *input, const Ints *axes)
{
    Nest nest = {.loops = input->shape, .input = access_in_order(input)};
    int64_t stride = 1;
    for (int axis = input->shape.count; axis-- > 0;)
        if (ints_find(axes, axis) < 0) {
            nest.result.strides[axis] = stride;
            stride *= input->shape.at[axis];
        }
    for (int axis = 0; axis < input->shape.count; axis++)
        if (ints_find(axes, axis) < 0)
            nest.result_shape.at[nest.result_shape.count++] = input->shape.at[axis];
    return nest;
}

static Access walking(const Access *strides, Tensor *tensor)
{
    Access access = *strides;
    access.tensor = tensor;
    return access;
}

/* The function of a reduction whose body is one op on its two arguments, in order. */
static bool find_plain_combiner(const Op *op, Arithmetic *combine)
{
    Span name;
    if (op->region_count) {
        const Block *body = op_entry(op, 0);
        const Op *only = block_first(body), *end = block_terminator(body);
        if (!op_is_elementwise(only) || !end || op_next(only) != end || body->argument_count != 2 ||
            only->operand_count != 2 || end->operand_count != 1 ||
            op_operand(only, 0) != body->arguments[0] ||
            op_operand(only, 1) != body->arguments[1] || op_operand(end, 0) != only->results)
            return false;
        name = op_name(only);
    } else if (!reduce_applied_op(op, &name)) {
        return false;
    }
    return arithmetic_find(name_without_dialect(name), combine) && combine->arity == 2 &&
           combine->operation != DO_COMPARE;
}

/* Its arguments are the totals and then the inputs. */
static bool run_reducer(Machine *machine, const Op *op, const Nest *nest, const Tensors *inputs)
{
    const size_t count = inputs->count;
    if (!op->region_count || op_entry(op, 0)->argument_count != 2 * count)
        return machine_decline(machine);
    Access *accesses = memory_zeroed(2 * count, sizeof *accesses);
    for (size_t i = 0; i < count; i++) {
        accesses[i] = walking(&nest->result, machine_value(machine, &op->results[i]));
        accesses[count + i] = walking(&nest->input, inputs->at[i]);
    }
    const Body body = {nest->loops, op_entry(op, 0), accesses, 0, count};
    const bool ran = loops_run_body(machine, &body);
    free(accesses);
    return ran;
}

static bool counts_initial_value(const Machine *machine, const Op *op, const Arithmetic *combine)
{
    const Tensor *initial = machine_operand(machine, op, 1);
    const Element *element = initial->view ? view_splat(initial->view) : initial->data;
    Element identity;
    return (combine->operation == DO_ADD || combine->operation == DO_MULTIPLY) &&
           !initial->lineage.varies && element &&
           arithmetic_identity(combine, &initial->format, &identity) &&
           elements_distance(*element, identity, &initial->format) != 0;
}

/* The operands are the inputs and then as many initial values. How often those are used is left to
 * the compiler, so where that matters the result is only one of those allowed. */
static bool reduce_inputs(Machine *machine, const Op *op, const Nest *nest, const Tensors *inputs)
{
    Tensor *total = NULL;
    for (size_t i = 0; i < inputs->count; i++) {
        const Tensor *initial = machine_operand(machine, op, op->result_count + i);
        if (!machine_shapes_agree(machine, &inputs->at[i]->shape, &inputs->at[0]->shape))
            return false;
        total = machine_copy(machine, initial, &nest->result_shape);
        if (!total)
            return false;
        const Format format = format_of(op->results[i].type);
        total->format = format.domain == total->format.domain ? format : total->format;
        machine_bind(machine, &op->results[i], total);
    }
    Fold fold = {nest->loops, walking(&nest->result, total),
                 .left = walking(&nest->input, inputs->at[0])};
    const bool is_plain = inputs->count == 1 && find_plain_combiner(op, &fold.combine);
    if (total->format.bits == 1 && fold.combine.operation == DO_ADD)
        fold.combine.operation = DO_OR;
    if (machine->side == SIDE_BEFORE && (is_plain ? counts_initial_value(machine, op, &fold.combine)
                                                  : total->count == inputs->at[0]->count))
        for (size_t i = 0; i < inputs->count; i++)
            machine_value(machine, &op->results[i])->lineage.made_up = op;
    if (!is_plain)
        return run_reducer(machine, op, nest, inputs);
    return loops_fold(machine, &fold);
}

/* The axes stay, with an extent of 1. */
static Tensor *combine_along(Machine *machine, const Op *op, Tensor *input, const Ints *axes)
{
    const Span name = op_function_name(op);
    const bool averages = span_is(name, "mean");
    Arithmetic combine = arithmetic_of(DO_ADD);
    if (op_is_arbitrary(op) || input->format.is_abstract || (averages && !input->format.floats) ||
        (!averages && !arithmetic_find(name, &combine)))
        return arbitrary_reduce(machine, op, input, axes);
    read_nan_mode(op, &input->format, &combine);
    Tensor *total = loops_reduce(machine, input, axes, &combine);
    if (!averages || !total)
        return total;
    const Arithmetic divide = arithmetic_of(DO_DIVIDE);
    const Element count = {.real = (double)input->count / (double)total->count};
    return loops_map(machine, &divide,
                     (Tensor *[]){total, machine_splat(machine, &(Ints){0}, total->format, count)},
                     total->format);
}

static bool run_named_reduce(Machine *machine, const Op *op)
{
    Tensor *input = machine_operand(machine, op, 0);
    Ints axes;
    if (!reduced_axes(op, &axes))
        return machine_decline(machine);
    axes.count = input->shape.count ? axes.count : 0;
    for (int i = 0; i < axes.count; i++)
        if (axes.at[i] < 0 || axes.at[i] >= input->shape.count)
            return machine_decline(machine);
    Tensor *total = combine_along(machine, op, input, &axes);
    if (total && !op_flag(op, FIELD_KEEP_DIMENSIONS)) {
        const Nest nest = nest_over_axes(input, &axes);
        total = machine_copy(machine, total, &nest.result_shape);
    }
    return machine_result(machine, op,
                          loops_convert(machine, total, SIGN_OF_TYPE, result_format(machine, op)));
}

static bool run_reduce(Machine *machine, const Op *op)
{
    if (!op_has(op, HAS_INITIAL_VALUES))
        return run_named_reduce(machine, op);
    Ints axes;
    if (!op_ints(op, FIELD_DIMENSIONS, &axes) || op->operand_count != 2 * op->result_count)
        return machine_decline(machine);
    /* The specification takes the axes in ascending order, and XLA in the order written. */
    for (int i = 1; i < axes.count; i++)
        if (axes.at[i - 1] > axes.at[i] && !reduction_commutes(op))
            return machine_decline(machine);
    Tensors inputs = {0};
    for (size_t i = 0; i < op->result_count; i++)
        VEC_PUSH(inputs, machine_operand(machine, op, i));
    const Nest nest = nest_over_axes(machine_operand(machine, op, 0), &axes);
    const bool ran = reduce_inputs(machine, op, &nest, &inputs);
    VEC_FREE(inputs);
    return ran;
}

const Kernel reduce_kernel = {run_reduce, KERNEL_LOOPS, "nan_mode"};

/* The first loops place the window, and the rest go through it. */
static Nest nest_over_windows(const Tensor *padded, const Ints *sizes, const Window *window)
{
    const int rank = sizes->count;
    Nest nest = {.loops.count = 2 * rank, .result_shape.count = rank};
    int64_t stride = 1;
    for (int axis = rank; axis-- > 0;) {
        const int64_t places = window_places(window, axis, sizes->at[axis], padded->shape.at[axis]);
        nest.loops.at[axis] = nest.result_shape.at[axis] = places;
        nest.loops.at[rank + axis] = sizes->at[axis];
        nest.input.strides[axis] = axis_stride(padded, axis) * window->strides.at[axis];
        nest.input.strides[rank + axis] = axis_stride(padded, axis) * window->dilations.at[axis];
        nest.result.strides[axis] = stride;
        stride *= places;
    }
    return nest;
}

static bool run_reduce_window(Machine *machine, const Op *op)
{
    const Ints axes = first_axes(machine_operand(machine, op, 0)->shape.count);
    Ints sizes;
    Window window;
    if (!op_ints(op, FIELD_WINDOW, &sizes) || sizes.count != axes.count ||
        !window_read(op, axes.count, &window) || op->operand_count != 2 * op->result_count)
        return machine_decline(machine);
    Tensors inputs = {0};
    bool ran = true;
    for (size_t i = 0; ran && i < op->result_count; i++) {
        Tensor *input = machine_operand(machine, op, i);
        const Tensor *initial = machine_operand(machine, op, op->result_count + i);
        ran = (initial->count == 1 && input->shape.count == axes.count) || machine_misfit(machine);
        VEC_PUSH(inputs,
                 ran ? window_pad(machine, input, machine_scalar(machine, initial), &window, &axes)
                     : NULL);
        ran = VEC_LAST(inputs) != NULL;
    }
    if (ran && inputs.count) {
        const Nest nest = nest_over_windows(inputs.at[0], &sizes, &window);
        ran = reduce_inputs(machine, op, &nest, &inputs);
    }
    VEC_FREE(inputs);
    return ran;
}

const Kernel reduce_window_kernel = {run_reduce_window, KERNEL_LOOPS, ""};

static bool run_multi_reduction(Machine *machine, const Op *op)
{
    Tensor *input = machine_operand(machine, op, 0), *mask;
    Fold fold = {input->shape, .left = access_in_order(input)};
    Ints axes;
    if (!op_ints(op, FIELD_DIMENSIONS, &axes) || !combining_kind(op, &fold.combine))
        return machine_decline(machine);
    if (!machine_mask(machine, op, &mask))
        return false;
    if (mask && (!shape_equal(&mask->shape, &input->shape) || op->operand_count < 2))
        return machine_decline(machine);
    fold.mask = walking(&fold.left, mask);
    const Nest nest = nest_over_axes(input, &axes);
    Tensor *total = op->operand_count < 2 ? loops_reduce(machine, input, &axes, &fold.combine)
                                          : machine_copy(machine, machine_operand(machine, op, 1),
                                                         &nest.result_shape);
    if (!total)
        return false;
    total->shape = nest.result_shape;
    /* With no axes, MLIR itself sometimes takes in the accumulator and sometimes does not. */
    if (axes.count == 0)
        total->lineage.made_up = op;
    fold.total = walking(&nest.result, total);
    return (op->operand_count < 2 || loops_fold(machine, &fold)) &&
           machine_result(machine, op, total);
}

const Kernel multi_reduction_kernel = {run_multi_reduction, KERNEL_LOOPS, ""};
