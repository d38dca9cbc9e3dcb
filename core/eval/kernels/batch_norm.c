/* StableHLO's three batch normalisations. Operands after the first have one element for each
 * feature, except the last of batch_norm_grad. */
#include <math.h>

#include "core/eval/kernels/semantics.h"

typedef struct Features {
    const Tensor *input;
    size_t count, stride;
    double share; /* of one element in its feature's mean */
    double epsilon;
} Features;

static size_t feature_of(const Features *features, size_t offset)
{
    return offset / features->stride % features->count;
}

static const Element *operand_data(const Machine *machine, const Op *op, size_t index)
{
    return machine_operand(machine, op, index)->data;
}

static double deviation(const Features *features, Element variance)
{
    return sqrt(variance.real + features->epsilon);
}

static void normalise(const Features *features, const Element *scale, const Element *offset,
                      const Element *mean, const Element *variance, Tensor *result)
{
    for (size_t i = 0; i < result->count; i++) {
        const size_t f = feature_of(features, i);
        const double centred = features->input->data[i].real - mean[f].real;
        result->data[i].real =
            scale[f].real * centred / deviation(features, variance[f]) + offset[f].real;
    }
}

static void find_moments(const Features *features, Element *mean, Element *variance)
{
    const Tensor *input = features->input;
    for (size_t i = 0; i < input->count; i++)
        mean[feature_of(features, i)].real += input->data[i].real * features->share;
    for (size_t i = 0; i < input->count; i++) {
        const size_t f = feature_of(features, i);
        variance[f].real += pow(input->data[i].real - mean[f].real, 2) * features->share;
    }
}

static void differentiate(const Machine *machine, const Op *op, const Features *features,
                          Tensor *const results[3])
{
    const Element *input = features->input->data, *scale = operand_data(machine, op, 1);
    const Element *mean = operand_data(machine, op, 2), *variance = operand_data(machine, op, 3);
    const Element *gradient = operand_data(machine, op, 4);
    Element *of_scale = results[1]->data, *of_offset = results[2]->data;
    for (size_t i = 0; i < results[0]->count; i++) {
        const size_t f = feature_of(features, i);
        of_offset[f].real += gradient[i].real;
        of_scale[f].real +=
            gradient[i].real * (input[i].real - mean[f].real) / deviation(features, variance[f]);
    }
    for (size_t i = 0; i < results[0]->count; i++) {
        const size_t f = feature_of(features, i);
        const double spread = deviation(features, variance[f]);
        const double common =
            of_offset[f].real + (input[i].real - mean[f].real) / spread * of_scale[f].real;
        results[0]->data[i].real =
            scale[f].real / spread * (gradient[i].real - common * features->share);
    }
}

bool run_batch_norm(Machine *machine, const Op *op)
{
    const Tensor *input = machine_operand(machine, op, 0);
    const bool is_gradient = span_ends_with(op_name(op), "grad");
    const Format wide = {DOMAIN_REAL, .floats = float_format_find(SPAN("f64"))};
    int64_t axis;
    Element epsilon;
    if (input->format.domain != DOMAIN_REAL || !op_int(op, FIELD_AXIS, &axis) || axis < 0 ||
        axis >= input->shape.count || !attribute_element(op, "epsilon", &wide, &epsilon) ||
        op->result_count != (span_ends_with(op_name(op), "inference") ? 1 : 3))
        return machine_decline(machine);
    const Ints per_feature = {1, {input->shape.at[axis]}};
    for (size_t i = 1; i < op->operand_count; i++)
        if (!shape_equal(&machine_operand(machine, op, i)->shape,
                         is_gradient && i == 4 ? &input->shape : &per_feature))
            return machine_misfit(machine);
    Tensor *results[3];
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        results[i] = machine_tensor(machine, i ? &per_feature : &input->shape, input->format);
        if (!results[i])
            return false;
    }
    const Features features = {input, per_feature.at[0], axis_stride(input, axis),
                               (double)per_feature.at[0] / (double)input->count, epsilon.real};
    const Element *scale = operand_data(machine, op, 1), *offset = operand_data(machine, op, 2);
    if (is_gradient) {
        differentiate(machine, op, &features, results);
    } else if (op->result_count == 1) {
        normalise(&features, scale, offset, operand_data(machine, op, 3),
                  operand_data(machine, op, 4), results[0]);
    } else {
        find_moments(&features, results[1]->data, results[2]->data);
        normalise(&features, scale, offset, results[1]->data, results[2]->data, results[0]);
    }
    for (size_t i = 0; i < op->result_count && i < COUNT_OF(results); i++)
        machine_bind(machine, &op->results[i], tensor_finish_arithmetic(results[i]));
    return true;
}
