/* The module's type table: from spellings to types, and types derived from others. */
#pragma once

#include "core/ir/ir.h"

/* Never NULL: what is not understood is a scalar of SCALAR_OTHER. */
const Type *type_read(const Scope *scope, Span spelling);
/* `like` with other extents; `scalable` as in Type. The encoding stays. */
const Type *type_with_shape(const Scope *scope, const Type *like, const Ints *extents,
                            uint64_t scalable);
const Type *type_with_element(const Scope *scope, const Type *like, const Type *element);
/* The type of T(x, perm), with a quantized axis, bounds and strides moved. NULL if the type is
 * unranked or ties something else to its axes (a sparse encoding, block quantization, an affine
 * layout). */
const Type *type_permuted(const Scope *scope, const Type *type, const Perm *perm);
