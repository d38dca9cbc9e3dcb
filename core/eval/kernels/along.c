/* Functions of whole lines of elements. */
#include "core/eval/kernels/semantics.h"

/* `b` is NULL for a function of one argument. Passes on NULL. */
static Tensor *apply(Machine *machine, const char *name, Tensor *a, Tensor *b)
{
    Arithmetic arithmetic;
    arithmetic_find(span_of(name), &arithmetic);
    return a ? loops_map(machine, &arithmetic, (Tensor *[]){a, b}, a->format) : NULL;
}

Tensor *softmax_along(Machine *machine, Tensor *input, const Ints *axes, bool logarithm)
{
    const Arithmetic add = arithmetic_of(DO_ADD), maximum = arithmetic_of(DO_MAXIMUM);
    Tensor *shifted =
        apply(machine, "subtract", input, loops_reduce(machine, input, axes, &maximum));
    Tensor *powers = apply(machine, "exp", shifted, NULL);
    Tensor *total = loops_reduce(machine, powers, axes, &add);
    return logarithm ? apply(machine, "subtract", shifted, apply(machine, "log", total, NULL))
                     : apply(machine, "divide", powers, total);
}

static bool run_along(Machine *machine, const Op *op)
{
    Tensor *input = machine_operand(machine, op, 0);
    Ints axes;
    if (!op_axes(op, &axes) || op_data_count(op) > 1)
        return machine_decline(machine);
    for (int i = 0; i < axes.count; i++)
        if (axes.at[i] < 0 || axes.at[i] >= input->shape.count)
            return machine_decline(machine);
    const Span name = op_function_name(op);
    if (!span_is_any(name, "softmax|log_softmax") || input->format.domain != DOMAIN_REAL)
        return machine_result(machine, op, arbitrary_along(machine, op, input, &axes));
    Tensor *result = softmax_along(machine, input, &axes, !span_is(name, "softmax"));
    return machine_result(machine, op,
                          loops_convert(machine, result, SIGN_OF_TYPE, result_format(machine, op)));
}

const Kernel along_kernel = {run_along, KERNEL_LOOPS, ""};
