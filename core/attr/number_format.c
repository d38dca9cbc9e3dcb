#include "core/attr/number_format.h"

__extension__ typedef unsigned __int128 Bits;

static const FloatFormat formats[] = {
    {"f64", 64, 11, 52, 1023, SPECIALS_IEEE},
    {"f32", 32, 8, 23, 127, SPECIALS_IEEE},
    {"f16", 16, 5, 10, 15, SPECIALS_IEEE},
    {"bf16", 16, 8, 7, 127, SPECIALS_IEEE},
    {"tf32", 19, 8, 10, 127, SPECIALS_IEEE},
    {"f80", 80, 15, 63, 16383, SPECIALS_IEEE},
    {"f128", 128, 15, 112, 16383, SPECIALS_IEEE},
    {"f8E5M2", 8, 5, 2, 15, SPECIALS_IEEE},
    {"f8E4M3", 8, 4, 3, 7, SPECIALS_IEEE},
    {"f8E3M4", 8, 3, 4, 3, SPECIALS_IEEE},
    {"f8E4M3FN", 8, 4, 3, 7, SPECIALS_NAN_ALL_ONES},
    {"f8E8M0FNU", 8, 8, 0, 127, SPECIALS_NAN_ALL_ONES},
    {"f8E5M2FNUZ", 8, 5, 2, 16, SPECIALS_NAN_SIGN},
    {"f8E4M3FNUZ", 8, 4, 3, 8, SPECIALS_NAN_SIGN},
    {"f8E4M3B11FNUZ", 8, 4, 3, 11, SPECIALS_NAN_SIGN},
    {"f6E2M3FN", 6, 2, 3, 1, SPECIALS_NONE},
    {"f6E3M2FN", 6, 3, 2, 3, SPECIALS_NONE},
    {"f4E2M1FN", 4, 2, 1, 1, SPECIALS_NONE},
};
static const FloatFormat *const f64 = &formats[0];
static const FloatFormat *const f32 = &formats[1];

const FloatFormat *float_format_find(Span name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_is(name, formats[i].name))
            return &formats[i];
    return NULL;
}

const FloatFormat *float_format_of(const Type *scalar)
{
    return scalar->scalar == SCALAR_FLOAT ? float_format_find(scalar->canonical->spelling) : NULL;
}

/* A number apart from any format. A finite one is significand * 2^exponent; a NaN's significand
 * is its payload, moved to the top. */
typedef struct Unpacked {
    enum { CLASS_FINITE, CLASS_INFINITE, CLASS_NAN } class;
    bool negative;
    Bits significand;
    int exponent;
} Unpacked;

static Bits ones(int count)
{
    return ((Bits)1 << count) - 1;
}

/* f8E8M0FNU is a bare exponent: it has no sign, no zero and no subnormal numbers. */
static bool is_exponent_only(const FloatFormat *format)
{
    return format->fraction_bits == 0;
}

/* f80 stores the leading bit of its significand. */
static bool stores_leading_bit(const FloatFormat *format)
{
    return format->bits == 2 + format->exponent_bits + format->fraction_bits;
}

static Unpacked unpack(const FloatFormat *format, Bits bits)
{
    const int width = format->fraction_bits;
    const Bits fraction = bits & ones(width);
    const Bits field = bits >> (width + stores_leading_bit(format)) & ones(format->exponent_bits);
    const bool top = field == ones(format->exponent_bits);
    Unpacked number = {.negative = !is_exponent_only(format) && (bits >> (format->bits - 1) & 1)};
    if (top && format->specials == SPECIALS_IEEE) {
        number.class = fraction ? CLASS_NAN : CLASS_INFINITE;
        number.significand = fraction << (127 - width) << 1;
    } else if (top && fraction == ones(width) && format->specials == SPECIALS_NAN_ALL_ONES) {
        number.class = CLASS_NAN;
    } else if (number.negative && !field && !fraction && format->specials == SPECIALS_NAN_SIGN) {
        number.class = CLASS_NAN;
    } else {
        const bool normal = field || is_exponent_only(format);
        number.significand = fraction | (Bits)normal << width;
        number.exponent = (normal ? (int)field : 1) - format->bias - width;
    }
    return number;
}

static int highest_bit(Bits bits)
{
    const uint64_t high = (uint64_t)(bits >> 64);
    return high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)bits);
}

