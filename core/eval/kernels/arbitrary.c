/* Ops of which only the shape of their dependence is known. Each runs as a function without
 * algebraic laws, chosen by the op's name and attributes, so that it shows misplaced elements. */
#include "core/base/hash.h"
#include "core/eval/kernels/semantics.h"

/* A type with a scale for each index of an axis names that axis, which a layout changes. */
static uint64_t element_type_hash(const Type *type, uint64_t hash)
{
    const Span spelling = type ? type->element->canonical->spelling : SPAN("");
    const char *scales = span_find(spelling, "{");
    return hash_span(scales ? span_between(scales, span_end(spelling)) : spelling, hash);
}

static uint64_t seed_of(const Op *op)
{
    uint64_t seed =
        hash_mix(hash_span(op->def ? span_of(op->def->name) : op_name(op), 0), attributes_hash(op));
    for (size_t i = 0; i < op->operand_count; i++)
        seed = element_type_hash(op_operand_type(op, i), seed);
    return element_type_hash(op->result_count ? op->results->type : NULL, seed);
}

/* Of one tensor, or of two if `second` is set. Passes on a NULL first one. */
static Tensor *mix(Machine *machine, uint64_t seed, Tensor *first, Tensor *second, Format format)
{
    Tensor *operands[] = {first, second};
    const bool has_float = first && (first->format.floats || (second && second->format.floats));
    for (size_t i = 0; has_float && i < COUNT_OF(operands); i++)
        if (operands[i] && !operands[i]->format.floats)
            operands[i] = loops_convert(machine, operands[i], SIGN_OF_TYPE, format_of_double());
    Tensor *result = loops_map(machine, &(Arithmetic){DO_ARBITRARY, second ? 2 : 1, .seed = seed},
                               operands, format);
    if (result)
        result->lineage.made_up = VEC_LAST(machine->running);
    return result;
}

static Tensor *mix_in(Machine *machine, uint64_t seed, Tensor *so_far, Tensor *next)
{
    if (!so_far || !next)
        return NULL;
    const bool has_float = so_far->format.floats || next->format.floats;
    return mix(machine, seed, so_far, next, has_float ? format_of_double() : format_of_index());
}

static Tensor *mix_in_position(Machine *machine, uint64_t seed, Tensor *so_far, int64_t axis)
{
    if (!so_far || axis < 0 || axis >= so_far->shape.count)
        return so_far;
    return mix_in(machine, seed, so_far,
                  loops_iota(machine, &so_far->shape, (int)axis, 0, format_of_index()));
}

static int quantized_axis(const Type *type)
{
    return type && type->element->scalar == SCALAR_QUANTIZED ? type->element->quantized_axis : -1;
}

/* In a scalar body, an op such as memref.load reads a whole tensor at every point. */
static bool reads_only_elements(const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op_operand_type(op, i) && op_operand_type(op, i)->rank > 0)
            return false;
    return op->result_count == 1 && op->region_count == 0 && !op_may_have_effects(op);
}

bool run_arbitrary_elementwise(Machine *machine, const Op *op)
{
    const size_t count = op->operand_count - has_destination(op);
    if (count == 0 || (machine->lanes && !reads_only_elements(op)))
        return machine_decline(machine);
    const uint64_t seed = seed_of(op);
    Tensor *mixed = machine_operand(machine, op, 0);
    for (size_t i = 1; i < count; i++)
        mixed = mix_in(machine, seed + i, mixed, machine_operand(machine, op, i));
    for (size_t i = 0; i < count; i++)
        mixed = mix_in_position(machine, seed, mixed, quantized_axis(op_operand_type(op, i)));
    if (op->result_count)
        mixed = mix_in_position(machine, seed, mixed, quantized_axis(op->results->type));
    return elementwise_result(machine, op,
                              mix(machine, seed, mixed, NULL, result_format(machine, op)));
}

static Tensor *sum_of_mixed(Machine *machine, uint64_t seed, Tensor *tensor, const Ints *axes)
{
    const Arithmetic add = arithmetic_of(DO_ADD);
    return loops_reduce(machine, mix(machine, seed, tensor, NULL, format_of_double()), axes, &add);
}

Tensor *arbitrary_along(Machine *machine, const Op *op, Tensor *tensor, const Ints *axes)
{
    const uint64_t seed = seed_of(op);
    for (int i = 0; i < axes->count; i++)
        tensor = mix_in_position(machine, seed + 2, tensor, axes->at[i]);
    Tensor *line = sum_of_mixed(machine, seed + 1, tensor, axes);
    return line ? mix(machine, seed, tensor, line, result_format(machine, op)) : NULL;
}

Tensor *arbitrary_reduce(Machine *machine, const Op *op, Tensor *tensor, const Ints *axes)
{
    const uint64_t seed = seed_of(op);
    return mix(machine, seed, sum_of_mixed(machine, seed + 1, tensor, axes), NULL,
               result_format(machine, op));
}
