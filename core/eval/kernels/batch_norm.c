/* StableHLO's three batch normalisations. Operands after the first have one element for each
 * feature, except the last of batch_norm_grad. */
#include "core/eval/kernels/semantics.h"

typedef struct Features {
    Machine *machine;
    Tensor *input;
    Ints others;  /* the axes but that of the features */
    Ints aligned; /* the input's shape, with 1 for each of those */
    Tensor *epsilon, *population;
} Features;

/* `b` is NULL for an operation of one argument. Passes on NULL. */
static Tensor *apply(const Features *features, Operation operation, Tensor *a, Tensor *b)
{
    const Arithmetic arithmetic = arithmetic_of(operation);
    return loops_map(features->machine, &arithmetic, (Tensor *[]){a, b}, features->input->format);
}

static Tensor *sum(const Features *features, Tensor *tensor)
{
    const Arithmetic add = arithmetic_of(DO_ADD);
    return loops_reduce(features->machine, tensor, &features->others, &add);
}

static Tensor *mean_of(const Features *features, Tensor *tensor)
{
    return apply(features, DO_DIVIDE, sum(features, tensor), features->population);
}

static Tensor *aligned_operand(const Features *features, const Op *op, size_t index)
{
    return machine_copy(features->machine, machine_operand(features->machine, op, index),
                        &features->aligned);
}

static Tensor *inverse_deviation(const Features *features, Tensor *variance)
{
    return apply(features, DO_RSQRT, apply(features, DO_ADD, variance, features->epsilon), NULL);
}

static void normalise(const Features *features, const Op *op, Tensor *results[3])
{
    const bool trains = op->result_count == 3;
    results[1] = trains ? mean_of(features, features->input) : aligned_operand(features, op, 3);
    Tensor *centred = apply(features, DO_SUBTRACT, features->input, results[1]);
    results[2] = trains ? mean_of(features, apply(features, DO_SQUARE, centred, NULL))
                        : aligned_operand(features, op, 4);
    Tensor *factor = apply(features, DO_MULTIPLY, aligned_operand(features, op, 1),
                           inverse_deviation(features, results[2]));
    results[0] = apply(features, DO_ADD, apply(features, DO_MULTIPLY, centred, factor),
                       aligned_operand(features, op, 2));
}

static void differentiate(const Features *features, const Op *op, Tensor *results[3])
{
    Tensor *gradient = machine_operand(features->machine, op, 4);
    Tensor *inverse = inverse_deviation(features, aligned_operand(features, op, 3));
    Tensor *centred =
        apply(features, DO_SUBTRACT, features->input, aligned_operand(features, op, 2));
    Tensor *normal = apply(features, DO_MULTIPLY, centred, inverse);
    results[1] = sum(features, apply(features, DO_MULTIPLY, gradient, normal));
    results[2] = sum(features, gradient);
    Tensor *common =
        apply(features, DO_ADD, results[2], apply(features, DO_MULTIPLY, normal, results[1]));
    Tensor *own = apply(features, DO_SUBTRACT, gradient,
                        apply(features, DO_DIVIDE, common, features->population));
    results[0] = apply(features, DO_MULTIPLY, own,
                       apply(features, DO_MULTIPLY, aligned_operand(features, op, 1), inverse));
}

static bool run_batch_norm(Machine *machine, const Op *op)
{
    Tensor *input = machine_operand(machine, op, 0);
    const bool is_gradient = span_ends_with(op_name(op), "grad");
    const Format wide = format_of_double();
    int64_t axis;
    Element epsilon;
    if (input->format.domain != DOMAIN_REAL || !op_int(op, FIELD_AXIS, &axis) || axis < 0 ||
        axis >= input->shape.count || !attribute_element(op, "epsilon", &wide, &epsilon) ||
        op->result_count != (span_ends_with(op_name(op), "inference") ? 1 : 3))
        return machine_decline(machine);
    const Ints per_feature = {1, {input->shape.at[axis]}};
    for (size_t i = 1; i < op->operand_count; i++)
        if (!machine_shapes_agree(machine, &machine_operand(machine, op, i)->shape,
                                  is_gradient && i == 4 ? &input->shape : &per_feature))
            return false;
    const Element population = {.real = (double)input->count / (double)per_feature.at[0]};
    Features features = {machine, input, .aligned = input->shape,
                         .epsilon = machine_splat(machine, &(Ints){0}, input->format, epsilon),
                         .population =
                             machine_splat(machine, &(Ints){0}, input->format, population)};
    for (int other = 0; other < input->shape.count; other++)
        if (other != axis) {
            features.others.at[features.others.count++] = other;
            features.aligned.at[other] = 1;
        }
    Tensor *results[3];
    (is_gradient ? differentiate : normalise)(&features, op, results);
    for (size_t i = 0; i < op->result_count && i < COUNT_OF(results); i++) {
        Tensor *result =
            i && results[i] ? machine_copy(machine, results[i], &per_feature) : results[i];
        if (!result)
            return false;
        machine_bind(machine, &op->results[i], result);
    }
    return true;
}

const Kernel batch_norm_kernel = {run_batch_norm, KERNEL_LOOPS, "epsilon"};
