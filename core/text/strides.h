/* Where the elements of a memref lie in its buffer. */
#pragma once

#include "core/ir/ir.h"

/* What `?` stands for; a stride may well be -1. */
#define UNKNOWN_STRIDE INT64_MIN

typedef struct Strides {
    Ints steps; /* by axis, in elements */
    int64_t offset;
    bool is_implied; /* the type gives no layout, and so is row-major */
    Span space;      /* the memory space, as written */
} Strides;

/* False unless it is a ranked memref without a layout or with a `strided` one. */
bool strides_read(const Scope *scope, const Type *type, Strides *strides);
/* What follows the element type and its comma. */
void strides_print(Buffer *out, const Strides *strides);
/* These give UNKNOWN_STRIDE for an unknown operand, and on overflow. */
int64_t stride_times(int64_t a, int64_t b);
int64_t stride_plus(int64_t a, int64_t b);
