/* A value of a running program: row-major elements. A scalar has rank 0. Tensors are counted by
 * reference, and only a buffer (the contents of a memref) changes after it is made. */
#pragma once

#include "core/eval/terms/term.h"

/* What went into a tensor, which decides how it is compared. */
typedef struct Lineage {
    uint64_t formula;   /* a hash of the arithmetic, blind to where the elements are */
    double roundoff;    /* that of the coarsest float arithmetic */
    bool varies;        /* it depends on an input */
    bool overflows;     /* in a run that rounds, some step gave an element that is not finite */
    unsigned exponents; /* a bit for each width of exponent that was computed in */
    uint64_t roundings; /* a bit, by its hash, for each float constant; all, after a conversion that
                           rounds */
    const Op *assumed;  /* an unknown op that it depends on */
    const Op *made_up;  /* an op that it depends on, and that ran as an arbitrary function */
} Lineage;

/* What the tensors of one probe share. */
typedef struct TensorPool {
    bool rounds; /* floats to their own formats after each op; else they stay doubles */
    bool blurs;  /* doubles too, to fewer bits, so that their rounding errors show as well */
    size_t elements_alive;
    int64_t clash[2]; /* the last two extents that should have been equal and were not */
} TensorPool;

Element pool_round(const TensorPool *pool, Element element, const Format *format);

typedef struct Tensor Tensor;

/* A buffer that is a view of another: `places` are its elements' offsets in `root`, and `loaded` is
 * what they held when they were last copied from there. */
typedef struct Alias {
    Tensor *root;
    size_t *places;
    Element *loaded;
} Alias;

struct Tensor {
    Ints shape;
    Format format;
    Lineage lineage;
    bool is_buffer;
    bool escaped; /* a buffer that an unknown op may alias or write */
    Alias alias;
    size_t references;
    TensorPool *pool;
    size_t count;
    /* One of the two: the elements, or in a run without data what they are computed from. */
    Element *data;
    const View *view;
};

typedef VEC(Tensor *) Tensors;

/* The product of the extents, which may be too large for an integer. */
double shape_size(const Ints *shape);
bool shape_equal(const Ints *a, const Ints *b);
/* "2x3", or "scalar" */
void shape_describe(Buffer *out, const Ints *shape);
/* "[1, 0, 2]" for the element at `offset`; nothing for rank 0. */
void shape_describe_index(Buffer *out, const Ints *shape, int64_t offset);
/* Steps `index` through `shape` in row-major order. False once it wraps round to all zeros. */
bool index_advance(Ints *index, const Ints *shape);
/* It keeps the formula of `a`. */
Lineage lineage_merge(Lineage a, Lineage b);

/* With one reference. Without a view, it has zeroed elements. */
NEVER_NULL Tensor *tensor_create(const Ints *shape, Format format, const View *view,
                                 TensorPool *pool);
/* Drops its elements, if it has any. */
void tensor_set_view(Tensor *tensor, const View *view);
const View *tensor_view(const Tensor *tensor, Terms *terms);
Tensor *tensor_retain(Tensor *tensor);
/* `tensor` may be NULL. */
void tensor_release(Tensor *tensor);
/* Releases all but the first `kept`. */
void tensors_release(Tensors *tensors, size_t kept);
void tensors_free(Tensors *tensors);
/* Ends an arithmetic op: fits every element to the format, and records that in the lineage. */
Tensor *tensor_finish_arithmetic(Tensor *tensor);
/* Records in the lineage that the elements had to fit the range of the format. */
void tensor_note_range(Tensor *tensor);
/* Records that the elements are constants, which a compiler may have folded and so rounded. */
void tensor_note_constant(Tensor *tensor, uint64_t formula);
size_t tensor_count_unknown(const Tensor *tensor);

/* Whether shapes and domains are the same, so that elements can be compared. */
bool tensors_comparable(const Tensor *a, const Tensor *b);
/* The mean of the finite elements, but not if that is due to a few vast ones, as in a mask. */
double tensor_typical_magnitude(const Tensor *tensor);
/* Infinite where they differ and no number says by how much. Neither may be unknown. */
double elements_distance(Element a, Element b, const Format *format);
/* The first element that is known in `a` and is another in `b`, or `a->count`. After float
 * arithmetic they may differ by ORDER_TOLERANCE of the element and the typical magnitude. */
size_t tensors_first_difference(const Tensor *a, const Tensor *b);
bool tensors_agree(const Tensor *a, const Tensor *b);
/* For comparable tensors with data. Nothing else here tells -0 from 0 after arithmetic. */
bool zero_signs_agree(const Tensor *a, const Tensor *b);

/* What doubles may lose when sums are taken in another order. */
#define ORDER_TOLERANCE 1e-10
