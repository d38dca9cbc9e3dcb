/* What rules match with. Matching is read-only, and every "no" comes with its reason. */
#pragma once

#include "core/ir/names.h"
#include "core/ops/annotations.h"
#include "core/ops/fields/dimensions.h"
#include "core/rewrite/options.h"

struct Match {
    const Pattern *pattern;
    const RewriteOptions *options;
    Op *root;
    Buffer *reason; /* NULL when nobody asks */
    /* What the match found, for the rewrite. */
    Op *other;
    size_t index;
    Perm perm;
};

/* The arguments are evaluated only if someone asks for the reason. */
#define REFUSE(match, verdict, ...)                                                                \
    ((match)->reason ? buffer_printf((match)->reason, __VA_ARGS__) : (void)0, (verdict))
#define DECLINE(match, ...) REFUSE(match, VERDICT_DECLINED, __VA_ARGS__)
#define UNRELATED(match, ...) REFUSE(match, VERDICT_UNRELATED, __VA_ARGS__)
/* Returns from the calling function unless `verdict` is a match. */
#define REQUIRE(verdict)                                                                           \
    do {                                                                                           \
        const Verdict required = (verdict);                                                        \
        if (required != VERDICT_MATCHED)                                                           \
            return required;                                                                       \
    } while (0)

/* "a convolution" */
const char *op_kind_title(OpKind kind);
/* Whether the op is of the kind, in the pattern's dialect or a common one. `op` may be NULL. */
static inline bool match_is(const Match *match, const Op *op, OpKind kind)
{
    return op_is_known(op) && op_def_fits(op->def, match->pattern->dialect, kind);
}

static inline bool match_is_transpose(const Match *match, const Op *op)
{
    return match_is(match, op, OP_TRANSPOSE);
}

/* Whether it is of the family that the pattern goes through. */
static inline bool match_is_through(const Match *match, const Op *op)
{
    return match_is(match, op, match->pattern->through);
}

/* The transpose of the pattern's dialect that made `value`, if its permutation is constant. */
Op *match_transpose_of(const Match *match, const Value *value, Perm *perm);

/* The permutation of a transpose on values, not buffers. */
Verdict require_permutation(Match *match, const Op *transpose, Perm *perm);
/* For a root that is a transpose: sets `perm`, and `other` to its producer, which is of `kind`. */
Verdict require_transpose_of(Match *match, OpKind kind);

/* The same for the family that the pattern goes through. */
static inline Verdict require_transposed_result(Match *match)
{
    return require_transpose_of(match, match->pattern->through);
}

/* Sets `other` to the transpose that made the root's operand `index`, and `perm`. */
Verdict require_transposed_operand(Match *match, size_t index);
/* The same for the first of the root's first two operands that a transpose made. */
Verdict require_either_transposed(Match *match);
/* Nothing but the root uses match->other, which would otherwise be computed twice. */
Verdict require_only_user(Match *match);
/* Its string fits its types, which upstream never verifies. */
Verdict require_einsum(Match *match, const Op *einsum, Einsum *letters);
/* Its result type is exactly its operand's, permuted. */
Verdict require_exact_type(Match *match, const Op *transpose);
/* A transpose by `perm` can be made of such a value. */
Verdict require_transposable(Match *match, const Value *value, const Perm *perm);
/* Restating the op leaves none of its discardable attributes naming the wrong axes. */
Verdict require_annotations_follow(Match *match, const Op *op, Restating restating);
/* The same for the ops that the match has found, going by their places in it. */
Verdict require_matched_annotations_follow(Match *match);
/* "%conv has 2 users (%4, %9)" */
void value_describe_users(Buffer *out, const Value *value);
/* Adds that to the reason. */
void match_describe_users(const Match *match, const Value *value);

/* Says whether the non-unit axes keep their order, so that no element moves. */
Verdict require_order_kept(Match *match, const Type *operand, const Perm *perm);
