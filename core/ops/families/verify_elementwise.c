/* The rules for elementwise ops: which elements they take, and how their shapes relate. */
#include "core/ops/families/verify_rules.h"

enum {
    BOOLEANS = 1 << 0,
    SIGNED = 1 << 1,
    UNSIGNED = 1 << 2,
    FLOATS = 1 << 3,
    COMPLEXES = 1 << 4,
    INTEGERS = SIGNED | UNSIGNED,
    BITS = BOOLEANS | INTEGERS,
    INEXACT = FLOATS | COMPLEXES,
    NUMBERS = INTEGERS | INEXACT,
    ANYTHING = BITS | INEXACT,
};

/* A quantized or unknown element counts as every class. */
static unsigned class_of(const Type *type)
{
    switch (type->element->scalar) {
    case SCALAR_INTEGER:
        return type->element->bits == 1 ? BOOLEANS : SIGNED;
    case SCALAR_INDEX:
        return SIGNED;
    case SCALAR_UNSIGNED:
        return UNSIGNED;
    case SCALAR_FLOAT:
        return FLOATS;
    case SCALAR_COMPLEX:
        return COMPLEXES;
    default:
        return ANYTHING;
    }
}

static unsigned stablehlo_domain(const char *name)
{
    static const struct {
        char name[24];
        unsigned classes;
    } domains[] = {
        {"abs", SIGNED | INEXACT},
        {"and", BITS},
        {"atan2", INEXACT},
        {"cbrt", INEXACT},
        {"ceil", FLOATS},
        {"complex", FLOATS},
        {"cosine", INEXACT},
        {"count_leading_zeros", INTEGERS},
        {"divide", NUMBERS},
        {"exponential", INEXACT},
        {"exponential_minus_one", INEXACT},
        {"floor", FLOATS},
        {"imag", INEXACT},
        {"is_finite", FLOATS},
        {"log", INEXACT},
        {"log_plus_one", INEXACT},
        {"logistic", INEXACT},
        {"negate", NUMBERS},
        {"not", BITS},
        {"or", BITS},
        {"popcnt", INTEGERS},
        {"power", NUMBERS},
        {"real", INEXACT},
        {"reduce_precision", FLOATS},
        {"remainder", NUMBERS},
        {"round_nearest_afz", FLOATS},
        {"round_nearest_even", FLOATS},
        {"rsqrt", INEXACT},
        {"shift_left", INTEGERS},
        {"shift_right_arithmetic", INTEGERS},
        {"shift_right_logical", INTEGERS},
        {"sign", SIGNED | INEXACT},
        {"sine", INEXACT},
        {"sqrt", INEXACT},
        {"subtract", NUMBERS},
        {"tan", INEXACT},
        {"tanh", INEXACT},
        {"xor", BITS},
    };
    for (size_t i = 0; i < COUNT_OF(domains) && domains[i].name[0] <= name[0]; i++)
        if (domains[i].name[0] == name[0] && strcmp(domains[i].name, name) == 0)
            return domains[i].classes;
    return ANYTHING;
}

/* An op on integers ends in i, or counts bits. */
static unsigned arith_domain(const OpDef *def)
{
    const Span name = span_of(def->name);
    if (def->types == TYPES_CAST || def->types == TYPES_SELECT)
        return ANYTHING;
    if (name.data[name.length - 1] == 'i' || span_starts_with(name, "math.ct"))
        return BOOLEANS | SIGNED;
    return def->dialect == DIALECT_VECTOR ? ANYTHING : FLOATS;
}

static bool takes(Verifier *verifier, const Type *type, unsigned domain)
{
    return (class_of(type) & domain) ||
           refuse(verifier, "it takes no elements of type %s", shown_type(type->element).text);
}

static bool holds_booleans(Verifier *verifier, const char *what, const Type *type)
{
    return type_is_boolean(type) || refuse(verifier, "%s is %s and should have elements of type i1",
                                           what, shown_type(type).text);
}

static bool is_named(const Op *op, const char *name)
{
    const char *own = mnemonic(op);
    return own[0] == name[0] && strcmp(own, name) == 0;
}

/* A select's condition apart, the operands share an element type, and mostly the result too. */
static bool verify_element_types(Verifier *verifier, size_t data_count)
{
    const Op *op = verifier->op;
    const bool selects = is_named(op, "select");
    if (selects && !holds_booleans(verifier, "the condition", operand_type(verifier, 0)))
        return false;
    const Type *last = operand_type(verifier, data_count - 1);
    for (size_t i = selects; i + 1 < data_count; i++)
        if (!same_elements(verifier, operand_type(verifier, i), last))
            return false;
    return (op->def->changes_element_type && !selects) ||
           same_elements(verifier, last, result_type(verifier));
}

/* These give a real number for a complex one, and else the operand's element type. */
static bool verify_real_result(Verifier *verifier)
{
    const Type *element = operand_type(verifier, 0)->element;
    return same_elements(verifier, element->scalar == SCALAR_COMPLEX ? element->inner : element,
                         result_type(verifier));
}

static bool verify_stablehlo_elementwise(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Type *result = result_type(verifier);
    for (size_t i = 0; i < op->operand_count; i++) {
        const Type *operand = operand_type(verifier, i);
        const bool may_be_scalar =
            op->operand_count == 3 && (i == 0 || (i == 2 && is_named(op, "clamp")));
        if (may_be_scalar && operand->ranked && operand->rank == 0)
            continue;
        if (!same_shapes(verifier, operand, result) ||
            !same_shapes(verifier, operand, operand_type(verifier, op->operand_count > 1)))
            return false;
    }
    if ((is_named(op, "compare") || is_named(op, "is_finite")) &&
        !holds_booleans(verifier, "the result", result))
        return false;
    if ((is_named(op, "abs") || is_named(op, "real") || is_named(op, "imag")) &&
        !verify_real_result(verifier))
        return false;
    return verify_element_types(verifier, op->operand_count) &&
           takes(verifier, operand_type(verifier, 0),
                 op->def->name[0] == 'c' ? INEXACT : stablehlo_domain(mnemonic(op)));
}

