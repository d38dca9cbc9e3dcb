/* One number of a running program, and the format that says how to read it. */
#pragma once

#include "core/attr/number_format.h"

/* An integer is sign-extended unless its format is unsigned. A boolean is 0 or 1. */
typedef struct Element {
    union {
        double real;
        int64_t integer;
    };
    double imaginary;
} Element;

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
/* The relative error that arithmetic in this format is allowed. */
double format_tolerance(const Format *format);
/* Wraps an integer to the format's width, or rounds a float to its precision. */
Element element_fit(Element element, const Format *format);
/* By value. A float becomes an integer by truncation, and saturates. */
Element element_convert(Element element, const Format *from, const Format *to);
Element element_from_integer(int64_t value, const Format *format);
Element element_from_bytes(const uint8_t *bytes, const ElementLayout *layout, const Format *format);
bool element_is_zero(Element element, const Format *format);
double element_magnitude(Element element, const Format *format);
void element_describe(Buffer *out, Element element, const Format *format);
