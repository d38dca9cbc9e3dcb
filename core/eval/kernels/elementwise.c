/* Ops whose every result element depends on the operands' elements at the same place. */
#include "core/eval/kernels/semantics.h"
#include "core/text/lexer.h"

enum { ALL_ORDERED = WHEN_EQUAL | WHEN_GREATER | WHEN_LESS };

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
            arithmetic->signedness = span_find(op_text_after_name(op), "UNSIGNED")
                                         ? SIGN_UNSIGNED
                                         : predicates[i].signedness;
            return true;
        }
    return false;
}

bool has_destination(const Op *op)
{
    return op_has(op, HAS_DESTINATION);
}

Format result_format(const Machine *machine, const Op *op)
{
    return op->result_count ? format_of(op->results->type)
                            : machine_operand(machine, op, op->operand_count - 1)->format;
}

bool elementwise_result(Machine *machine, const Op *op, Tensor *result)
{
    if (result && has_destination(op)) {
        const Ints *shape = &machine_operand(machine, op, op->operand_count - 1)->shape;
        if (result->shape.count == 0)
            result = machine_copy(machine, result, shape);
        else if (!machine_shapes_agree(machine, &result->shape, shape))
            return false;
    }
    return machine_result(machine, op, result);
}

Signedness cast_signedness(const Op *op)
{
    Span cast;
    return op_attribute(op, "cast", &cast) && span_find(cast, "unsigned") ? SIGN_UNSIGNED
                                                                          : SIGN_SIGNED;
}

void read_nan_mode(const Op *op, const Format *format, Arithmetic *arithmetic)
{
    Span mode;
    if (format->floats && op_attribute(op, "nan_mode", &mode) && span_is(last_word(mode), "IGNORE"))
        arithmetic->operation =
            arithmetic->operation == DO_MAXIMUM ? DO_MAXIMUM_NUMBER : DO_MINIMUM_NUMBER;
}

unsigned read_promises(const Op *op)
{
    static const struct {
        const char *words;
        unsigned variant;
    } promises[] = {
        {"nsw", PROMISES_NO_SIGNED_WRAP},  {"nuw", PROMISES_NO_UNSIGNED_WRAP},
        {"exact|isExact", PROMISES_EXACT}, {"nneg|nonNeg", PROMISES_NOT_NEGATIVE},
        {"nnan|fast", PROMISES_NO_NAN},    {"ninf|fast", PROMISES_NO_INFINITY},
    };
    const Span text = op_text_after_name(op);
    unsigned variant = 0;
    for (const char *at = text.data, *end = span_end(text), *after; at < end; at = after) {
        after = *at == '%'         ? skip_sigil_name(at, end)
                : starts_word(*at) ? skip_word(at, end)
                                   : at + 1;
        after = after > at ? after : at + 1;
        const bool is_keyword = after - at > 2 && *at != '%' && peek(after, end) != '<';
        for (size_t i = 0; is_keyword && i < COUNT_OF(promises); i++)
            variant |=
                span_is_any(span_between(at, after), promises[i].words) ? promises[i].variant : 0;
    }
    return variant;
}

bool operands_are_zero(Machine *machine, const Op *op, size_t first)
{
    for (size_t i = first; i < op->operand_count; i++) {
        const Tensor *operand = machine_operand(machine, op, i);
        const Element *element = operand->view ? view_splat(operand->view) : operand->data;
        if (operand->count != 1 || !element || !element_is_zero(*element, &operand->format))
            return false;
    }
    return true;
}

/* Shifts, zero points and rounding make quantized arithmetic of an op. */
static bool is_plain(Machine *machine, const Op *op, size_t arity)
{
    Span text;
    if (op_attribute(op, "shift|round", &text) && !span_starts_with(text, "0") &&
        !span_is(text, "false"))
        return false;
    for (Span rest = op_text_after_name(op); next_token(&rest, &text);)
        if (starts_word(text.data[0]) &&
            span_is_any(text, "TOTALORDER|downward|upward|toward_zero|to_nearest_away"))
            return false;
    return !(op_attribute(op, "compare_type", &text) && span_find(text, "TOTALORDER")) &&
           operands_are_zero(machine, op, arity + has_destination(op));
}

