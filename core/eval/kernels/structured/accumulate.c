/* linalg.reduce: its body takes an element of each input and then each total. */
#include "core/eval/kernels/semantics.h"

static bool tie_operands(Machine *machine, const Op *op, Access *accesses, Ints *loops)
{
    const size_t count = op->operand_count / 2;
    Ints axes;
    op_ints(op, FIELD_DIMENSIONS, &axes);
    *loops = loops_open(machine_operand(machine, op, 0)->shape.count);
    for (size_t i = 0; i < op->operand_count; i++) {
        Tensor *operand = machine_operand(machine, op, i);
        accesses[i].tensor = i < count || operand->is_buffer
                                 ? operand
                                 : machine_copy(machine, operand, &operand->shape);
        if (!accesses[i].tensor)
            return false;
        for (int loop = 0, axis = 0; loop < loops->count; loop++)
            if ((i < count || ints_find(&axes, loop) < 0) &&
                !access_tie(&accesses[i], axis++, loops, loop))
                return machine_extents_agree(machine, loops->at[loop], operand->shape.at[axis - 1]);
    }
    return true;
}

static bool combine(Machine *machine, const Op *op, Access *accesses, const Ints *loops)
{
    const size_t count = op->operand_count / 2;
    if (op->region_count)
        return loops_run_body(machine, &(Body){*loops, op_entry(op, 0), accesses, count, count});
    Fold fold = {*loops, .total = accesses[1], .left = accesses[0]};
    Span name;
    return count == 1 && reduce_applied_op(op, &name) &&
                   arithmetic_find(name_without_dialect(name), &fold.combine) &&
                   fold.combine.arity == 2 && fold.combine.operation != DO_COMPARE
               ? loops_fold(machine, &fold)
               : machine_decline(machine);
}

static bool run_accumulate(Machine *machine, const Op *op)
{
    Access *accesses = memory_zeroed(op->operand_count, sizeof *accesses);
    Ints loops;
    const bool ran =
        tie_operands(machine, op, accesses, &loops) && combine(machine, op, accesses, &loops);
    for (size_t i = op->operand_count / 2, result = 0; ran && i < op->operand_count; i++)
        if (!accesses[i].tensor->is_buffer && result < op->result_count)
            machine_bind(machine, &op->results[result++], accesses[i].tensor);
    free(accesses);
    return ran;
}

const Kernel accumulate_kernel = {run_accumulate, KERNEL_LOOPS, ""};
