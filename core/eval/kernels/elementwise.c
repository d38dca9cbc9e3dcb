/* Ops whose every result element depends on the operands' elements at the same place. */
#include <math.h>

#include "core/base/hash.h"
#include "core/eval/kernels/semantics.h"
#include "core/text/lexer.h"

enum { WORK_OF_AN_ELEMENT = 20, ALL_ORDERED = WHEN_EQUAL | WHEN_GREATER | WHEN_LESS };

typedef struct Predicate {
    const char *name;
    unsigned when;
    Signedness signedness;
} Predicate;

/* The first two are in the order of their numbers in the generic form. */
static const Predicate integer_predicates[] = {
    {"eq", WHEN_EQUAL, SIGN_SIGNED},
    {"ne", WHEN_GREATER | WHEN_LESS, SIGN_SIGNED},
    {"slt", WHEN_LESS, SIGN_SIGNED},
    {"sle", WHEN_LESS | WHEN_EQUAL, SIGN_SIGNED},
    {"sgt", WHEN_GREATER, SIGN_SIGNED},
    {"sge", WHEN_GREATER | WHEN_EQUAL, SIGN_SIGNED},
    {"ult", WHEN_LESS, SIGN_UNSIGNED},
    {"ule", WHEN_LESS | WHEN_EQUAL, SIGN_UNSIGNED},
    {"ugt", WHEN_GREATER, SIGN_UNSIGNED},
    {"uge", WHEN_GREATER | WHEN_EQUAL, SIGN_UNSIGNED},
    {0},
};
static const Predicate float_predicates[] = {
    {"false", .when = 0},
    {"oeq", .when = WHEN_EQUAL},
    {"ogt", .when = WHEN_GREATER},
    {"oge", .when = WHEN_GREATER | WHEN_EQUAL},
    {"olt", .when = WHEN_LESS},
    {"ole", .when = WHEN_LESS | WHEN_EQUAL},
    {"one", .when = WHEN_LESS | WHEN_GREATER},
    {"ord", .when = ALL_ORDERED},
    {"ueq", .when = WHEN_UNORDERED | WHEN_EQUAL},
    {"ugt", .when = WHEN_UNORDERED | WHEN_GREATER},
    {"uge", .when = WHEN_UNORDERED | WHEN_GREATER | WHEN_EQUAL},
    {"ult", .when = WHEN_UNORDERED | WHEN_LESS},
    {"ule", .when = WHEN_UNORDERED | WHEN_LESS | WHEN_EQUAL},
    {"une", .when = WHEN_UNORDERED | WHEN_LESS | WHEN_GREATER},
    {"uno", .when = WHEN_UNORDERED},
    {"true", .when = WHEN_UNORDERED | ALL_ORDERED},
    {0},
};
static const Predicate directions[] = {
    {"EQ", .when = WHEN_EQUAL},
    {"NE", .when = WHEN_UNORDERED | WHEN_LESS | WHEN_GREATER},
    {"GE", .when = WHEN_GREATER | WHEN_EQUAL},
    {"GT", .when = WHEN_GREATER},
    {"LE", .when = WHEN_LESS | WHEN_EQUAL},
    {"LT", .when = WHEN_LESS},
    {0},
};

/* The last word of `"GT"`, `#stablehlo<comparison_direction GT>` or `#vector.kind<add>`. */
static Span last_word(Span text)
{
    const char *end = span_end(text);
    while (end > text.data && !is_letter(end[-1]))
        end--;
    const char *start = end;
    while (start > text.data && is_letter(start[-1]))
        start--;
    return span_between(start, end);
}

bool combining_kind(const Op *op, Arithmetic *combine)
{
    Span kind = SPAN("add");
    op_field(op, FIELD_KIND, &kind);
    return arithmetic_find(last_word(kind), combine) && combine->arity == 2;
}

static bool read_predicate(const Op *op, Arithmetic *arithmetic)
{
    const Span name = op_table_name(op);
    const Predicate *predicates = span_is(name, "cmpi")   ? integer_predicates
                                  : span_is(name, "cmpf") ? float_predicates
                                                          : directions;
    Span text, rest = op_text_after_name(op);
    Ints number = {0};
    if (op_attribute(op, "predicate", &text))
        ints_read(op_scope(op), text, &number);
    else if (!op_attribute(op, "comparison_direction", &text) && !next_token(&rest, &text))
        return false;
    for (int i = 0; predicates[i].name; i++)
        if (number.count ? number.at[0] == i : span_is(last_word(text), predicates[i].name)) {
            arithmetic->when = predicates[i].when;
            arithmetic->signedness = predicates[i].signedness;
            return true;
        }
    return false;
}

