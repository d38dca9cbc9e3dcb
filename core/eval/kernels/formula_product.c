/* A product whose description gives its formula. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/fields/formula.h"

/* One loop for each label. A leading axis of extent 1 stands still, and so is repeated. */
static bool tie_operand(Access *access, const Ints *term, Ints *labels, Ints *loops)
{
    if (term->count != access->tensor->shape.count)
        return false;
    for (int axis = 0; axis < term->count; axis++) {
        if (ints_find(labels, term->at[axis]) < 0) {
            labels->at[labels->count++] = term->at[axis];
            loops->at[loops->count++] = -1;
        }
        const bool repeats =
            term->at[axis] >= FIRST_LEADING_LABEL && access->tensor->shape.at[axis] == 1;
        if (!repeats && !access_tie(access, axis, loops, ints_find(labels, term->at[axis])))
            return false;
    }
    return true;
}

static bool run_product(Machine *machine, const Op *op)
{
    Formula formula;
    if (!op_operand_type(op, 0)->ranked || !op_operand_type(op, 1)->ranked ||
        formula_of(op, &formula) ||
        !operands_are_zero(machine, op, 2U + op_describes(op, FIELD_BIAS) + has_destination(op)))
        return machine_decline(machine);
    Fold fold = {.left.tensor = machine_operand(machine, op, 0),
                 .right.tensor = machine_operand(machine, op, 1)};
    Ints labels = {0};
    if (!tie_operand(&fold.left, &formula.terms[LEFT_TERM], &labels, &fold.loops) ||
        !tie_operand(&fold.right, &formula.terms[RIGHT_TERM], &labels, &fold.loops))
        return machine_misfit(machine);
    for (int loop = 0; loop < fold.loops.count; loop++)
        fold.loops.at[loop] = fold.loops.at[loop] < 0 ? 1 : fold.loops.at[loop];
    const Ints *term = &formula.terms[RESULT_TERM];
    Ints shape = {.count = term->count};
    for (int axis = 0; axis < term->count; axis++)
        shape.at[axis] = fold.loops.at[ints_find(&labels, term->at[axis])];
    fold.total.tensor = machine_splat(machine, &shape, result_format(machine, op), (Element){0});
    return fold.total.tensor && tie_operand(&fold.total, term, &labels, &fold.loops) &&
           loops_fold(machine, &fold) &&
           machine_result(machine, op, add_bias(machine, op, fold.total.tensor, -1));
}

const Kernel product_kernel = {run_product, KERNEL_LOOPS, ""};

Tensor *add_bias(Machine *machine, const Op *op, Tensor *total, int axis)
{
    const int index = op_field_operand(op, FIELD_BIAS);
    if (index < 0 || !total)
        return total;
    Tensor *bias = machine_operand(machine, op, (size_t)index);
    if (axis >= 0) {
        Ints shape = {total->shape.count - axis, {(int64_t)bias->count}};
        for (int i = 1; i < shape.count; i++)
            shape.at[i] = 1;
        bias = machine_copy(machine, bias, &shape);
    }
    const Arithmetic add = arithmetic_of(DO_ADD);
    bias = loops_convert(machine, bias, SIGN_OF_TYPE, total->format);
    return loops_map(machine, &add, (Tensor *[]){total, bias}, total->format);
}
