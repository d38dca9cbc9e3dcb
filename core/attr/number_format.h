/* How numbers are stored: the bits of each floating-point format, and the bytes that one element
 * of a constant takes. All bytes are little-endian. */
#pragma once

#include "core/ir/type.h"

typedef enum FloatSpecials {
    SPECIALS_IEEE,         /* the top exponent holds infinities and NaNs */
    SPECIALS_NAN_ALL_ONES, /* no infinity; a NaN has every bit but the sign set */
    SPECIALS_NAN_SIGN,     /* no infinity and no negative zero, whose bits are the NaN */
    SPECIALS_NONE,
} FloatSpecials;

typedef struct FloatFormat {
    const char *name;
    int bits;
    int exponent_bits;
    int fraction_bits; /* the precision, less one */
    int bias;
    FloatSpecials specials;
} FloatFormat;

enum { MAX_FLOAT_BYTES = 16 };

/* By MLIR's name for the type, such as "bf16". NULL for any other name. */
const FloatFormat *float_format_find(Span name);
/* Of a scalar type; NULL unless it is a float. */
const FloatFormat *float_format_of(const Type *scalar);

static inline size_t float_size(const FloatFormat *format)
{
    return (size_t)(format->bits + 7) / 8;
}

/* Exact, except that f80 and f128 are rounded to nearest. */
double float_to_double(const FloatFormat *format, const uint8_t *bytes);
/* Rounds to nearest, ties to even. Too large a value becomes infinity, or NaN in a format without
 * infinities, or the largest number in one with neither. Writes float_size bytes. */
void float_from_double(const FloatFormat *format, double value, uint8_t *bytes);
/* The value that `value` becomes in the format. */
double float_round(const FloatFormat *format, double value);

/* One element of a constant: a number, or the two of a complex number. Each number takes whole
 * bytes, and the bits above its width are zero. */
typedef struct ElementLayout {
    const FloatFormat *format;   /* NULL for an integer */
    int bits;                    /* of one number */
    bool is_signed, is_unsigned; /* a signless integer is neither */
    size_t number_size;
    int numbers;
    size_t size;
} ElementLayout;

/* For a scalar type; a quantized one has that of its storage. False if the layout is unknown. */
bool element_layout(const Type *element, ElementLayout *layout);
