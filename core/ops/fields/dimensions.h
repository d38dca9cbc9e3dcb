/* The attributes that give axes their roles. Each reader returns false on malformed text. */
#pragma once

#include "core/attr/affine_map.h"
#include "core/ops/fields/fields.h"

typedef enum ConvSide { CONV_INPUT, CONV_KERNEL, CONV_OUTPUT, CONV_SIDES } ConvSide;
/* A role from 0 up is a spatial number. */
enum { ROLE_BATCH = -1, ROLE_FEATURE = -2, ROLE_KERNEL_INPUT = -3, ROLE_KERNEL_OUTPUT = -4 };

/* The role of each axis, as in [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]. */
typedef struct ConvDims {
    Ints roles[CONV_SIDES];
} ConvDims;

bool conv_dims_read(const Op *conv, ConvDims *dims);
/* From the short form, for operands of this rank. */
bool conv_layouts_read(Span text, int rank, ConvDims *dims);
/* "[b, 0, 1, f]". False unless it gives each of the axes one role. */
bool layout_read(Span text, int rank, Ints *roles);
/* That of a pooling, for its operand. */
bool pooling_roles_read(const Op *pooling, Ints *roles);
/* A list of a sliding window, which should have `count` entries: each is `absent` if the op gives
 * none, and one number may stand for all. FIELD_PADDING comes in pairs, however the op has it. */
bool sliding_list_read(const Op *op, Field field, int count, int64_t absent, Ints *list);
/* "[b, 0, 1, f]" */
void conv_roles_print(Buffer *out, const Ints *roles);

/* The long form of the dimension numbers gives one key to each of these. */
typedef struct ConvKey {
    const char *name;
    ConvSide side;
    int role; /* 0 for the list of spatial axes */
} ConvKey;

enum { CONV_KEY_COUNT = 9 };
extern const ConvKey conv_keys[CONV_KEY_COUNT];

/* Index 0 is the left operand. The result has the batch axes, then each side's free axes. */
typedef struct DotDims {
    Ints batching[2], contracting[2];
} DotDims;

bool dot_dims_read(const Op *dot, DotDims *dims);
/* The axes of one operand that are neither batch nor contracting, in order. */
void dot_free_axes(const DotDims *dims, int side, int rank, Ints *axes);

/* One letter for each axis. Reading fails, with `why`, unless the string fits the types; an
 * ellipsis does not. */
typedef struct Einsum {
    int input_count;
    char inputs[2][MAX_RANK + 1];
    char output[MAX_RANK + 1];
} Einsum;

bool einsum_read(const Op *einsum, Einsum *letters, const char **why);

/* The axes that an op of the reduce family combines: all of them where it names none. */
bool reduced_axes(const Op *reduce, Ints *axes);

/* Map `index` of a vector.contract or linalg.generic. */
bool indexing_map_read(const Op *op, size_t index, AffineMap *map);
/* A transfer's permutation_map; the minor identity when it has none. */
bool transfer_map_read(const Op *transfer, AffineMap *map);
/* 1 for each reduction loop, 0 for each other. */
bool iterator_types_read(const Op *op, Ints *is_reduction);