/* What the dialects make of one operation. */
static void read_variant(const Op *op, const Format *out, Arithmetic *arithmetic)
{
    const unsigned conventions = op->def ? op->def->conventions : AS_IN_LLVM;
    const Operation operation = arithmetic->operation;
    const bool is_boolean = out->bits == 1 && !out->floats;
    if (is_boolean && operation == DO_ADD && !(conventions & AS_IN_LLVM))
        arithmetic->operation = DO_OR;
    if (operation == DO_CONVERT && has_destination(op))
        arithmetic->signedness = cast_signedness(op);
    else if (operation == DO_CONVERT && is_boolean && !(conventions & AS_IN_LLVM))
        arithmetic->variant |= TESTS_FOR_ZERO;
    else if (operation == DO_CONVERT && conventions & SATURATES_INTEGERS && !out->floats &&
             format_of(op_operand_type(op, 0)).floats)
        arithmetic->variant |= ROUNDS_TO_NEAREST | SATURATES;
    if (operation == DO_NEGATE && conventions & SATURATES_INTEGERS && !out->floats)
        arithmetic->variant |= SATURATES;
    if ((operation == DO_SHIFT_LEFT || operation == DO_SHIFT_RIGHT) &&
        !(conventions & SHIFTS_ANY_DISTANCE))
        arithmetic->variant |= PROMISES_SHORT_SHIFT;
    if (conventions & AS_IN_LLVM)
        arithmetic->variant |= read_promises(op);
    if (operation == DO_MAXIMUM || operation == DO_MINIMUM)
        read_nan_mode(op, out, arithmetic);
}

static Tensor *bound_attribute(Machine *machine, const Op *op, const char *keys, Format format)
{
    Element bound;
    if (attribute_element(op, keys, &format, &bound))
        return machine_splat(machine, &(Ints){0}, format, bound);
    machine_decline(machine);
    return NULL;
}

/* Its bounds are its first and last operands, or attributes. */
static Tensor *clamp(Machine *machine, const Op *op)
{
    const bool has_bounds = op->operand_count >= 3;
    Tensor *clamped = machine_operand(machine, op, has_bounds);
    const Format format = clamped->format;
    for (size_t is_upper = 0; is_upper < 2; is_upper++) {
        static const char *const keys[2][2] = {{"min_val|min_int", "min_val|min_fp"},
                                               {"max_val|max_int", "max_val|max_fp"}};
        Tensor *bound = has_bounds ? machine_operand(machine, op, 2 * is_upper)
                                   : bound_attribute(machine, op,
                                                     keys[is_upper][format.floats != NULL], format);
        Arithmetic limit = arithmetic_of(is_upper ? DO_MINIMUM : DO_MAXIMUM);
        read_nan_mode(op, &format, &limit);
        clamped = loops_map(machine, &limit, (Tensor *[]){clamped, bound}, format);
    }
    return clamped;
}

static Tensor *rectify(Machine *machine, Tensor *tensor)
{
    const Arithmetic maximum = arithmetic_of(DO_MAXIMUM);
    Tensor *zero = machine_splat(machine, &(Ints){0}, tensor->format, (Element){0});
    return loops_map(machine, &maximum, (Tensor *[]){tensor, zero}, tensor->format);
}

/* Where no verifier holds an op to one element type, it may mix them by rules of its own. */
static bool domains_suit(const Machine *machine, const Op *op, Operation operation,
                         const Format *out)
{
    if (op->def->checks || operation == DO_CONVERT)
        return true;
    const size_t count = op_data_count(op);
    const bool selects = operation == DO_SELECT;
    const Format *last = &machine_operand(machine, op, count - 1)->format;
    for (size_t i = 0; i < count; i++) {
        const Format *format = &machine_operand(machine, op, i)->format;
        if (format->is_abstract ||
            format->domain != (selects && i == 0 ? DOMAIN_INTEGER : last->domain))
            return false;
    }
    if (operation == DO_RELU && (count != 1 || last->domain == DOMAIN_COMPLEX))
        return false;
    return out->domain ==
           (operation == DO_COMPARE || operation == DO_IS_FINITE ? DOMAIN_INTEGER : last->domain);
}

