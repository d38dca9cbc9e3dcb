/* Ops that transposes and gathers are lowered to, in their custom forms. No verifier has seen
 * them, so whatever is unusual is declined. */
#include "core/eval/kernels/semantics.h"
#include "core/text/lexer.h"

/* result[n, w, c] = values[n, indices[n, w], c] */
static bool run_batched_lookup(Machine *machine, const Op *op)
{
    Access values = {.tensor = machine_operand(machine, op, 0)};
    Lookup lookup = {1, {.tensor = machine_operand(machine, op, 1)}};
    Ints loops = loops_open(3);
    if (values.tensor->shape.count != 3 || lookup.index.tensor->shape.count != 2 ||
        op->result_count != 1)
        return machine_decline(machine);
    if (!access_tie(&values, 0, &loops, 0) || !access_tie(&values, 2, &loops, 2) ||
        !access_tie(&lookup.index, 0, &loops, 0) || !access_tie(&lookup.index, 1, &loops, 1))
        return machine_misfit(machine);
    return machine_result(machine, op, loops_lookup(machine, &loops, &values, &lookup, 1));
}

const Kernel batched_lookup_kernel = {run_batched_lookup, KERNEL_LOOPS, ""};

static bool read_mask(const Op *op, Ints *picks)
{
    Span token;
    for (Span rest = op_text_after_name(op); !op->generic && next_token(&rest, &token);)
        if (token.data[0] == '[')
            return op->result_count == 1 && ints_read(op_scope(op), token, picks) &&
                   ints_find(picks, -1) < 0;
    return false;
}

static bool run_shuffle(Machine *machine, const Op *op)
{
    const Tensor *first = machine_operand(machine, op, 0),
                 *second = machine_operand(machine, op, 1);
    Ints picks, shape = first->shape;
    if (!read_mask(op, &picks) || shape.count == 0 || machine->probe->found.shrank)
        return machine_decline(machine);
    shape.at[0] = picks.count;
    Tensor *result = machine_tensor(machine, &shape, first->format);
    const size_t row = axis_stride(first, 0);
    for (size_t i = 0; result && i < result->count; i++) {
        const size_t offset = picks.at[i / row] * row + i % row;
        if (offset >= first->count + second->count)
            return machine_decline(machine);
        result->data[i] =
            offset < first->count ? first->data[offset] : second->data[offset - first->count];
    }
    return machine_result(machine, op, result);
}

const Kernel shuffle_kernel = {run_shuffle, KERNEL_MOVES, ""};

static bool run_to_elements(Machine *machine, const Op *op)
{
    const Tensor *source = machine_operand(machine, op, 0);
    if (source->count != op->result_count)
        return machine_decline(machine);
    for (size_t i = 0; i < source->count; i++) {
        Tensor *element = machine_tensor(machine, &(Ints){0}, source->format);
        if (!element)
            return false;
        element->data[0] = source->data[i];
        machine_bind(machine, &op->results[i], element);
    }
    return true;
}

const Kernel to_elements_kernel = {run_to_elements, KERNEL_MOVES, ""};