/* An op as one scalar function of its first `operand_count` operands. */
typedef struct Function {
    Arithmetic arithmetic;
    size_t operand_count;
    Format in, out;
    bool has_bounds; /* tosa.clamp, whose bounds are attributes */
    Element low, high;
    bool rounds_to_integer, tests_for_zero; /* ways to convert */
} Function;

/* Shifts, zero points and rounding make quantized arithmetic of a TOSA op. */
static bool is_plain_tosa(const Machine *machine, const Op *op, const Function *function)
{
    for (size_t i = function->operand_count; i < op->operand_count; i++) {
        const Tensor *extra = machine_operand(machine, op, i);
        if (extra->count != 1 || !element_is_zero(extra->data[0], &extra->format))
            return false;
    }
    Span text;
    return !op_attribute(op, "quantization_info|input1_zp|output_zp", &text) &&
           !(op_attribute(op, "shift|round", &text) && !span_starts_with(text, "0") &&
             !span_is(text, "false")) &&
           !(op_attribute(op, "nan_mode", &text) && span_find(text, "IGNORE"));
}

static bool read_bounds(const Op *op, Function *function)
{
    const bool is_real = function->in.domain == DOMAIN_REAL;
    function->has_bounds = true;
    function->operand_count = 1;
    return attribute_element(op, is_real ? "min_val|min_fp" : "min_val|min_int", &function->in,
                             &function->low) &&
           attribute_element(op, is_real ? "max_val|max_fp" : "max_val|max_int", &function->in,
                             &function->high);
}

static Format result_format(const Machine *machine, const Op *op)
{
    return op->result_count ? format_of(op->results->type)
                            : machine_operand(machine, op, op->operand_count - 1)->format;
}

static bool find_function(const Machine *machine, const Op *op, Function *function)
{
    Arithmetic *arithmetic = &function->arithmetic;
    const Dialect dialect = op->def->dialect;
    if (!arithmetic_find(op_table_name(op), arithmetic))
        return false;
    const Operation operation = arithmetic->operation;
    const bool clamps = dialect == DIALECT_TOSA && operation == DO_CLAMP;
    function->operand_count = clamps ? 1 : arithmetic->arity;
    if (function->operand_count > op->operand_count ||
        (operation == DO_COMPARE && !arithmetic->when && !read_predicate(op, arithmetic)))
        return false;
    const Tensor *last = machine_operand(machine, op, function->operand_count - 1);
    function->in = arithmetic_format(arithmetic, last->format);
    function->out = result_format(machine, op);
    if (dialect == DIALECT_TOSA &&
        ((clamps && !read_bounds(op, function)) || !is_plain_tosa(machine, op, function)))
        return false;
    const bool is_boolean = function->out.bits == 1 && !function->out.floats;
    if (is_boolean && operation == DO_ADD && dialect != DIALECT_COMMON)
        arithmetic->operation = DO_OR;
    function->tests_for_zero = operation == DO_CONVERT && is_boolean && dialect != DIALECT_COMMON;
    function->rounds_to_integer = operation == DO_CONVERT && dialect == DIALECT_TOSA &&
                                  function->in.floats && !function->out.floats;
    return operation == DO_SELECT || (!function->in.is_abstract && !function->out.is_abstract &&
                                      arithmetic_covers(arithmetic, &function->in));
}

static Element apply(const Function *function, Element arguments[MAX_ARITY])
{
    if (function->has_bounds) {
        arguments[1] = arguments[0];
        arguments[0] = function->low;
        arguments[2] = function->high;
    }
    Element result = arithmetic_apply(&function->arithmetic, &function->in, arguments);
    if (function->arithmetic.operation != DO_CONVERT)
        return result;
    if (function->tests_for_zero)
        return (Element){.integer = !element_is_zero(result, &function->in)};
    if (function->rounds_to_integer)
        result.real = nearbyint(result.real);
    const Format to = arithmetic_format(&function->arithmetic, function->out);
    return element_convert(result, &function->in, &to);
}

