/* Short names for ops and values in drawings. They hold the file's bytes, as a canvas takes them.
 */
#pragma once

#include "core/ir/ir.h"

/* Its name without its dialect, unless it is opaque: "convolution". */
Span op_short_name(const Op *op);
/* "transpose 3,2,1,0": what follows the name in its label. */
void label_print_kind(Buffer *out, const Op *op);
/* "%0 transpose 3,2,1,0", "%4 call @relu", "%7 while {…}", "return". */
void label_print_op(Buffer *out, const Op *op);
/* Shortens a label to `width` cells. Its last word, which may be a permutation, goes last. */
void label_fit(Buffer *label, int width);
/* "224x224x‹3›x5" with axis 2 `marked`, "f32" for a scalar type, nothing for an unknown type. */
void label_print_shape(Buffer *out, const Value *value, uint64_t marked);
/* The set of axes that `marks`, which may be NULL, has for the value. */
uint64_t marked_axes_of(const Map *marks, const Value *value);
/* The function that the op defines, or NULL. */
Scope *op_defined_scope(const Op *op);
