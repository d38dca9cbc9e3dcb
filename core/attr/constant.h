/* The data of constant ops. It stays text until something here is asked for it. */
#pragma once

#include "core/ir/ir.h"

typedef enum LiteralForm {
    LITERAL_UNREADABLE, /* elided, opaque, a resource without a blob, or malformed */
    LITERAL_SPLAT,      /* one value for every element; scalars and `dense<>` too */
    LITERAL_LIST,
    LITERAL_HEX,
    LITERAL_RESOURCE,
    LITERAL_SPARSE,
} LiteralForm;

typedef struct Literal {
    LiteralForm form;
    const char *why_unreadable; /* completes "its data ...", such as "is elided" */
    Span text;                  /* the attribute without its type: "dense<[1, 2]>" */
    Span payload;               /* within the angle brackets, or a resource's blob */
    const Type *type;           /* the attribute's own; a quantized result's has the storage type */
} Literal;

/* Row-major elements as little-endian bytes. Each takes whole bytes, so i1 and i4 take one. */
typedef struct Elements {
    uint8_t *bytes; /* the owner frees it */
    size_t element_size;
    size_t count; /* 1 for a splat */
} Elements;

/* Looks at the spelling only, so it is cheap for any size. `text` is `literal : type`. */
Literal literal_read(const Scope *scope, Span text);
/* The same where a literal without a type has the type `untyped`. */
Literal literal_read_as(const Scope *scope, Span text, const Type *untyped);
/* Why the literal does not fit its type (nesting, number of elements or bytes), or NULL. It does
 * not allocate for the data. */
const char *literal_fault(const Literal *literal);
/* Bit for bit what MLIR's parser makes of it. False if it is unreadable or malformed, has elements
 * of unknown layout, or takes more than MAX_FOLD_BYTES. */
bool literal_decode(const Literal *literal, Elements *elements);
/* "dense<...>" without the type: a list for up to 100 elements, and hex above. */
void literal_print(Buffer *out, const Type *type, const Elements *elements);
/* The same for T(literal, perm). Listed elements keep their spelling where the result is a list.
 * False when the literal is unreadable or malformed. */
bool literal_print_transposed(Buffer *out, const Literal *literal, const Perm *perm);
/* "dense<...>" for an iota of this type along `axis`. False for an element type without one. */
bool literal_print_iota(Buffer *out, const Type *type, int axis);

#define MAX_FOLD_BYTES ((size_t)1 << 30)
