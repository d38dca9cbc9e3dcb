/* Reads an op's attributes out of its text, in whichever spelling it uses. Aliases are resolved.
 * Each function returns false when the attribute is absent or malformed. */
#pragma once

#include "core/ops/op_table.h"

typedef enum Field {
    FIELD_PERMUTATION,
    FIELD_DIMENSIONS, /* of broadcast, reverse, reduce and multi_reduction */
    FIELD_AXIS,       /* of iota, concat, batch-norm, and TOSA's reduce and reverse */
    FIELD_START,      /* slice */
    FIELD_LIMIT,
    FIELD_STRIDES,
    FIELD_SIZES, /* dynamic_slice, tosa.slice, constant_mask */
    FIELD_LOW,   /* stablehlo.pad */
    FIELD_HIGH,
    FIELD_INTERIOR,
    FIELD_PADDING, /* low and high in turn: reduce_window, convolution, tosa.pad */
    FIELD_WINDOW,
    FIELD_WINDOW_STRIDES,
    FIELD_BASE_DILATIONS,   /* a convolution's lhs_dilate too */
    FIELD_WINDOW_DILATIONS, /* a convolution's rhs_dilate too */
    FIELD_WINDOW_REVERSAL,
    FIELD_FEATURE_GROUPS,
    FIELD_BATCH_GROUPS,
    FIELD_MULTIPLES, /* tosa.tile */
    FIELD_NEW_SHAPE, /* tosa.reshape */
    FIELD_IN_BOUNDS,
    FIELD_VALUE, /* a constant's literal, with its type */
    FIELD_CONV_DIMENSIONS,
    FIELD_DOT_DIMENSIONS,
    FIELD_PRECISION,
    FIELD_EINSUM,
    FIELD_INDEXING_MAPS,
    FIELD_ITERATOR_TYPES,
    FIELD_PERMUTATION_MAP,
    FIELD_KIND, /* vector's combining kind: `#vector.kind<add>` or `<add>` */
    FIELD_COUNT,
} Field;

/* The text of a field. */
bool op_field(const Op *op, Field field, Span *value);
/* The same before resolving an alias: the text that a rewrite replaces. */
bool op_field_site(const Op *op, Field field, Span *site);
/* A field's numbers, flattened; booleans are 0 and 1. It also reads stablehlo.slice's ranges, and
 * the constant operands that later TOSA releases have in place of attributes. */
bool op_ints(const Op *op, Field field, Ints *ints);
bool op_int(const Op *op, Field field, int64_t *value);
/* The operand that holds the field in this spelling, or -1. */
int op_field_operand(const Op *op, Field field);
/* An entry of the op's properties or attribute dictionary, for opaque ops too. `keys`: "a|b". */
bool op_attribute(const Op *op, const char *keys, Span *value);
/* The value after `keyword =` outside all brackets. */
bool op_keyword(const Op *op, const char *keywords, Span *value);
/* `3 : i64`, `[1, 2]`, `array<i64: 1, 2>` or `dense<...> : tensor<...>`, a splat written out. */
bool ints_read(const Scope *scope, Span text, Ints *ints);

/* The op's text from after its name to its end. */
Span op_text_after_name(const Op *op);
/* The dictionary that a token is, holds as properties or is an alias of; else an empty span. */
Span token_as_dictionary(const Scope *scope, Span token);
/* Whether it is a stablehlo.slice written with `[start:limit:stride, ...]`. */
bool op_has_slice_ranges(const Op *op);

/* False when the permutation is an operand that is not constant. */
bool transpose_permutation(const Op *transpose, Perm *perm);
/* The op name after `applies` in a stablehlo.reduce that has no region. */
bool reduce_applied_op(const Op *reduce, Span *name);
/* The function that a call names, or NULL. */
Scope *call_target(const Op *call);
/* How many of a linalg op's operands are inputs; the rest are its outs. */
size_t linalg_input_count(const Op *op);
