/* The checks that the families' verifiers share.
 * Every check returns whether it holds, and on false has recorded why, so rules chain with &&. */
#pragma once

#include "core/ops/family.h"
#include "core/ops/layouts/mixed_list.h"
#include "core/text/strides.h"

struct Verifier {
    const Op *op;
    const char *fault;
};

typedef struct ShownText {
    char text[128];
} ShownText;

/* For messages, shortened if need be: the type as written, and "[1, 2]". */
ShownText shown_type(const Type *type);
ShownText shown_ints(const Ints *ints);

/* Records the fault and returns false. */
PRINTF_LIKE(2, 3) bool refuse(Verifier *verifier, const char *format, ...);

static inline const Type *result_type(const Verifier *verifier)
{
    return verifier->op->results[0].type;
}

static inline const Type *operand_type(const Verifier *verifier, size_t index)
{
    return op_operand_type(verifier->op, index);
}

/* The op may be at fault already, which op_has would hold against it. */
static inline bool has_trait(const Verifier *verifier, unsigned traits)
{
    return verifier->op->def->traits & traits;
}

static inline bool checks(const Verifier *verifier, unsigned wanted)
{
    return verifier->op->def->checks & wanted;
}

static inline bool extents_agree(int64_t a, int64_t b)
{
    return a == b || a == DYNAMIC_EXTENT || b == DYNAMIC_EXTENT;
}

static inline bool axis_is_scalable(const Type *type, int64_t axis)
{
    return type->scalable >> axis & 1;
}

/* These stop at the ends of the range where they would overflow. */
int64_t saturating_add(int64_t a, int64_t b);
int64_t saturating_multiply(int64_t a, int64_t b);
void type_extents(const Type *type, Ints *extents);
bool type_is_boolean(const Type *type);

/* `what` names the thing in the message: "the result", "the padding value". */
bool has_results(Verifier *verifier, size_t count);
bool has_kind(Verifier *verifier, const Type *type, TypeKind kind);
bool is_ranked(Verifier *verifier, const Type *type);
/* An unranked type has every rank and every shape. */
bool has_rank(Verifier *verifier, const char *what, const Type *type, int rank);
bool has_shape(Verifier *verifier, const char *what, const Type *type, const Ints *extents);
/* has_shape for the dialects in which `?` and `[4]` equal only themselves. */
bool has_exact_shape(Verifier *verifier, const char *what, const Type *type, const Ints *extents,
                     uint64_t scalable);
bool same_types(Verifier *verifier, const Type *a, const Type *b);
/* Equal where both are known. */
bool same_shapes(Verifier *verifier, const Type *a, const Type *b);
/* Quantization parameters may differ. */
bool same_elements(Verifier *verifier, const Type *a, const Type *b);
bool same_element_counts(Verifier *verifier, const Type *a, const Type *b);
/* Where both are known. It holds of anything but a strided memref. */
bool has_strides(Verifier *verifier, const Type *type, const Strides *wanted);
/* The region takes `arguments` values and ends by giving `results`. */
bool has_region_arity(Verifier *verifier, size_t region, size_t arguments, size_t results);

bool read_list(Verifier *verifier, Field field, Ints *list);
bool read_mixed_list(Verifier *verifier, Field field, MixedList *list);
bool has_length(Verifier *verifier, Field field, const Ints *list, int length);
bool read_sized_list(Verifier *verifier, Field field, int length, Ints *list);
/* An absent or empty list is `length` times `fallback`. */
bool read_optional_list(Verifier *verifier, Field field, int length, int64_t fallback, Ints *list);
bool all_at_least(Verifier *verifier, Field field, const Ints *list, int64_t least);
/* Distinct axes of `type`. */
bool are_axes(Verifier *verifier, const char *what, const Ints *axes, const Type *type);
bool read_axes(Verifier *verifier, Field field, const Type *type, Ints *axes);
bool read_axis(Verifier *verifier, const Type *type, int64_t *axis);
/* A lone axis 0 is taken of rank 0 too, and is then no axis. */
bool is_along_a_scalar(const Op *op, Ints *axes);
/* read_axis or read_axes, as the op's description has it. */
bool read_axis_or_axes(Verifier *verifier, const Type *type, Ints *axes);
/* Reads the list that sets the rank where the first operand has none, and that operand's shape. */
bool read_first_list(Verifier *verifier, Field field, Ints *list, Shape *shape);
/* For a list with `per_axis` entries for each axis, which may be an operand that is not constant:
 * `shape` is the first operand's, and is known only if the list is too. */
bool read_shaping(Verifier *verifier, Field field, int per_axis, Ints *list, Shape *shape);

/* The first operand's shape; for an unranked one, `rank` unknown extents. */
void operand_shape(const Verifier *verifier, int rank, Shape *shape);
/* Adds the extents of `type` but for the axes in `dropped`. */
void add_other_extents(Shape *shape, const Type *type, const Ints *dropped);
/* Joins `operand` to a shape of at least its rank: they align at their last axes, and an extent of
 * 1 stretches. */
bool broadcast_into(Verifier *verifier, Ints *shape, const Type *operand);
/* The family's `infer` succeeds, and each result has that shape. */
bool has_inferred_shape(Verifier *verifier);
/* The first operand and the result have the same elements. */
bool keeps_elements(Verifier *verifier);
/* The verifier of an op that only moves elements: those two. */
bool verify_movement(Verifier *verifier);
/* Holds anyway of an op without HAS_STATIC_RESULT. */
bool has_static_result(Verifier *verifier);
/* Each tensor among the destinations has a result of its type. */
bool results_match_outs(Verifier *verifier, size_t input_count);
/* The inputs come first, then an initial value for each; each has a result. */
bool has_initial_values(Verifier *verifier);
