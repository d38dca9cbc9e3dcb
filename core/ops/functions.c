#include "core/ops/functions.h"

#include <math.h>

/* clang-format off */
#define PLAIN(what, count) {.operation = what, .arity = count}
#define SIGNED(what, count) {.operation = what, .arity = count, .signedness = SIGN_SIGNED}
#define UNSIGNED(what, count) {.operation = what, .arity = count, .signedness = SIGN_UNSIGNED}
#define COMPARISON(outcomes) {.operation = DO_COMPARE, .arity = 2, .when = outcomes}
#define LIBRARY(on_real, on_complex) {DO_LIBRARY, 1, .real = on_real, .whole_complex = on_complex}
/* clang-format on */

static const struct {
    const char *names;
    Arithmetic arithmetic;
} table[] = {
    {"add|sum|addf|addi|broadcast_add|reduce_sum", PLAIN(DO_ADD, 2)},
    {"subtract|sub|subf|subi|broadcast_subtract", PLAIN(DO_SUBTRACT, 2)},
    {"multiply|mul|mulf|muli|broadcast_multiply|reduce_prod|reduce_product", PLAIN(DO_MULTIPLY, 2)},
    {"maximum|max|maximumf|maxf|broadcast_maximum|reduce_max", PLAIN(DO_MAXIMUM, 2)},
    {"minimum|min|minimumf|minf|broadcast_minimum|reduce_min", PLAIN(DO_MINIMUM, 2)},
    {"divide|div|divf|intdiv|int_div|broadcast_divide", PLAIN(DO_DIVIDE, 2)},
    {"divsi", SIGNED(DO_DIVIDE, 2)},
    {"divui|div_unsigned", UNSIGNED(DO_DIVIDE, 2)},
    {"ceildivsi", SIGNED(DO_DIVIDE_UP, 2)},
    {"ceildivui", UNSIGNED(DO_DIVIDE_UP, 2)},
    {"floordivsi", SIGNED(DO_DIVIDE_DOWN, 2)},
    {"copysign", PLAIN(DO_COPY_SIGN, 2)},
    {"remainder|remf", PLAIN(DO_REMAINDER, 2)},
    {"remsi", SIGNED(DO_REMAINDER, 2)},
    {"remui", UNSIGNED(DO_REMAINDER, 2)},
    {"power|pow|powf|ipowi|fpowi", PLAIN(DO_POWER, 2)},
    {"maxsi|max_signed", SIGNED(DO_MAXIMUM, 2)},
    {"minsi|min_signed", SIGNED(DO_MINIMUM, 2)},
    {"maxui|max_unsigned", UNSIGNED(DO_MAXIMUM, 2)},
    {"minui|min_unsigned", UNSIGNED(DO_MINIMUM, 2)},
    {"maxnumf", PLAIN(DO_MAXIMUM_NUMBER, 2)},
    {"minnumf", PLAIN(DO_MINIMUM_NUMBER, 2)},
    {"atan2", PLAIN(DO_ATAN2, 2)},
    {"and|andi|bitwise_and|logical_and|reduce_all", PLAIN(DO_AND, 2)},
    {"or|ori|bitwise_or|logical_or|reduce_any", PLAIN(DO_OR, 2)},
    {"xor|xori|bitwise_xor|logical_xor", PLAIN(DO_XOR, 2)},
    {"not|bitwise_not|logical_not", PLAIN(DO_NOT, 1)},
    {"shift_left|shli|logical_left_shift", PLAIN(DO_SHIFT_LEFT, 2)},
    {"shift_right_arithmetic|shrsi|arithmetic_right_shift", SIGNED(DO_SHIFT_RIGHT, 2)},
    {"shift_right_logical|shrui|logical_right_shift", UNSIGNED(DO_SHIFT_RIGHT, 2)},
    {"negate|neg|negf", PLAIN(DO_NEGATE, 1)},
    {"abs|absf|absi", PLAIN(DO_ABS, 1)},
    {"sign", PLAIN(DO_SIGN, 1)},
    {"square", PLAIN(DO_SQUARE, 1)},
    {"reciprocal", PLAIN(DO_RECIPROCAL, 1)},
    {"rsqrt", PLAIN(DO_RSQRT, 1)},
    {"logistic|sigmoid", PLAIN(DO_LOGISTIC, 1)},
    {"fma", PLAIN(DO_FMA, 3)},
    {"clamp", PLAIN(DO_CLAMP, 3)},
    {"relu", PLAIN(DO_RELU, 1)},
    {"select", PLAIN(DO_SELECT, 3)},
    {"compare|cmpi|cmpf", COMPARISON(0)},
    {"equal", COMPARISON(WHEN_EQUAL)},
    {"greater", COMPARISON(WHEN_GREATER)},
    {"greater_equal", COMPARISON(WHEN_GREATER | WHEN_EQUAL)},
    {"less", COMPARISON(WHEN_LESS)},
    {"less_equal", COMPARISON(WHEN_LESS | WHEN_EQUAL)},
    {"is_finite|isfinite", PLAIN(DO_IS_FINITE, 1)},
    {"complex", PLAIN(DO_COMPLEX, 2)},
    {"real", PLAIN(DO_REAL, 1)},
    {"imag", PLAIN(DO_IMAGINARY, 1)},
    {"convert|cast|copy|identity|extf|truncf|trunci", PLAIN(DO_CONVERT, 1)},
    {"extsi|sitofp|fptosi|index_cast", SIGNED(DO_CONVERT, 1)},
    {"extui|uitofp|fptoui|index_castui", UNSIGNED(DO_CONVERT, 1)},
    {"exponential|exp", LIBRARY(exp, cexp)},
    {"exponential_minus_one|expm1", LIBRARY(expm1, NULL)},
    {"exp2", LIBRARY(exp2, NULL)},
    {"log", LIBRARY(log, clog)},
    {"log_plus_one|log1p", LIBRARY(log1p, NULL)},
    {"log2", LIBRARY(log2, NULL)},
    {"log10", LIBRARY(log10, NULL)},
    {"sqrt", LIBRARY(sqrt, csqrt)},
    {"cbrt", LIBRARY(cbrt, NULL)},
    {"sine|sin", LIBRARY(sin, csin)},
    {"cosine|cos", LIBRARY(cos, ccos)},
    {"tan", LIBRARY(tan, ctan)},
    {"asin", LIBRARY(asin, casin)},
    {"acos", LIBRARY(acos, cacos)},
    {"atan", LIBRARY(atan, catan)},
    {"sinh", LIBRARY(sinh, csinh)},
    {"cosh", LIBRARY(cosh, ccosh)},
    {"tanh", LIBRARY(tanh, ctanh)},
    {"asinh", LIBRARY(asinh, casinh)},
    {"acosh", LIBRARY(acosh, cacosh)},
    {"atanh", LIBRARY(atanh, catanh)},
    {"erf", LIBRARY(erf, NULL)},
    {"erfc", LIBRARY(erfc, NULL)},
    {"floor", LIBRARY(floor, NULL)},
    {"ceil", LIBRARY(ceil, NULL)},
    {"trunc", LIBRARY(trunc, NULL)},
    {"round|round_nearest_afz", LIBRARY(round, NULL)},
    {"roundeven|round_nearest_even", LIBRARY(nearbyint, NULL)},
};

Span name_without_dialect(Span op_name)
{
    const char *dot = span_find(op_name, ".");
    return dot ? span_between(dot + 1, span_end(op_name)) : op_name;
}

bool arithmetic_find(Span name, Arithmetic *arithmetic)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (span_is_any(name, table[i].names)) {
            *arithmetic = table[i].arithmetic;
            return true;
        }
    return false;
}

Arithmetic arithmetic_of(Operation operation)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].arithmetic.operation == operation)
            return table[i].arithmetic;
    return (Arithmetic){.operation = operation};
}

bool arithmetic_commutes(const Arithmetic *arithmetic)
{
    const Operation operation = arithmetic->operation;
    return operation == DO_ADD || operation == DO_MULTIPLY ||
           (operation >= DO_MAXIMUM && operation <= DO_MINIMUM_NUMBER) ||
           (operation >= DO_AND && operation <= DO_XOR);
}

void arithmetic_offer_names(Suggestions *suggestions)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        suggestions_offer(suggestions, (Span){table[i].names, strcspn(table[i].names, "|")});
}
