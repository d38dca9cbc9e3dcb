#include "core/rewrite/match.h"

#include <stdio.h>

#include "core/ops/build/make.h"
#include "core/ops/family.h"

const char *op_kind_title(OpKind kind)
{
    return kind ? family_of_kind(kind)->title : "an op";
}

Op *match_transpose_of(const Match *match, const Value *value, Perm *perm)
{
    Op *op = value->op;
    return match_is_transpose(match, op) && transpose_permutation(op, perm) ? op : NULL;
}

Verdict require_permutation(Match *match, const Op *transpose, Perm *perm)
{
    if (!transpose->result_count)
        return DECLINE(match, "%s works on buffers: it writes memory, and has no result to replace",
                       op_text(transpose).text);
    if (!transpose_permutation(transpose, perm))
        return DECLINE(match, "the permutation of %s is not constant", op_text(transpose).text);
    return VERDICT_MATCHED;
}

__attribute__((cold)) static Verdict refuse_producer(Match *match, const Value *operand,
                                                     OpKind kind)
{
    if (operand->op && operand->op->fault && operand->op->def && operand->op->def->kind == kind)
        return DECLINE(match, "%s does not verify: %s", value_text(operand).text,
                       operand->op->fault);
    return UNRELATED(match, "its operand %s is not %s%s", value_text(operand).text,
                     op_kind_title(kind), op_kind(operand->op) == kind ? " of this dialect" : "");
}

/* Most attempts of the driver end here, so the usual "no" is kept apart from its reasons. */
static inline Verdict require_producer(Match *match, size_t index, OpKind kind)
{
    const Value *operand = op_operand(match->root, index);
    match->other = operand->op;
    if (match_is(match, operand->op, kind))
        return VERDICT_MATCHED;
    if (!match->reason && !(operand->op && operand->op->fault))
        return VERDICT_UNRELATED;
    return refuse_producer(match, operand, kind);
}

Verdict require_transpose_of(Match *match, OpKind kind)
{
    REQUIRE(require_producer(match, 0, kind));
    return require_permutation(match, match->root, &match->perm);
}

Verdict require_transposed_operand(Match *match, size_t index)
{
    REQUIRE(require_producer(match, index, OP_TRANSPOSE));
    return require_permutation(match, match->other, &match->perm);
}

Verdict require_either_transposed(Match *match)
{
    const Op *root = match->root;
    if (root->operand_count == 1 || match_is_transpose(match, op_operand(root, 0)->op))
        return require_transposed_operand(match, 0);
    if (match_is_transpose(match, op_operand(root, 1)->op))
        return require_transposed_operand(match, 1);
    return UNRELATED(match, "neither %s nor %s is a transpose",
                     value_text(op_operand(root, 0)).text, value_text(op_operand(root, 1)).text);
}

void value_describe_users(Buffer *out, const Value *value)
{
    enum { SHOWN_USERS = 4 };
    /* The list has the newest first, so the last ones seen come first in the text. */
    const Op *shown[SHOWN_USERS];
    size_t count = 0;
    FOR_EACH_USE (use, value)
        if (!use->next || use->next->user != use->user)
            shown[count++ % SHOWN_USERS] = use->user;
    buffer_printf(out, "%s has ", value_text(value).text);
    buffer_add_count(out, (int64_t)count, "user");
    for (size_t i = 0; i < count && i < SHOWN_USERS; i++)
        buffer_printf(out, "%s%s", i ? ", " : " (",
                      op_text(shown[(count - 1 - i) % SHOWN_USERS]).text);
    buffer_add_text(out, count > SHOWN_USERS ? ", ...)" : count ? ")" : "");
}

void match_describe_users(const Match *match, const Value *value)
{
    if (match->reason)
        value_describe_users(match->reason, value);
}

Verdict require_only_user(Match *match)
{
    const Value *value = &match->other->results[0];
    if (value_only_user(value) == match->root && value_use_count(value) == 1)
        return VERDICT_MATCHED;
    match_describe_users(match, value);
    return DECLINE(match, ", so it would be computed twice");
}

Verdict require_einsum(Match *match, const Op *einsum, Einsum *letters)
{
    const char *why;
    if (einsum_read(einsum, letters, &why))
        return VERDICT_MATCHED;
    return DECLINE(match, "the string of %s does not fit its types: %s", op_text(einsum).text, why);
}

Verdict require_exact_type(Match *match, const Op *transpose)
{
    Perm perm;
    if (exact_transpose_of(&transpose->results[0], &perm))
        return VERDICT_MATCHED;
    return DECLINE(match, "the type of %s, %.*s, is not exactly its operand's %.*s permuted",
                   op_text(transpose).text, SPAN_ARG(transpose->results[0].type->spelling),
                   SPAN_ARG(op_operand_type(transpose, 0)->spelling));
}

Verdict require_transposable(Match *match, const Value *value, const Perm *perm)
{
    const char *obstacle =
        perm_is_identity(perm)
            ? NULL
            : transposing_obstacle(op_scope(match->root), match->pattern->dialect, value, perm);
    return obstacle ? DECLINE(match, "%s %s", value_text(value).text, obstacle) : VERDICT_MATCHED;
}

Verdict require_annotations_follow(Match *match, const Op *op, Restating restating)
{
    Span key;
    if (!op_has_stuck_annotation(op, restating, &key))
        return VERDICT_MATCHED;
    return DECLINE(match, "the attribute %.*s of %s may name axes, and permscope cannot permute it",
                   SPAN_ARG(key), op_text(op).text);
}

Verdict require_matched_annotations_follow(Match *match)
{
    const Op *root = match->root;
    const Op *other = match->other;
    /* A transpose goes into its producer, or into the one transpose that replaces both. */
    if (op_is_transpose(root) && other && other == op_operand(root, 0)->op)
        return op_is_transpose(other) ? require_annotations_follow(match, root, RESTATE_OPERANDS)
                                      : require_annotations_follow(match, other, RESTATE_RESULTS);
    if (match->pattern->rule->traits & TRAIT_SINKS)
        return require_annotations_follow(match, root, RESTATE_RESULTS);
    return op_is_transpose(other) ? require_annotations_follow(match, root, RESTATE_OPERANDS)
                                  : VERDICT_MATCHED;
}

static ValueText extent_text(const Type *type, int axis)
{
    ValueText result = {"?"};
    const bool scalable = type->scalable >> axis & 1;
    if (type->extents[axis] != DYNAMIC_EXTENT)
        snprintf(result.text, sizeof result.text, "%s%lld%s", scalable ? "[" : "",
                 (long long)type->extents[axis], scalable ? "]" : "");
    return result;
}

Verdict require_order_kept(Match *match, const Type *operand, const Perm *perm)
{
    for (int i = 0, previous = -1; i < perm->rank; i++) {
        const int axis = perm->axis[i];
        if (type_axis_is_unit(operand, axis))
            continue;
        if (axis < previous)
            return DECLINE(match, "axes %d and %d (%s and %s) change order", axis, previous,
                           extent_text(operand, axis).text, extent_text(operand, previous).text);
        previous = axis;
    }
    return VERDICT_MATCHED;
}
