/* Reads an op's attributes out of its text, in whichever spelling it uses. Aliases are resolved.
 * Each function returns false when the attribute is absent or malformed. */
#pragma once

#include "core/attr/constant.h"
#include "core/attr/int_list.h"
#include "core/ops/op_def.h"

typedef enum FieldContent {
    HOLDS_TEXT,
    HOLDS_NUMBER,
    HOLDS_NUMBERS,
    HOLDS_AXIS,
    HOLDS_AXES
} FieldContent;

typedef struct FieldInfo {
    const char *name; /* NULL for the second of a pair */
    FieldContent content;
    const char *title;
} FieldInfo;

extern const FieldInfo field_infos[FIELD_COUNT];

/* Whether the op's description places the field, which this op may still leave out. */
static inline bool op_describes(const Op *op, Field field)
{
    return op->def && op_def_source(op->def, field);
}

/* The text of a field, which may be the one that its description fixes. */
bool op_field(const Op *op, Field field, Span *value);
/* The same within the op, and before resolving an alias: the text that a rewrite replaces. */
bool op_field_site(const Op *op, Field field, Span *site);
/* Whether it is a list that dimension numbers have left out, as they do an empty one. */
bool op_omits_empty_list(const Op *op, Field field);
/* A field's numbers, flattened; booleans are 0 and 1, and an axis that counts from the end is
 * counted from the start. It also reads stablehlo.slice's ranges, and constant operands. */
bool op_ints(const Op *op, Field field, Ints *ints);
bool op_int(const Op *op, Field field, int64_t *value);
/* Makes of `ints` what op_ints would, were they the field's. */
void op_count_from_start(const Op *op, Field field, Ints *ints);
/* Whether a field such as keep_dimensions is there and not zero. */
bool op_flag(const Op *op, Field field);
/* FIELD_DIMENSIONS or FIELD_AXIS, whichever the op has. */
bool op_axes(const Op *op, Ints *axes);
/* The operand that holds the field in this spelling, or -1. One of type `none` holds nothing. */
int op_field_operand(const Op *op, Field field);
/* Whether the field is an operand whose numbers are only known at run time. */
bool op_field_is_dynamic(const Op *op, Field field);
/* Whether the description gives the operand to a field of numbers: a shape, a list of axes. */
bool op_operand_holds_numbers(const Op *op, size_t index);
/* How many operands come before the fields, parameters and destinations. */
size_t op_data_count(const Op *op);
/* An entry of the op's properties or attribute dictionary, for opaque ops too. `keys`: "a|b". */
bool op_attribute(const Op *op, const char *keys, Span *value);
/* The value after `keyword =` outside all brackets. */
bool op_keyword(const Op *op, const char *keywords, Span *value);

/* The op's text from after its name to its end. */
Span op_text_after_name(const Op *op);
/* The dictionary that a token is, holds as properties or is an alias of; else an empty span. */
Span token_as_dictionary(const Scope *scope, Span token);
/* Whether it is a stablehlo.slice written with `[start:limit:stride, ...]`. */
bool op_has_slice_ranges(const Op *op);

/* The value of an op that IS_LITERAL. */
Literal constant_literal(const Op *constant);
/* However the op spells it. False when that is an operand that is not constant. */
bool transpose_permutation(const Op *transpose, Perm *perm);
/* The two axes that change places, if no others move; the identity swaps axis 0 with itself. */
bool permutation_as_swap(const Perm *perm, int64_t axes[2]);
/* Whether an op of this description, which is a transpose's, can be written for `perm`. */
bool transpose_expresses(const OpDef *def, const Perm *perm);
/* The op that a reduction without a region names: after `applies`, or first in braces. */
bool reduce_applied_op(const Op *reduce, Span *name);
/* The function that a call names, or NULL. */
Scope *call_target(const Op *call);
/* How many of a linalg op's operands are inputs; the rest are its outs. */
size_t linalg_input_count(const Op *op);