/* Operands line up at their last axes, and an extent of 1 is repeated. */
static bool widen_shape(Ints *shape, const Ints *operand)
{
    Ints wide = operand->count > shape->count ? *operand : *shape;
    const Ints *other = operand->count > shape->count ? shape : operand;
    for (int i = 0; i < other->count; i++) {
        int64_t *extent = &wide.at[wide.count - other->count + i];
        if (*extent != 1 && other->at[i] != 1 && *extent != other->at[i])
            return false;
        *extent = *extent == 1 ? other->at[i] : *extent;
    }
    *shape = wide;
    return true;
}

static const Tensor *widened(Machine *machine, Tensor *tensor, const Ints *shape)
{
    if (tensor->count == 1 || (double)tensor->count == shape_size(shape))
        return tensor;
    Access from = {.tensor = tensor};
    for (int axis = 0; axis < tensor->shape.count; axis++)
        if (tensor->shape.at[axis] != 1)
            from.strides[shape->count - tensor->shape.count + axis] = axis_stride(tensor, axis);
    return loops_gather(machine, shape, &from);
}

/* A blank result, and the first `count` operands with as many elements as it, or with one. */
static Tensor *line_up(Machine *machine, const Op *op, size_t count, const Tensor **operands)
{
    Ints shape = {0};
    bool fits = true;
    for (size_t i = 0; i < count; i++)
        fits &= widen_shape(&shape, &machine_operand(machine, op, i)->shape);
    if (op->def && op->def->dialect == DIALECT_LINALG)
        fits &= widen_shape(&shape, &machine_operand(machine, op, op->operand_count - 1)->shape);
    if (!fits) {
        machine_misfit(machine);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        operands[i] = widened(machine, machine_operand(machine, op, i), &shape);
        if (!operands[i])
            return NULL;
    }
    return probe_spend(machine->probe, WORK_OF_AN_ELEMENT * shape_size(&shape))
               ? machine_tensor(machine, &shape, result_format(machine, op))
               : NULL;
}

static Element element_at(const Tensor *tensor, size_t index)
{
    return tensor->data[tensor->count == 1 ? 0 : index];
}

bool run_elementwise(Machine *machine, const Op *op)
{
    Function function = {0};
    if (!find_function(machine, op, &function))
        return run_made_up_elementwise(machine, op);
    const Tensor *operands[MAX_ARITY];
    const size_t count = function.operand_count;
    Tensor *result = line_up(machine, op, count, operands);
    if (!result)
        return false;
    for (size_t i = 0; i < result->count; i++) {
        Element arguments[MAX_ARITY] = {0};
        for (size_t k = 0; k < count; k++)
            arguments[k] = element_at(operands[k], i);
        result->data[i] = apply(&function, arguments);
    }
    if (function.arithmetic.operation != DO_SELECT)
        tensor_finish_arithmetic(result);
    return machine_result(machine, op, result);
}

/* Of the name and attributes. Operands and types, which a change of layout alters, stay out. */
static uint64_t function_hash(const Op *op)
{
    uint64_t hash = hash_span(op_table_name(op), 0);
    Span token;
    for (Span rest = op_text_after_name(op); next_token(&rest, &token) && token.data[0] != ':';)
        if (!strchr("%#(,", token.data[0]))
            hash = hash_span(token, hash);
    return hash;
}

static uint64_t mix_element(uint64_t hash, Element element)
{
    uint64_t bits[2];
    memcpy(bits, &element, sizeof bits);
    return hash_mix(hash_mix(hash, bits[0]), bits[1]);
}

/* In a scalar body, an op such as memref.load reads a whole tensor at every point. */
static bool reads_only_elements(const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op_operand_type(op, i) && op_operand_type(op, i)->rank > 0)
            return false;
    return op->result_count == 1 && op->region_count == 0;
}

bool run_made_up_elementwise(Machine *machine, const Op *op)
{
    const size_t count = op->operand_count - (op->def && op->def->dialect == DIALECT_LINALG);
    if (count > MAX_ARITY || (machine->lanes && !reads_only_elements(op)))
        return probe_stop(machine->probe, STOP_UNSUPPORTED, "%.*s in a scalar body is not modelled",
                          SPAN_ARG(op_name(op)));
    const Tensor *operands[MAX_ARITY];
    Tensor *result = line_up(machine, op, count, operands);
    if (!result)
        return false;
    const uint64_t seed = function_hash(op);
    for (size_t i = 0; i < result->count; i++) {
        uint64_t hash = seed;
        for (size_t k = 0; k < count; k++)
            hash = mix_element(hash, element_at(operands[k], i));
        result->data[i] = probe_element(hash, &result->format);
    }
    machine->probe->stand_in = op;
    return machine_result(machine, op, result);
}
