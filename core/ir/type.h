/* Types, as the module's type table hands them out (core/text/type_reader.h). They are immutable
 * and live as long as the module. */
#pragma once

#include "core/base/permutation.h"

enum { DYNAMIC_EXTENT = -1 };

/* TYPE_SCALAR is every type without a shape; it has rank 0 and is its own element. */
typedef enum TypeKind { TYPE_SCALAR, TYPE_TENSOR, TYPE_VECTOR, TYPE_MEMREF } TypeKind;

typedef enum ScalarKind {
    SCALAR_OTHER,
    SCALAR_INTEGER, /* iN and siN; i1 is the boolean */
    SCALAR_UNSIGNED,
    SCALAR_INDEX,
    SCALAR_FLOAT, /* the canonical spelling names the format */
    SCALAR_COMPLEX,
    SCALAR_QUANTIZED,
} ScalarKind;

typedef struct Type Type;
struct Type {
    Span spelling;
    /* The same type without aliases or spaces. Within a module, equal types share it. */
    const Type *canonical;
    TypeKind kind;
    bool ranked;
    bool is_torch; /* a tensor that is spelled !torch.vtensor<[2,?],f32> */
    int rank;
    const int64_t *extents;
    uint64_t scalable; /* bit i: axis i is `[n]` */
    const Type *element;
    Span encoding; /* what follows the element type and a comma */

    /* Of a scalar type. */
    ScalarKind scalar;
    int bits;           /* of the whole element; 0 when unknown */
    const Type *inner;  /* a complex number's part, or a quantized type's storage */
    int quantized_axis; /* -1 unless it has a scale for each index of one axis */
    bool quantized_in_blocks;
};

/* Either may be NULL, which equals nothing. */
bool type_equal(const Type *a, const Type *b);
bool type_is_static(const Type *type);
/* An extent of 1 that is not scalable. */
bool type_axis_is_unit(const Type *type, int axis);
/* -1 when the shape is not static or the product overflows. */
int64_t type_element_count(const Type *type);
/* Unknown extents count as 1, and an element of unknown width as one byte. */
double type_bytes(const Type *type);
/* "2x3x?", "*", or "scalar" for rank 0. */
void type_print_shape(Buffer *out, const Type *type);
