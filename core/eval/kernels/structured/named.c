/* linalg's named products, convolutions and poolings: one fold over the loops of the formula. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/layouts/named_loops.h"

static bool tie_term(Machine *machine, const Ints *term, const Ints *windows, Access *access,
                     Ints *loops)
{
    for (int axis = 0; axis < term->count; axis++) {
        const int loop = (int)term->at[axis];
        if ((!windows || windows->at[axis] == NO_WINDOW) && !access_tie(access, axis, loops, loop))
            return machine_extents_agree(machine, loops->at[loop], access->tensor->shape.at[axis]);
    }
    return true;
}

static bool slide_windows(Machine *machine, const Op *op, const NamedLoops *named, Fold *fold)
{
    Ints axes = {0};
    for (int axis = 0; axis < named->windows.count; axis++)
        if (named->windows.at[axis] != NO_WINDOW)
            axes.at[axes.count++] = axis;
    Window window;
    if (!window_read(op, axes.count, &window))
        return machine_decline(machine);
    for (int i = 0; i < axes.count; i++) {
        const int64_t axis = axes.at[i];
        const int64_t place = named->terms[LEFT_TERM].at[axis], within = named->windows.at[axis];
        const int64_t reach = (fold->loops.at[place] - 1) * window.strides.at[i] +
                              (fold->loops.at[within] - 1) * window.dilations.at[i] + 1;
        if (reach > fold->left.tensor->shape.at[axis])
            return machine_extents_agree(machine, fold->left.tensor->shape.at[axis], reach);
        fold->left.strides[place] = axis_stride(fold->left.tensor, axis) * window.strides.at[i];
        fold->left.strides[within] = axis_stride(fold->left.tensor, axis) * window.dilations.at[i];
    }
    return true;
}

/* In the result's element type, less its zero point. */
static Tensor *factor(Machine *machine, const Op *op, size_t side, Signedness signedness)
{
    const Format format = machine_operand(machine, op, op->operand_count - 1)->format;
    Tensor *operands[2] = {machine_operand(machine, op, side)};
    if (!operands[0]->format.floats || !format.floats)
        operands[0] = loops_convert(machine, operands[0], signedness, format);
    if (!operands[0] || op->operand_count == TERM_COUNT)
        return operands[0];
    const Arithmetic subtract = arithmetic_of(DO_SUBTRACT);
    operands[1] =
        loops_convert(machine, machine_operand(machine, op, 2 + side), signedness, format);
    return operands[1] ? loops_map(machine, &subtract, operands, format) : NULL;
}

static bool run_named(Machine *machine, const Op *op)
{
    const Tensor *initial = machine_operand(machine, op, op->operand_count - 1);
    const bool pools = op->def->computes != NULL;
    NamedLoops named;
    Fold fold = {0};
    if (!named_loops_read(op, &named) || initial->format.is_abstract ||
        (pools && !arithmetic_find(op_function_name(op), &fold.combine)))
        return machine_decline(machine);
    const Signedness signedness =
        fold.combine.signedness == SIGN_UNSIGNED ? SIGN_UNSIGNED : cast_signedness(op);
    fold.loops = loops_open(named.count);
    fold.left.tensor = factor(machine, op, LEFT_TERM, signedness);
    fold.right.tensor =
        pools ? machine_operand(machine, op, 1) : factor(machine, op, RIGHT_TERM, signedness);
    fold.total.tensor = machine_copy(machine, initial, &initial->shape);
    if (!fold.left.tensor || !fold.right.tensor || !fold.total.tensor ||
        !tie_term(machine, &named.terms[RESULT_TERM], NULL, &fold.total, &fold.loops) ||
        !tie_term(machine, &named.terms[RIGHT_TERM], NULL, &fold.right, &fold.loops) ||
        !tie_term(machine, &named.terms[LEFT_TERM], &named.windows, &fold.left, &fold.loops))
        return false;
    if (ints_find(&fold.loops, -1) >= 0)
        return machine_decline(machine);
    if (pools)
        fold.right = (Access){0};
    return slide_windows(machine, op, &named, &fold) && loops_fold(machine, &fold) &&
           machine_result(machine, op, fold.total.tensor);
}

const Kernel named_product_kernel = {run_named, KERNEL_LOOPS, ""};
const Kernel named_convolution_kernel = {run_named, KERNEL_LOOPS, ""};
const Kernel named_pooling_kernel = {run_named, KERNEL_LOOPS, ""};
