/* An operation with its formats: all that decides what one element of a result is. */
#pragma once

#include "core/eval/scalar/arithmetic.h"

typedef struct Function {
    Arithmetic arithmetic;
    Format in, out; /* `in` is that of the last argument, as the operation reads it */
} Function;

Function function_of(const Arithmetic *arithmetic, const Format *last_argument, const Format *out);
/* An unknown argument gives an unknown result, and a broken promise poison. A float result is not
 * rounded, unless to round it is what the function is for. */
Element function_apply(const Function *function, const Element arguments[MAX_ARITY]);
uint64_t function_hash(const Function *function);