static Bits shift_to_nearest_even(Bits bits, int right)
{
    if (right <= 0)
        return bits << -right;
    if (right >= 128)
        return 0;
    const Bits kept = bits >> right, lost = bits & ones(right), half = (Bits)1 << (right - 1);
    return kept + (lost > half || (lost == half && (kept & 1)));
}

/* The exponent field and the fraction side by side, so a carry out of one goes into the other. */
static Bits finite_magnitude(const FloatFormat *format, const Unpacked *number)
{
    if (!number->significand)
        return 0;
    const int width = format->fraction_bits;
    const int least_field = is_exponent_only(format) ? 0 : 1;
    int field = highest_bit(number->significand) + number->exponent + format->bias;
    if (field < least_field)
        field = least_field;
    const Bits rounded =
        shift_to_nearest_even(number->significand, field - format->bias - width - number->exponent);
    return rounded ? ((Bits)field << width) + rounded - ((Bits)1 << width) : 0;
}

static Bits pack(const FloatFormat *format, const Unpacked *number)
{
    const int width = format->fraction_bits;
    const Bits all = ones(format->exponent_bits + width);
    const Bits infinity = all & ~ones(width);
    const Bits sign = (Bits)1 << (format->bits - 1);
    const bool finite = number->class == CLASS_FINITE;
    Bits magnitude = finite ? finite_magnitude(format, number) : all + 1;
    if (format->specials == SPECIALS_NAN_SIGN && (magnitude == 0 || magnitude > all))
        return magnitude ? sign : 0;
    if (format->specials != SPECIALS_IEEE)
        magnitude = magnitude > all ? all : magnitude;
    else if (number->class == CLASS_NAN)
        magnitude = infinity | (Bits)1 << (width - 1) | number->significand >> (128 - width);
    else if (magnitude > infinity)
        magnitude = infinity;
    if (stores_leading_bit(format)) {
        const Bits field = magnitude >> width;
        magnitude = (field << 1 | (field != 0)) << width | (magnitude & ones(width));
    }
    if (is_exponent_only(format))
        return number->negative && number->significand ? all : magnitude;
    return number->negative ? magnitude | sign : magnitude;
}

static Bits convert(const FloatFormat *from, Bits bits, const FloatFormat *to)
{
    if (from == to)
        return bits;
    const Unpacked number = unpack(from, bits);
    return pack(to, &number);
}

double float_to_double(const FloatFormat *format, const uint8_t *bytes)
{
    Bits bits = 0;
    for (size_t i = float_size(format); i-- > 0;)
        bits = bits << 8 | bytes[i];
    const uint64_t converted = (uint64_t)convert(format, bits, f64);
    double value = 0;
    memcpy(&value, &converted, sizeof value);
    return value;
}

void float_from_double(const FloatFormat *format, double value, uint8_t *bytes)
{
    uint64_t given = 0;
    memcpy(&given, &value, sizeof given);
    Bits bits = convert(f64, given, format);
    for (size_t i = 0; i < float_size(format); i++, bits >>= 8)
        bytes[i] = (uint8_t)bits;
}

double float_round(const FloatFormat *format, double value)
{
    if (format == f32)
        return (float)value;
    uint8_t bytes[MAX_FLOAT_BYTES] = {0};
    float_from_double(format, value, bytes);
    return float_to_double(format, bytes);
}

bool element_layout(const Type *element, ElementLayout *layout)
{
    const bool complex = element->scalar == SCALAR_COMPLEX;
    const Type *number = complex || element->scalar == SCALAR_QUANTIZED ? element->inner : element;
    if (!number)
        return false;
    *layout = (ElementLayout){.format = float_format_of(number), .numbers = complex ? 2 : 1};
    if (layout->format)
        layout->bits = layout->format->bits;
    else if (number->scalar == SCALAR_INDEX)
        layout->bits = 64;
    else if (number->scalar == SCALAR_INTEGER || number->scalar == SCALAR_UNSIGNED)
        layout->bits = number->bits;
    layout->is_unsigned = number->scalar == SCALAR_UNSIGNED;
    layout->is_signed =
        number->scalar == SCALAR_INDEX || span_starts_with(number->canonical->spelling, "si");
    layout->number_size = (size_t)(layout->bits + 7) / 8;
    layout->size = layout->number_size * (size_t)layout->numbers;
    return layout->bits > 0;
}
