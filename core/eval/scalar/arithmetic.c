#include "core/eval/scalar/arithmetic.h"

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
    {"add|addf|addi|broadcast_add|reduce_sum", PLAIN(DO_ADD, 2)},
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
    {"negate|negf", PLAIN(DO_NEGATE, 1)},
    {"abs|absf|absi", PLAIN(DO_ABS, 1)},
    {"sign", PLAIN(DO_SIGN, 1)},
    {"square", PLAIN(DO_SQUARE, 1)},
    {"reciprocal", PLAIN(DO_RECIPROCAL, 1)},
    {"rsqrt", PLAIN(DO_RSQRT, 1)},
    {"logistic|sigmoid", PLAIN(DO_LOGISTIC, 1)},
    {"fma", PLAIN(DO_FMA, 3)},
    {"clamp", PLAIN(DO_CLAMP, 3)},
    {"select", PLAIN(DO_SELECT, 3)},
    {"compare|cmpi|cmpf", COMPARISON(0)},
    {"equal", COMPARISON(WHEN_EQUAL)},
    {"greater", COMPARISON(WHEN_GREATER)},
    {"greater_equal", COMPARISON(WHEN_GREATER | WHEN_EQUAL)},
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

Format arithmetic_format(const Arithmetic *arithmetic, Format format)
{
    if (arithmetic->signedness != SIGN_OF_TYPE)
        format.is_unsigned = arithmetic->signedness == SIGN_UNSIGNED;
    return format;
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

unsigned arithmetic_nan_rule(const Arithmetic *arithmetic)
{
    const Operation operation = arithmetic->operation;
    if (operation == DO_COMPARE)
        return 16U << (arithmetic->when & 15);
    return operation >= DO_MAXIMUM && operation <= DO_MINIMUM_NUMBER
               ? 1U << (operation - DO_MAXIMUM)
               : 0;
}

bool arithmetic_identity(const Arithmetic *arithmetic, const Format *format, Element *identity)
{
    const Format read = arithmetic_format(arithmetic, *format);
    const Format wide = format_of_double();
    double value;
    /* clang-format off */
    switch (arithmetic->operation) {
    case DO_ADD: case DO_SUBTRACT: case DO_OR: case DO_XOR: value = 0; break;
    case DO_MULTIPLY: case DO_DIVIDE:                       value = 1; break;
    case DO_MAXIMUM:                                        value = -INFINITY; break;
    case DO_MINIMUM:                                        value = INFINITY; break;
    case DO_MAXIMUM_NUMBER: case DO_MINIMUM_NUMBER:         value = NAN; break;
    case DO_AND: *identity = element_from_integer(-1, format); return true;
    default: return false;
    }
    /* clang-format on */
    *identity = (Element){.real = value};
    if (!format->floats)
        *identity = element_fit(element_convert(*identity, &wide, &read), format);
    return true;
}

static Element truth(bool holds)
{
    return (Element){.integer = holds};
}

static bool is_less(int64_t a, int64_t b, const Format *format)
{
    return format->is_unsigned ? (uint64_t)a < (uint64_t)b : a < b;
}

/* Division by zero and overflow are poison; they only must not trap. */
static uint64_t integer_quotient(int64_t a, int64_t b, const Format *format)
{
    if (b == 0)
        return UINT64_MAX;
    if (format->is_unsigned)
        return (uint64_t)a / (uint64_t)b;
    return b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
}

/* `direction` is 1 to round up and -1 to round down. */
static uint64_t rounded_quotient(int64_t a, int64_t b, const Format *format, int direction)
{
    const uint64_t quotient = integer_quotient(a, b, format);
    const int sign = is_less(a, 0, format) == is_less(b, 0, format) ? 1 : -1;
    return quotient * (uint64_t)b != (uint64_t)a && sign == direction ? quotient + sign : quotient;
}

static uint64_t integer_power(int64_t base, int64_t exponent, const Format *format)
{
    if (is_less(exponent, 0, format) && base != 1 && base != -1)
        return 0;
    uint64_t power = 1, square = base;
    for (uint64_t rest = exponent; rest; rest >>= 1, square *= square)
        power *= rest & 1 ? square : 1;
    return power;
}

static uint64_t shifted_right(int64_t a, uint64_t count, const Format *format)
{
    if (count >= (uint64_t)format->bits)
        return is_less(a, 0, format) ? UINT64_MAX : 0;
    return format->is_unsigned ? (uint64_t)a >> count : (uint64_t)(a >> count);
}

/* These three give false for an operation that their domain lacks. */
static bool on_integers(const Arithmetic *arithmetic, const Format *format, const Element *x,
                        Element *result)
{
    const int64_t a = element_fit(x[0], format).integer, b = element_fit(x[1], format).integer;
    const uint64_t u = a, v = b;
    const int64_t larger = is_less(a, b, format) ? b : a;
    uint64_t bits;
    /* clang-format off */
    switch (arithmetic->operation) {
    case DO_ADD:         bits = u + v; break;
    case DO_SUBTRACT:    bits = u - v; break;
    case DO_MULTIPLY:    bits = u * v; break;
    case DO_DIVIDE:      bits = integer_quotient(a, b, format); break;
    case DO_DIVIDE_UP:   bits = rounded_quotient(a, b, format, 1); break;
    case DO_DIVIDE_DOWN: bits = rounded_quotient(a, b, format, -1); break;
    case DO_REMAINDER:   bits = u - v * integer_quotient(a, b, format); break;
    case DO_POWER:       bits = integer_power(a, b, format); break;
    case DO_MAXIMUM:     bits = larger; break;
    case DO_MINIMUM:     bits = larger == a ? b : a; break;
    case DO_AND:         bits = u & v; break;
    case DO_OR:          bits = u | v; break;
    case DO_XOR:         bits = u ^ v; break;
    case DO_NOT:         bits = ~u; break;
    case DO_SHIFT_LEFT:  bits = v < (uint64_t)format->bits ? u << v : 0; break;
    case DO_SHIFT_RIGHT: bits = shifted_right(a, v, format); break;
    case DO_NEGATE:      bits = -u; break;
    case DO_ABS:         bits = is_less(a, 0, format) ? -u : u; break;
    case DO_SIGN:        bits = is_less(a, 0, format) ? UINT64_MAX : a != 0; break;
    case DO_SQUARE:      bits = u * u; break;
    case DO_CONVERT:     bits = u; break;
    case DO_COMPARE:
        bits = (arithmetic->when & (a == b ? WHEN_EQUAL : larger == a ? WHEN_GREATER : WHEN_LESS)) != 0;
        break;
    default:
        return false;
    }
    /* clang-format on */
    *result = (Element){.integer = (int64_t)bits};
    return true;
}

static double maximum(double a, double b)
{
    return isnan(a) || isnan(b) ? NAN : fmax(a, b);
}

static double minimum(double a, double b)
{
    return -maximum(-a, -b);
}

static unsigned real_order(double a, double b)
{
    return a == b ? WHEN_EQUAL : a > b ? WHEN_GREATER : a < b ? WHEN_LESS : WHEN_UNORDERED;
}

static bool on_reals(const Arithmetic *arithmetic, const Element *x, Element *result)
{
    const double a = x[0].real, b = x[1].real;
    *result = (Element){0};
    double *y = &result->real;
    /* clang-format off */
    switch (arithmetic->operation) {
    case DO_ADD:            *y = a + b; break;
    case DO_SUBTRACT:       *y = a - b; break;
    case DO_MULTIPLY:       *y = a * b; break;
    case DO_DIVIDE:         *y = a / b; break;
    case DO_REMAINDER:      *y = fmod(a, b); break;
    case DO_POWER:          *y = pow(a, b); break;
    case DO_MAXIMUM:        *y = maximum(a, b); break;
    case DO_MINIMUM:        *y = minimum(a, b); break;
    case DO_MAXIMUM_NUMBER: *y = fmax(a, b); break;
    case DO_MINIMUM_NUMBER: *y = fmin(a, b); break;
    case DO_ATAN2:          *y = atan2(a, b); break;
    case DO_COPY_SIGN:      *y = copysign(a, b); break;
    case DO_NEGATE:         *y = -a; break;
    case DO_ABS:            *y = fabs(a); break;
    case DO_SIGN:           *y = a > 0 ? 1 : a < 0 ? -1 : a; break;
    case DO_SQUARE:         *y = a * a; break;
    case DO_RECIPROCAL:     *y = 1 / a; break;
    case DO_RSQRT:          *y = 1 / sqrt(a); break;
    case DO_LOGISTIC:       *y = 1 / (1 + exp(-a)); break;
    case DO_LIBRARY:        *y = arithmetic->real(a); break;
    case DO_FMA:            *y = fma(a, b, x[2].real); break;
    case DO_REAL:
    case DO_CONVERT:        *y = a; break;
    case DO_IMAGINARY:      break;
    case DO_COMPLEX:        *result = (Element){.real = a, .imaginary = b}; break;
    case DO_COMPARE:        *result = truth(arithmetic->when & real_order(a, b)); break;
    case DO_IS_FINITE:      *result = truth(isfinite(a)); break;
    default:                return false;
    }
    /* clang-format on */
    return true;
}

static double complex complex_of(Element element)
{
    double complex number;
    memcpy(&number, (const double[]){element.real, element.imaginary}, sizeof number);
    return number;
}

static bool on_complexes(const Arithmetic *arithmetic, const Element *x, Element *result)
{
    const double complex a = complex_of(x[0]), b = complex_of(x[1]);
    double complex y;
    /* clang-format off */
    switch (arithmetic->operation) {
    case DO_ADD:       y = a + b; break;
    case DO_SUBTRACT:  y = a - b; break;
    case DO_MULTIPLY:  y = a * b; break;
    case DO_DIVIDE:    y = a / b; break;
    case DO_POWER:     y = cpow(a, b); break;
    case DO_NEGATE:    y = -a; break;
    case DO_ABS:       y = cabs(a); break;
    case DO_SQUARE:    y = a * a; break;
    case DO_RSQRT:     y = 1 / csqrt(a); break;
    case DO_REAL:      y = creal(a); break;
    case DO_IMAGINARY: y = cimag(a); break;
    case DO_CONVERT:   y = a; break;
    case DO_LIBRARY:
        if (!arithmetic->whole_complex)
            return false;
        y = arithmetic->whole_complex(a);
        break;
    default:
        return false;
    }
    /* clang-format on */
    *result = (Element){.real = creal(y), .imaginary = cimag(y)};
    return true;
}

static bool evaluate(const Arithmetic *arithmetic, const Format *format, const Element *x,
                     Element *result)
{
    if (arithmetic->operation == DO_SELECT) {
        *result = x[0].integer ? x[1] : x[2];
        return true;
    }
    if (format->domain == DOMAIN_INTEGER)
        return on_integers(arithmetic, format, x, result);
    return format->domain == DOMAIN_REAL ? on_reals(arithmetic, x, result)
                                         : on_complexes(arithmetic, x, result);
}

bool arithmetic_covers(const Arithmetic *arithmetic, const Format *format)
{
    Element result;
    return evaluate(arithmetic, format, (const Element[MAX_ARITY]){0}, &result);
}

Element arithmetic_apply(const Arithmetic *arithmetic, const Format *format,
                         const Element arguments[MAX_ARITY])
{
    Element result = {0};
    evaluate(arithmetic, format, arguments, &result);
    return result;
}
