/* The scalar functions behind elementwise ops and reductions, found by the names of those ops. */
#pragma once

#include <complex.h>

#include "core/eval/machine/element.h"

typedef enum Operation {
    DO_ADD,
    DO_SUBTRACT,
    DO_MULTIPLY,
    DO_DIVIDE,
    DO_REMAINDER,
    DO_POWER,
    DO_MAXIMUM, /* a NaN wins */
    DO_MINIMUM,
    DO_MAXIMUM_NUMBER, /* a NaN loses */
    DO_MINIMUM_NUMBER,
    DO_ATAN2,
    DO_AND,
    DO_OR,
    DO_XOR,
    DO_NOT,
    DO_SHIFT_LEFT,
    DO_SHIFT_RIGHT,
    DO_NEGATE,
    DO_ABS,
    DO_SIGN,
    DO_SQUARE,
    DO_RECIPROCAL,
    DO_RSQRT,
    DO_LOGISTIC,
    DO_LIBRARY, /* one of the C library's functions */
    DO_FMA,
    DO_CLAMP, /* low, x, high */
    DO_SELECT,
    DO_COMPARE,
    DO_IS_FINITE,
    DO_COMPLEX,
    DO_REAL,
    DO_IMAGINARY,
    DO_CONVERT,
} Operation;

enum { MAX_ARITY = 3 };

typedef enum Signedness { SIGN_OF_TYPE, SIGN_SIGNED, SIGN_UNSIGNED } Signedness;

/* The outcomes for which a comparison is true. */
enum { WHEN_EQUAL = 1, WHEN_GREATER = 2, WHEN_LESS = 4, WHEN_UNORDERED = 8 };

typedef struct Arithmetic {
    Operation operation;
    int arity;
    Signedness signedness;
    unsigned when;
    double (*real)(double);
    double complex (*whole_complex)(double complex);
} Arithmetic;

Span name_without_dialect(Span op_name);
/* By an op's name without its dialect, or by a combining kind of the vector dialect. */
bool arithmetic_find(Span name, Arithmetic *arithmetic);
/* Whether the function is defined here on elements of that format. */
bool arithmetic_covers(const Arithmetic *arithmetic, const Format *format);
/* `format` is that of the last argument. The result is not yet fitted to a format. */
Element arithmetic_apply(const Arithmetic *arithmetic, const Format *format,
                         const Element arguments[MAX_ARITY]);
/* `format` as the function reads it. */
Format arithmetic_format(const Arithmetic *arithmetic, Format format);
