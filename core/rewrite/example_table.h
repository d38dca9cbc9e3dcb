/* Examples are written once for all dialects, in a shorthand:
 *   $2x3            a tensor, or a vector, of f32; `$` alone has rank 0
 *   T %t %x 2x3 10  %t is %x, of that shape, transposed by [1, 0]
 *   C %c dense<..>  a constant of shape 2x3
 *   S %s 1, 2, 3    a TOSA shape */
#pragma once

#include "core/ops/op_def.h"

typedef struct Example {
    const char *patterns; /* a glob */
    const char *arguments, *body, *result;
} Example;

/* One op for sinking and hoisting to cross. It turns %t, of shape 3x4x2, into `@`. */
typedef struct Crossed {
    const char *dialect;
    OpKind kind;
    const char *arguments, *body, *shape;
} Crossed;

/* The argument that most examples start from, and its transpose. */
#define X "%x: $2x3x4"
#define T_OF_X(name) "T " name " %x 2x3x4 120\n"

extern const Example pattern_examples[];
extern const Crossed crossed_ops[];
extern const size_t pattern_example_count, crossed_op_count;
