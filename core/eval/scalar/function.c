#include "core/eval/scalar/function.h"

#include <math.h>

#include "core/base/hash.h"

__extension__ typedef __int128 Wide;

Function function_of(const Arithmetic *arithmetic, const Format *last_argument, const Format *out)
{
    return (Function){*arithmetic, arithmetic_format(arithmetic, *last_argument), *out};
}

uint64_t function_hash(const Function *function)
{
    const Arithmetic *arithmetic = &function->arithmetic;
    const bool reads_sign =
        arithmetic->operation == DO_CONVERT && !function->out.floats && function->in.floats;
    const Format out = reads_sign ? arithmetic_format(arithmetic, function->out) : function->out;
    uint64_t hash = hash_mix(arithmetic->operation, arithmetic->when);
    hash = hash_mix(hash_mix(hash, arithmetic->variant), arithmetic->seed);
    hash = hash_mix(hash, (uintptr_t)arithmetic->real);
    return hash_mix(hash_mix(hash, format_hash(&function->in)), format_hash(&out));
}

static Wide read_as(Element element, Format format, bool is_unsigned)
{
    format.is_unsigned = is_unsigned;
    const int64_t bits = element_fit(element, &format).integer;
    return is_unsigned ? (Wide)(uint64_t)bits : bits;
}

static bool fits(Wide number, int bits, bool is_unsigned)
{
    const Wide limit = (Wide)1 << (bits - !is_unsigned);
    return number < limit && number >= (is_unsigned ? 0 : -limit);
}

static bool wraps(const Function *function, const Element *x, bool is_unsigned)
{
    const Wide a = read_as(x[0], function->in, is_unsigned);
    Wide b = read_as(x[1], function->in, is_unsigned), exact = a;
    const Operation operation = function->arithmetic.operation;
    if (operation == DO_SHIFT_LEFT)
        b = (Wide)1 << (b & 63);
    if (operation == DO_ADD || operation == DO_SUBTRACT)
        exact = operation == DO_ADD ? a + b : a - b;
    else if (operation != DO_CONVERT && __builtin_mul_overflow(a, b, &exact))
        return true;
    return !fits(exact, function->out.bits, is_unsigned);
}

static bool integers_give_poison(const Function *function, const Element *x)
{
    const Operation operation = function->arithmetic.operation;
    const unsigned variant = function->arithmetic.variant;
    const bool divides = operation >= DO_DIVIDE && operation <= DO_REMAINDER;
    if (!divides && !variant)
        return false;
    const Format *in = &function->in;
    const Wide a = read_as(x[0], *in, in->is_unsigned), b = read_as(x[1], *in, in->is_unsigned);
    if (divides)
        return b == 0 || !fits(a / b, in->bits, in->is_unsigned) ||
               (variant & PROMISES_EXACT && a % b != 0);
    return (variant & PROMISES_SHORT_SHIFT && (b < 0 || b >= in->bits)) ||
           (variant & PROMISES_EXACT && a % ((Wide)1 << (b & 63)) != 0) ||
           (variant & PROMISES_NOT_NEGATIVE && read_as(x[0], *in, false) < 0) ||
           (variant & PROMISES_NO_SIGNED_WRAP && wraps(function, x, false)) ||
           (variant & PROMISES_NO_UNSIGNED_WRAP && wraps(function, x, true));
}

static bool breaks_float_promise(unsigned variant, double number)
{
    return (variant & PROMISES_NO_NAN && isnan(number)) ||
           (variant & PROMISES_NO_INFINITY && isinf(number));
}

/* Some specifications leave such a result to the compiler, which may derive it from the argument.
 * So two of them are not known to be the same. */
static Element left_open(Element argument)
{
    return (Element){.integer = argument.integer, .mark = MARK_UNDEFINED};
}

static Element convert(const Function *function, Element element)
{
    const unsigned variant = function->arithmetic.variant;
    const Format to = arithmetic_format(&function->arithmetic, function->out);
    if (function->in.floats && !to.floats)
        element.imaginary = 0;
    if (variant & TESTS_FOR_ZERO)
        return (Element){.integer = !element_is_zero(element, &function->in)};
    if (function->in.floats && !to.floats) {
        element.real = variant & ROUNDS_TO_NEAREST ? nearbyint(element.real) : trunc(element.real);
        const bool in_range =
            fabs(element.real) < 0x1p65 && fits((Wide)element.real, to.bits, to.is_unsigned);
        if (isnan(element.real) || !(in_range || variant & SATURATES))
            return left_open(element);
    }
    return element_convert(element, &function->in, &to);
}

static double seeded_fraction(uint64_t seed, uint64_t index)
{
    return (double)(hash_mix(seed, index) >> 11) * 0x1p-53;
}

/* On floats it is smooth, so that sums in another order still give nearly the same. The arguments
 * are all floats or all integers. */
static Element arbitrary(const Function *function, const Element *x)
{
    const Arithmetic *arithmetic = &function->arithmetic;
    uint64_t hash = arithmetic->seed;
    double phase = 0;
    for (int i = 0; i < arithmetic->arity; i++)
        if (function->in.floats)
            phase = sin(phase + 6 * seeded_fraction(hash, 2 * i) +
                        (1 + seeded_fraction(hash, 2 * i + 1)) *
                            asinh(x[i].real + x[i].imaginary / 3)) +
                    phase / 2;
        else
            hash = hash_mix(hash, x[i].integer);
    /* It may be a bitcast, which shows the sign of a zero. */
    if (function->in.floats && !function->out.floats && x[0].real == 0 && signbit(x[0].real))
        phase += 1;
    if (function->out.floats)
        return (Element){.real = function->in.floats ? phase : 2 * seeded_fraction(hash, 0) - 1};
    return (Element){.integer = function->in.floats ? (int64_t)floor(isnan(phase) ? 0 : 64 * phase)
                                                    : (int64_t)hash};
}

static Element apply_to_known(const Function *function, const Element *x)
{
    const Arithmetic *arithmetic = &function->arithmetic;
    const Format *in = &function->in;
    if (arithmetic->operation == DO_ARBITRARY)
        return arbitrary(function, x);
    if (!in->floats && integers_give_poison(function, x))
        return left_open(x[0]);
    Element result = arithmetic_apply(arithmetic, in, x);
    for (int i = 0; in->floats && arithmetic->variant && i <= arithmetic->arity; i++)
        if (i < arithmetic->arity
                ? breaks_float_promise(arithmetic->variant, x[i].real)
                : function->out.floats && breaks_float_promise(arithmetic->variant, result.real))
            return element_undefined();
    if (arithmetic->operation == DO_CONVERT)
        return convert(function, result);
    if (arithmetic->variant & SATURATES && !in->floats && x[0].integer < 0 &&
        element_fit(result, in).integer < 0)
        result.integer = ~x[0].integer;
    return result;
}

Element function_apply(const Function *function, const Element arguments[MAX_ARITY])
{
    if (function->arithmetic.operation == DO_SELECT)
        return element_is_unknown(arguments[0]) ? arguments[0]
                                                : arguments[arguments[0].integer ? 1 : 2];
    for (int i = 0; i < function->arithmetic.arity; i++)
        if (element_is_unknown(arguments[i]))
            return arguments[i];
    const Element result = apply_to_known(function, arguments);
    return function->out.floats ? result : element_fit(result, &function->out);
}
