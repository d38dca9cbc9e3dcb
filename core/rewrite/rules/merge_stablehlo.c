/* StableHLO ops that say where each axis goes, and so can take a transpose in.
 * A broadcast or an iota costs less than transposing it would, so other users are no obstacle. */
#include "core/rewrite/rules/rules.h"

static Verdict match_generator(Match *match)
{
    REQUIRE(require_transpose_of(match, match->pattern->through));
    return require_exact_type(match, match->root);
}

/* The field names axes of the result. */
static void merge_into_producer(Rewriter *rewriter, const Match *match, Field field)
{
    Ints axes;
    op_ints(match->other, field, &axes);
    const Perm inverse = perm_inverse(&match->perm);
    ints_renumber(&axes, &inverse);
    Draft draft = draft_of(rewriter, match->other, match->root);
    draft.results[0] = match->root->results[0].type;
    draft_set_ints(&draft, field, &axes);
    draft_replace(&draft);
}

static void rewrite_merge_iota(Rewriter *rewriter, const Match *match)
{
    merge_into_producer(rewriter, match, FIELD_AXIS);
}

const Rule merge_iota_rule = {"T(iota(d), p) -> iota(inv(p)[d])",
                              "the transpose's type is less exact", match_generator,
                              rewrite_merge_iota, 0};

static Verdict match_merge_broadcast(Match *match)
{
    if (op_kind(match->root) == OP_TRANSPOSE)
        return match_generator(match);
    REQUIRE(require_transposed_operand(match, 0));
    return require_exact_type(match, match->other);
}

static void rewrite_merge_broadcast(Rewriter *rewriter, const Match *match)
{
    if (op_kind(match->root) == OP_TRANSPOSE) {
        merge_into_producer(rewriter, match, FIELD_DIMENSIONS);
        return;
    }
    Ints axes;
    op_ints(match->root, FIELD_DIMENSIONS, &axes);
    const Perm inverse = perm_inverse(&match->perm);
    ints_permute(&axes, &inverse);
    Draft draft = draft_of(rewriter, match->root, match->root);
    draft.operands[0] = op_operand(match->other, 0);
    draft_set_ints(&draft, FIELD_DIMENSIONS, &axes);
    draft_replace(&draft);
}

const Rule merge_broadcast_in_dim_rule = {
    "T(broadcast(x, dims), p) -> broadcast(x, inv(p)[dims]); broadcast(T(x, p)) -> broadcast(x)",
    "the transpose's type is less exact", match_merge_broadcast, rewrite_merge_broadcast, 0};

static Verdict match_broadcast_to_transpose(Match *match)
{
    const Op *root = match->root;
    const Type *operand = op_operand_type(root, 0);
    const Type *result = root->results[0].type;
    Ints axes;
    Perm targets;
    if (!op_ints(root, FIELD_DIMENSIONS, &axes) || axes.count != result->rank ||
        !perm_from_ints(&axes, &targets))
        return UNRELATED(match, "%s adds axes", op_text(root).text);
    if (perm_is_identity(&targets))
        return UNRELATED(match, "%s does not reorder axes", op_text(root).text);
    match->perm = perm_inverse(&targets);
    if (!type_is_static(operand) || !type_is_static(result))
        return DECLINE(match, "a shape of %s is dynamic", op_text(root).text);
    for (int axis = 0; axis < axes.count; axis++)
        if (operand->extents[axis] != result->extents[targets.axis[axis]])
            return DECLINE(match, "it also stretches axis %d to %lld", axis,
                           (long long)result->extents[targets.axis[axis]]);
    return VERDICT_MATCHED;
}

static void rewrite_broadcast_to_transpose(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    Draft draft = draft_transpose(&(Site){rewriter, root, root}, op_operand(root, 0), &match->perm,
                                  root->results[0].type,
                                  spell_attributes(rewriter, root, "broadcast_dimensions"));
    draft_replace(&draft);
}

const Rule broadcast_to_transpose_rule = {
    "broadcast(x, dims) -> T(x, inv(dims)), when it only reorders axes",
    "it stretches an axis; a shape is dynamic", match_broadcast_to_transpose,
    rewrite_broadcast_to_transpose, 0};
