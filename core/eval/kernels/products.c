/* Sums of products. Each op gives every axis a label, and axes with one label share a loop. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/fields/dimensions.h"

typedef struct Labels {
    int input_count;
    Ints inputs[2], output;
} Labels;

static bool tie_by_labels(Access *access, const Ints *labels, Ints *known, Ints *loops)
{
    if (labels->count != access->tensor->shape.count)
        return false;
    for (int axis = 0; axis < labels->count; axis++) {
        if (ints_find(known, labels->at[axis]) < 0) {
            known->at[known->count++] = labels->at[axis];
            loops->at[loops->count++] = -1;
        }
        if (!access_tie(access, axis, loops, ints_find(known, labels->at[axis])))
            return false;
    }
    return true;
}

static bool run_labelled(Machine *machine, const Op *op, const Labels *labels)
{
    Fold fold = {0};
    Ints known = {0}, shape = {.count = labels->output.count};
    for (int i = 0; i < labels->input_count; i++) {
        Access *access = i ? &fold.right : &fold.left;
        access->tensor = machine_operand(machine, op, i);
        if (!tie_by_labels(access, &labels->inputs[i], &known, &fold.loops))
            return machine_misfit(machine);
    }
    for (int axis = 0; axis < shape.count; axis++) {
        const int loop = ints_find(&known, labels->output.at[axis]);
        if (loop < 0)
            return machine_decline(machine);
        shape.at[axis] = fold.loops.at[loop];
    }
    if (op->result_count != 1 || !op->results->type)
        return machine_decline(machine);
    fold.total.tensor = machine_splat(machine, &shape, format_of(op->results->type), (Element){0});
    if (!fold.total.tensor)
        return false;
    tie_by_labels(&fold.total, &labels->output, &known, &fold.loops);
    return loops_fold(machine, &fold) && machine_result(machine, op, fold.total.tensor);
}

static bool run_dot_general(Machine *machine, const Op *op)
{
    DotDims dims;
    if (!dot_dims_read(op, &dims))
        return machine_decline(machine);
    enum { FIRST_CONTRACTING = MAX_RANK, FIRST_FREE = 2 * MAX_RANK };
    Labels labels = {2, .output = first_axes(dims.batching[0].count)};
    for (int side = 0; side < 2; side++) {
        Ints *input = &labels.inputs[side];
        input->count = machine_operand(machine, op, side)->shape.count;
        for (int axis = 0; axis < input->count; axis++) {
            const int batch = ints_find(&dims.batching[side], axis);
            const int contracting = ints_find(&dims.contracting[side], axis);
            if (batch >= 0)
                input->at[axis] = batch;
            else if (contracting >= 0)
                input->at[axis] = FIRST_CONTRACTING + contracting;
            else
                labels.output.at[labels.output.count++] = input->at[axis] =
                    FIRST_FREE + side * MAX_RANK + axis;
        }
    }
    return run_labelled(machine, op, &labels);
}

const Kernel dot_general_kernel = {run_dot_general, KERNEL_LOOPS, ""};

static Ints letter_labels(const char *letters)
{
    Ints labels = {0};
    while (*letters)
        labels.at[labels.count++] = (unsigned char)*letters++;
    return labels;
}

static bool run_lettered(Machine *machine, const Op *op, const Einsum *letters)
{
    Labels labels = {letters->input_count, .output = letter_labels(letters->output)};
    for (int i = 0; i < letters->input_count; i++)
        labels.inputs[i] = letter_labels(letters->inputs[i]);
    return run_labelled(machine, op, &labels);
}

static bool run_einsum(Machine *machine, const Op *op)
{
    Einsum letters;
    const char *why;
    return einsum_read(op, &letters, &why) ? run_lettered(machine, op, &letters)
                                           : machine_decline(machine);
}

const Kernel einsum_kernel = {run_einsum, KERNEL_LOOPS, ""};

static bool run_matmul(Machine *machine, const Op *op)
{
    static const Einsum by_rank[] = {
        {2, {"k", "k"}, ""},     {2, {"ik", "k"}, "i"},      {2, {"k", "kj"}, "j"},
        {2, {"ik", "kj"}, "ij"}, {2, {"bik", "bkj"}, "bij"},
    };
    if (!operands_are_zero(machine, op, 2))
        return machine_decline(machine);
    for (size_t i = 0; i < COUNT_OF(by_rank); i++)
        if ((int)strlen(by_rank[i].inputs[0]) == machine_operand(machine, op, 0)->shape.count &&
            (int)strlen(by_rank[i].inputs[1]) == machine_operand(machine, op, 1)->shape.count)
            return run_lettered(machine, op, &by_rank[i]);
    return machine_decline(machine);
}

const Kernel matmul_kernel = {run_matmul, KERNEL_LOOPS, "precision|precision_config"};
