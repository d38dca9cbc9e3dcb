/* The verifier's inside: the checks that its rules share, and each family's entry point.
 * Every check returns whether it holds, and on false has recorded why, so rules chain with &&. */
#pragma once

#include "core/ops/fields.h"

typedef struct Verifier {
    const Op *op;
    const char *fault;
} Verifier;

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

/* "add" of stablehlo.add. */
static inline const char *mnemonic(const Op *op)
{
    const char *dot = strchr(op->def->name, '.');
    return dot ? dot + 1 : op->def->name;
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
/* The region takes `arguments` values and ends by giving `results`. */
bool has_region_arity(Verifier *verifier, size_t region, size_t arguments, size_t results);

bool read_list(Verifier *verifier, Field field, Ints *list);
bool has_length(Verifier *verifier, Field field, const Ints *list, int length);
bool read_sized_list(Verifier *verifier, Field field, int length, Ints *list);
/* An absent or empty list is `length` times `fallback`. */
bool read_optional_list(Verifier *verifier, Field field, int length, int64_t fallback, Ints *list);
bool all_at_least(Verifier *verifier, Field field, const Ints *list, int64_t least);
/* Distinct axes of `type`. */
bool are_axes(Verifier *verifier, const char *what, const Ints *axes, const Type *type);
bool read_axes(Verifier *verifier, Field field, const Type *type, Ints *axes);
bool read_axis(Verifier *verifier, const Type *type, int64_t *axis);
/* Whether the field is an operand whose numbers are only known at run time. */
bool field_is_dynamic(const Op *op, Field field);

/* Kinds that several dialects share. */
bool verify_transpose(Verifier *verifier);
bool verify_elementwise(Verifier *verifier);
bool verify_concat(Verifier *verifier);
bool verify_constant(Verifier *verifier);
bool verify_return(Verifier *verifier);
bool verify_call(Verifier *verifier);

/* Every other kind, by dialect. */
bool verify_stablehlo(Verifier *verifier);
bool verify_tosa(Verifier *verifier);
bool verify_vector(Verifier *verifier);
bool verify_linalg(Verifier *verifier);
bool verify_tensor(Verifier *verifier);

/* StableHLO's ops that sum over axes or windows. */
bool verify_reduce(Verifier *verifier);
bool verify_reduce_window(Verifier *verifier);
bool verify_convolution(Verifier *verifier);
bool verify_dot_general(Verifier *verifier);

/* Each tensor among the outs has a result of its type. */
bool results_match_outs(Verifier *verifier, size_t input_count);
