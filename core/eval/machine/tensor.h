/* A value of a running program: row-major elements. A scalar has rank 0. Tensors are counted by
 * reference, and only a buffer (the contents of a memref) changes after it is made. */
#pragma once

#include "core/eval/machine/element.h"

/* What went into a tensor, which decides how it is compared. */
typedef struct Lineage {
    double tolerance; /* that of the coarsest float arithmetic */
    bool computed;    /* more than data movement */
    bool assumed;     /* it depends on an op whose meaning is unknown */
} Lineage;

typedef struct Tensor {
    Ints shape;
    Format format;
    Lineage lineage;
    bool is_input;
    bool is_buffer;
    bool escaped; /* a buffer that an unknown op may alias or write */
    size_t references;
    size_t *elements_alive; /* a count that this tensor is part of until it is freed */
    size_t count;
    Element data[];
} Tensor;

typedef VEC(Tensor *) Tensors;

/* The product of the extents, which may be too large for an integer. */
double shape_size(const Ints *shape);
bool shape_equal(const Ints *a, const Ints *b);
/* "2x3", or "scalar" */
void shape_describe(Buffer *out, const Ints *shape);
/* Steps `index` through `shape` in row-major order. False once it wraps round to all zeros. */
bool index_advance(Ints *index, const Ints *shape);
Lineage lineage_merge(Lineage a, Lineage b);

/* Zeroed, with one reference. */
NEVER_NULL Tensor *tensor_create(const Ints *shape, Format format, size_t *elements_alive);
Tensor *tensor_retain(Tensor *tensor);
/* `tensor` may be NULL. */
void tensor_release(Tensor *tensor);
/* Releases all but the first `kept`. */
void tensors_release(Tensors *tensors, size_t kept);
void tensors_free(Tensors *tensors);
/* Ends an arithmetic op: fits every element to the format, and records that in the lineage. */
Tensor *tensor_finish_arithmetic(Tensor *tensor);

/* Whether shapes and domains are the same, so that elements can be compared. */
bool tensors_comparable(const Tensor *a, const Tensor *b);
/* The first element that differs by more than the lineages allow, or `a->count`. Without float
 * arithmetic that is any difference; with it, |x - y| > tolerance * (|x| + the mean of |a|). */
size_t tensors_first_difference(const Tensor *a, const Tensor *b);
bool tensors_agree(const Tensor *a, const Tensor *b);
/* Whether arithmetic has left only NaNs and infinities, among which nothing can be told apart. */
bool tensor_is_blind(const Tensor *tensor);
/* "[1, 0, 2]" for the element at `offset`; nothing for rank 0. */
void tensor_describe_index(Buffer *out, const Tensor *tensor, size_t offset);
