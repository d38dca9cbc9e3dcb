/* One number of a running program, and the format that says how to read it. */
#pragma once

#include "core/attr/number_format.h"

/* An integer is sign-extended unless its format is unsigned. A boolean is 0 or 1. */
typedef struct Element {
    union {
        double real;
        int64_t integer;
    };
    union {
        double imaginary;
        uint64_t mark;
    };
} Element;

/* An element that is no number has one of these marks, which are NaNs that no arithmetic gives. */
#define MARK_UNDEFINED UINT64_C(0x7FF8A5A5A5A5A5A4)  /* uninitialised, or poison */
#define MARK_UNMODELLED UINT64_C(0x7FF8A5A5A5A5A5A5) /* defined perhaps, but not worked out */

static inline Element element_undefined(void)
{
    return (Element){.mark = MARK_UNDEFINED};
}

static inline bool element_is_unknown(Element element)
{
    return element.mark >> 1 == MARK_UNDEFINED >> 1;
}

static inline bool elements_identical(Element a, Element b)
{
    return a.integer == b.integer && a.mark == b.mark;
}

/* Sums in bf16 and f16 round at each step. Only near the ends of the range does that need packing.
 */
static inline double real_rounded(const FloatFormat *format, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int exponent = (int)(bits >> 52 & 0x7FF) - 1023, dropped = 52 - format->fraction_bits;
    if (format->bits == 16 && (exponent == 1024 || value == 0))
        return value;
    if (format->bits != 16 || exponent <= -format->bias || exponent >= format->bias)
        return float_round(format, value);
    bits += (UINT64_C(1) << (dropped - 1)) - 1 + (bits >> dropped & 1);
    bits = bits >> dropped << dropped;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

typedef enum Domain { DOMAIN_INTEGER, DOMAIN_REAL, DOMAIN_COMPLEX } Domain;

typedef struct Format {
    Domain domain;
    int bits; /* of an integer, at most 64 */
    bool is_unsigned;
    /* Held as an integer that can be moved and compared, and whose arithmetic is not modelled:
     * quantized, wider than 64 bits, or of a type that is not understood. */
    bool is_abstract;
    const FloatFormat *floats;
} Format;

/* Of the type's elements. `type` may be NULL, which is abstract. */
Format format_of(const Type *type);
Format format_of_double(void);
Format format_of_index(void);
Format format_of_truth(void);
uint64_t format_hash(const Format *format);
/* The largest relative error of rounding to the format; 0 for integers. */
double format_roundoff(const Format *format);
/* Whether both are floats of one domain, and `to` has every number of `from`. */
bool format_widens(const Format *from, const Format *to);
uint64_t element_hash(Element element);
/* Wraps an integer to the format's width, or rounds a float to its precision. */
Element element_fit(Element element, const Format *format);
/* By value. A float becomes an integer by truncation, and saturates. */
Element element_convert(Element element, const Format *from, const Format *to);
Element element_from_integer(int64_t value, const Format *format);
Element element_from_bytes(const uint8_t *bytes, const ElementLayout *layout, const Format *format);
bool element_is_zero(Element element, const Format *format);
double element_magnitude(Element element, const Format *format);
void element_describe(Buffer *out, Element element, const Format *format);
