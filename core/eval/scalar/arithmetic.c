#include "core/eval/scalar/arithmetic.h"

#include <math.h>

Format arithmetic_format(const Arithmetic *arithmetic, Format format)
{
    if (arithmetic->signedness != SIGN_OF_TYPE)
        format.is_unsigned = arithmetic->signedness == SIGN_UNSIGNED;
    return format;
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
