/* The scalar functions that a description's `computes` may name. core/eval/scalar applies them. */
#pragma once

#include <complex.h>

#include "core/base/suggest.h"

typedef enum Operation {
    DO_ADD,
    DO_SUBTRACT,
    DO_MULTIPLY,
    DO_DIVIDE,
    DO_DIVIDE_UP,
    DO_DIVIDE_DOWN,
    DO_REMAINDER,
    DO_POWER,
    DO_MAXIMUM, /* a NaN wins */
    DO_MINIMUM,
    DO_MAXIMUM_NUMBER, /* a NaN loses */
    DO_MINIMUM_NUMBER,
    DO_ATAN2,
    DO_COPY_SIGN,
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
    DO_CLAMP, /* its kernel makes a maximum and a minimum of it */
    DO_RELU,  /* and of this a maximum */
    DO_SELECT,
    DO_COMPARE,
    DO_IS_FINITE,
    DO_COMPLEX,
    DO_REAL,
    DO_IMAGINARY,
    DO_CONVERT,
    DO_ARBITRARY, /* some smooth function without algebraic laws, chosen by the seed */
} Operation;

enum { MAX_ARITY = 3 };

typedef enum Signedness { SIGN_OF_TYPE, SIGN_SIGNED, SIGN_UNSIGNED } Signedness;

/* The outcomes for which a comparison is true. */
enum { WHEN_EQUAL = 1, WHEN_GREATER = 2, WHEN_LESS = 4, WHEN_UNORDERED = 8 };

/* Where ops with one operation disagree. A broken promise gives poison. */
typedef enum Variant {
    PROMISES_NO_SIGNED_WRAP = 1 << 0,
    PROMISES_NO_UNSIGNED_WRAP = 1 << 1,
    PROMISES_EXACT = 1 << 2, /* a division or shift drops no bit */
    PROMISES_NOT_NEGATIVE = 1 << 3,
    PROMISES_SHORT_SHIFT = 1 << 4, /* by less than the width */
    PROMISES_NO_NAN = 1 << 5,
    PROMISES_NO_INFINITY = 1 << 6,
    SATURATES = 1 << 7,         /* an integer result that does not fit becomes the nearest */
    ROUNDS_TO_NEAREST = 1 << 8, /* from a float to an integer */
    TESTS_FOR_ZERO = 1 << 9,    /* from a number to a boolean */
} Variant;

typedef struct Arithmetic {
    Operation operation;
    int arity;
    Signedness signedness;
    unsigned when;
    double (*real)(double);
    double complex (*whole_complex)(double complex);
    unsigned variant;
    uint64_t seed;
} Arithmetic;

Span name_without_dialect(Span op_name);
/* By an op's name without its dialect, or by a combining kind of the vector dialect. */
bool arithmetic_find(Span name, Arithmetic *arithmetic);
/* For an operation that needs no more said: not a comparison or a library function. */
Arithmetic arithmetic_of(Operation operation);
/* Whether it has two arguments whose order and grouping do not matter. */
bool arithmetic_commutes(const Arithmetic *arithmetic);
/* Offers the first name of each. */
void arithmetic_offer_names(Suggestions *suggestions);