/* ONNX's Sum, Max and Min take any number of operands. */
static Tensor *combine_all(Machine *machine, const Op *op, const Arithmetic *combine, Format format)
{
    Tensor *total = machine_operand(machine, op, 0);
    for (size_t i = 1; i < op_data_count(op); i++)
        total = loops_map(machine, combine, (Tensor *[]){total, machine_operand(machine, op, i)},
                          format);
    return total;
}

/* It does no arithmetic, so it also takes elements that have none here. */
static bool keeps_elements(const Op *op)
{
    return op_is_known(op) && op->operand_count == 1 && op->result_count == 1 &&
           span_is(op_function_name(op), "identity") &&
           type_equal(op_operand_type(op, 0)->element, op->results->type->element);
}

/* These flags make no poison, yet allow another result. */
static void note_fastmath(Findings *found, const Op *op)
{
    const Span text = op_text_after_name(op);
    if (!span_find(text, "fastmath"))
        return;
    const bool is_fast = span_find(text, "<fast>");
    found->reassociates |= is_fast || span_find(text, "reassoc");
    found->ignores_zero_signs |= is_fast || span_find(text, "nsz");
}

static bool run_elementwise(Machine *machine, const Op *op)
{
    if (keeps_elements(op))
        return machine_result(machine, op, machine_operand(machine, op, 0));
    Arithmetic arithmetic;
    if (!arithmetic_find(op_function_name(op), &arithmetic))
        return run_arbitrary_elementwise(machine, op);
    const Format out =
        op->def ? result_format(machine, op) : machine_operand(machine, op, 0)->format;
    const Operation operation = arithmetic.operation;
    if (op->def && !domains_suit(machine, op, operation, &out))
        return run_arbitrary_elementwise(machine, op);
    if (operation == DO_RELU)
        return elementwise_result(machine, op, rectify(machine, machine_operand(machine, op, 0)));
    if (operation == DO_CLAMP && !out.is_abstract)
        return elementwise_result(machine, op, clamp(machine, op));
    const size_t arity = arithmetic.arity;
    if (op->def && op_data_count(op) > arity && arithmetic_commutes(&arithmetic) &&
        !out.is_abstract)
        return elementwise_result(machine, op, combine_all(machine, op, &arithmetic, out));
    if ((op->def && op_data_count(op) > arity) || arity > op->operand_count ||
        !is_plain(machine, op, arity) ||
        (operation == DO_COMPARE && !arithmetic.when && !read_predicate(op, &arithmetic)))
        return run_arbitrary_elementwise(machine, op);
    read_variant(op, &out, &arithmetic);
    if (machine->side == SIDE_BEFORE)
        note_fastmath(&machine->probe->found, op);
    Tensor *operands[MAX_ARITY];
    for (size_t i = 0; i < MAX_ARITY; i++)
        operands[i] = machine_operand(machine, op, i < arity ? i : 0);
    const Format in = operands[0]->format;
    if (operation != DO_SELECT &&
        (in.is_abstract || out.is_abstract || !arithmetic_covers(&arithmetic, &in)))
        return run_arbitrary_elementwise(machine, op);
    if (operation == DO_POWER && in.floats && !operands[1]->format.floats)
        operands[1] = loops_convert(machine, operands[1], SIGN_SIGNED, in);
    return elementwise_result(machine, op, loops_map(machine, &arithmetic, operands, out));
}

const Kernel elementwise_kernel = {
    run_elementwise, KERNEL_LOOPS | KERNEL_IN_LANES,
    "cast|compare_type|comparison_direction|fastmath|isExact|max_fp|max_int|"
    "max_val|min_fp|min_int|min_val|nan_mode|nonNeg|overflowFlags|predicate|"
    "round|shift"};
