/* Makes the transposes, and the stand-ins for them, that rules need. */
#pragma once

#include "core/ops/build/spell.h"

/* Where new transposes go, and the op whose dialect and spelling they take: a transpose, or for
 * StableHLO any op. */
typedef struct Site {
    Rewriter *rewriter;
    Op *before;
    const Op *style;
} Site;

/* The op that a transpose by `perm` is written with: `preferred` (may be NULL) if that is a
 * transpose that can express it, or else the dialect's first that can. NULL if it has none. */
const OpDef *transposing_op(OpRegistry *registry, Dialect dialect, const OpDef *preferred,
                            const Perm *perm);
/* T(value, perm), of type `result`, with `attributes` as further entries. */
Draft draft_transpose(const Site *site, Value *value, const Perm *perm, const Type *result,
                      Span attributes);
/* The same in a dialect of which there is no op to go by. */
Draft draft_first_transpose(Rewriter *rewriter, Op *before, Dialect dialect, Value *value,
                            const Perm *perm);
/* The same, put in the module, with the permuted type. */
Value *make_transpose(const Site *site, Value *value, const Perm *perm);
/* A value that equals T(value, perm). It cancels or composes with a transpose that made `value`,
 * and makes none where transposing_is_free. */
Value *make_transposed(const Site *site, Value *value, const Perm *perm);
/* Replaces draft->before by T(the draft, perm), spelled as `style`. Sets the draft's result type.
 */
void replace_with_transposed(Draft *draft, const Op *style, const Perm *perm);
/* The elements of `value`, in their order, as a `result`, by the reshape of the style's dialect. */
Draft draft_reshape(const Site *site, Value *value, const Type *result);
/* A tensor.empty with the shape of T(value, perm). */
Value *make_empty(const Site *site, Value *value, const Perm *perm);
/* A constant of type index. */
Value *make_index(Rewriter *rewriter, Op *before, int64_t number);
/* The extent of a dynamic axis of a tensor: what its tensor.empty was given, or a tensor.dim. */
Value *make_extent(const Site *site, Value *value, int axis);
/* `fill` again, into `destination`. */
Draft draft_fill(Rewriter *rewriter, Op *before, const Op *fill, Value *destination);
/* A StableHLO constant, spelled as `before` is. `literal` is without its type. */
Draft draft_constant(Rewriter *rewriter, Op *before, Span literal, const Type *type,
                     Span attributes);
/* T(constant, perm) as a constant of type `result`. */
Draft draft_folded(Rewriter *rewriter, Op *before, const Op *constant, const Perm *perm,
                   const Type *result);

/* Whether the order of its elements cannot matter: a splat, a filled or empty tensor, one element.
 */
bool transposing_is_free(const Value *value);
/* The transpose that made `value`, if its permutation is constant and its result type is exactly
 * its operand's, permuted. */
Op *exact_transpose_of(const Value *value, Perm *perm);
/* Why a transpose of the dialect cannot be made of such a value, or NULL. */
const char *transposing_obstacle(const Scope *scope, Dialect dialect, const Value *value,
                                 const Perm *perm);
