/* Short names for ops and values in drawings. They hold the file's bytes, as a canvas takes them.
 */
#pragma once

#include "core/ir/ir.h"

/* Its name without a well-known dialect: "convolution". */
Span op_short_name(const Op *op);
/* "%0 transpose 3,2,1,0", "%4 call @relu", "%7 while {…}", "return". */
void label_print_op(Buffer *out, const Op *op);
/* "224x224x3x5", or "f32" for a scalar type; nothing when the type is unknown. */
void label_print_shape(Buffer *out, const Value *value);
/* The function that the op defines, or NULL. */
Scope *op_defined_scope(const Op *op);