static bool verify_arith_cast(Verifier *verifier)
{
    const Span name = span_of(mnemonic(verifier->op));
    const Type *from = operand_type(verifier, 0)->element;
    const Type *to = result_type(verifier)->element;
    bool fits = from->bits == to->bits;
    if (span_starts_with(name, "index")) {
        fits = (from->scalar == SCALAR_INDEX) != (to->scalar == SCALAR_INDEX) &&
               (class_of(from) & BITS) && (class_of(to) & BITS);
    } else if (!span_is(name, "bitcast")) {
        const bool on_floats = span_ends_with(name, "f");
        fits = (class_of(from) & (on_floats || span_starts_with(name, "fp") ? FLOATS : BITS)) &&
               (class_of(to) & (on_floats || span_ends_with(name, "fp") ? FLOATS : BITS)) &&
               (!span_starts_with(name, "ext") || from->bits < to->bits) &&
               (!span_starts_with(name, "trunc") || from->bits > to->bits);
    }
    return fits || !from->bits || !to->bits ||
           refuse(verifier, "it cannot turn %s into %s", shown_type(from).text,
                  shown_type(to).text);
}

static bool verify_arith_elementwise(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Type *result = result_type(verifier);
    const bool selects = is_named(op, "select");
    for (size_t i = 0; i < op->operand_count; i++) {
        const Type *operand = operand_type(verifier, i);
        if (operand == result || (selects && i == 0 && operand->kind == TYPE_SCALAR))
            continue;
        if (!has_kind(verifier, operand, result->kind) || !same_shapes(verifier, operand, result))
            return false;
    }
    if (op->def->types == TYPES_CAST)
        return verify_arith_cast(verifier);
    if (op->def->types == TYPES_COMPARE && !holds_booleans(verifier, "the result", result))
        return false;
    for (size_t i = selects; op->def->types != TYPES_COMPARE && i < op->operand_count; i++)
        if (!same_types(verifier, operand_type(verifier, i), result))
            return false;
    return verify_element_types(verifier, op->operand_count) &&
           takes(verifier, operand_type(verifier, 0), arith_domain(op->def));
}

/* Shapes align at their last axis, and an extent of 1 stretches. */
static bool broadcast_into(Verifier *verifier, Ints *shape, const Type *operand)
{
    for (int i = 0; i < operand->rank; i++) {
        int64_t *joined = &shape->at[shape->count - operand->rank + i];
        const int64_t extent = operand->extents[i];
        if (extent != 1 && *joined != 1 && !extents_agree(extent, *joined))
            return refuse(verifier, "axis %d of %s does not broadcast with the other operands", i,
                          shown_type(operand).text);
        if (*joined == 1 || (*joined == DYNAMIC_EXTENT && extent != 1))
            *joined = extent;
    }
    return true;
}

/* The operands that follow these hold a shift, zero points or a table. */
static size_t tosa_data_count(const Op *op)
{
    if (is_named(op, "negate") || is_named(op, "rescale") || is_named(op, "table"))
        return 1;
    return is_named(op, "mul") ? 2 : op->operand_count;
}

static bool verify_tosa_elementwise(Verifier *verifier)
{
    const Op *op = verifier->op;
    const size_t count = op->operand_count == 1 ? 1 : tosa_data_count(op);
    const Type *result = result_type(verifier);
    bool all_alike = true;
    bool all_ranked = true;
    Ints shape;
    shape.count = 0;
    for (size_t i = 0; i < count; i++) {
        const Type *operand = operand_type(verifier, i);
        all_alike &= operand == result;
        all_ranked &= operand->ranked;
        shape.count = operand->rank > shape.count ? operand->rank : shape.count;
    }
    if (all_alike && count < 3)
        return true;
    for (int i = 0; i < shape.count; i++)
        shape.at[i] = 1;
    for (size_t i = 0; i < count; i++)
        if (!broadcast_into(verifier, &shape, operand_type(verifier, i)))
            return false;
    /* A product of integers is wider than its factors. */
    return (!all_ranked || has_shape(verifier, "the result", result, &shape)) &&
           ((is_named(op, "mul") && class_of(result) == SIGNED) ||
            verify_element_types(verifier, count));
}

static bool verify_linalg_elementwise(Verifier *verifier)
{
    const size_t input_count = verifier->op->operand_count - 1;
    const Type *outs = operand_type(verifier, input_count);
    for (size_t i = 0; i < input_count; i++)
        if (operand_type(verifier, i)->rank &&
            !same_shapes(verifier, operand_type(verifier, i), outs))
            return false;
    return is_ranked(verifier, outs) && results_match_outs(verifier, input_count);
}

bool verify_elementwise(Verifier *verifier)
{
    switch (verifier->op->def->dialect) {
    case DIALECT_STABLEHLO:
        return verify_stablehlo_elementwise(verifier);
    case DIALECT_TOSA:
        return verify_tosa_elementwise(verifier);
    case DIALECT_LINALG:
        return verify_linalg_elementwise(verifier);
    default:
        return verify_arith_elementwise(verifier);
    }
}
