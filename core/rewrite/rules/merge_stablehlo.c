/* StableHLO ops that say where each axis goes, and so can take a transpose in.
 * A broadcast costs less than transposing it would, so other users are no obstacle. */
#include "core/rewrite/rules/rules.h"
#include "core/text/type_reader.h"

static Verdict match_generator(Match *match)
{
    REQUIRE(require_transpose_of(match, match->pattern->through));
    return require_exact_type(match, match->root);
}

static void merge_into_producer(Rewriter *rewriter, const Match *match)
{
    Ints axes;
    op_ints(match->other, FIELD_DIMENSIONS, &axes);
    const Perm inverse = perm_inverse(&match->perm);
    ints_renumber(&axes, &inverse);
    Draft draft = draft_of(rewriter, match->other, match->root);
    draft.results[0] = match->root->results[0].type;
    draft_set_ints(&draft, FIELD_DIMENSIONS, &axes);
    draft_move_shardings(&draft, &(const Perm *){&match->perm});
    draft_replace(&draft);
}

/* Whether the broadcast is T(its operand, perm): it neither adds nor stretches an axis. */
static bool only_reorders(const Op *broadcast, Perm *perm)
{
    const Type *operand = op_operand_type(broadcast, 0);
    const Type *result = broadcast->results[0].type;
    Ints axes;
    Perm targets;
    if (operand->rank != result->rank || !type_is_static(operand) ||
        !op_ints(broadcast, FIELD_DIMENSIONS, &axes) || !perm_from_ints(&axes, &targets))
        return false;
    *perm = perm_inverse(&targets);
    return type_equal(type_permuted(op_scope(broadcast), operand, perm), result);
}

static Verdict match_merge_broadcast(Match *match)
{
    if (op_is_transpose(match->root))
        return match_generator(match);
    REQUIRE(require_transposed_operand(match, 0));
    Perm own;
    if (only_reorders(match->root, &own) && !perm_is_identity(&own)) {
        REQUIRE(require_only_user(match));
        REQUIRE(require_annotations_follow(match, match->other, RESTATE_RESULTS));
    }
    return require_exact_type(match, match->other);
}

static void merge_into_user(Rewriter *rewriter, const Match *match)
{
    Ints axes;
    op_ints(match->root, FIELD_DIMENSIONS, &axes);
    const Perm inverse = perm_inverse(&match->perm);
    ints_permute(&axes, &inverse);
    Draft draft = draft_of(rewriter, match->root, match->root);
    draft.operands[0] = op_operand(match->other, 0);
    draft_set_ints(&draft, FIELD_DIMENSIONS, &axes);
    draft_replace(&draft);
}

/* A broadcast that only reorders would hide the transpose and save nothing, so it goes instead. */
static void merge_into_transpose(Rewriter *rewriter, const Match *match, const Perm *own)
{
    Op *root = match->root;
    const bool transpose_is_root = op_is_transpose(root);
    if (!transpose_is_root && perm_is_identity(own)) {
        rewriter_forward(rewriter, root, op_operand(root, 0));
        return;
    }
    const Perm both =
        transpose_is_root ? perm_compose(own, &match->perm) : perm_compose(&match->perm, own);
    Ints axes;
    perm_to_ints(&both, &axes);
    Draft draft = draft_of(rewriter, transpose_is_root ? root : match->other, root);
    draft.operands[0] = op_operand(match->other, 0);
    draft.results[0] = root->results[0].type;
    draft_set_ints(&draft, FIELD_PERMUTATION, &axes);
    draft_move_shardings(&draft, &(const Perm *){transpose_is_root ? NULL : own});
    draft_replace(&draft);
}

static void rewrite_merge_broadcast(Rewriter *rewriter, const Match *match)
{
    const bool transpose_is_root = op_is_transpose(match->root);
    Perm own;
    if (only_reorders(transpose_is_root ? match->other : match->root, &own))
        merge_into_transpose(rewriter, match, &own);
    else if (transpose_is_root)
        merge_into_producer(rewriter, match);
    else
        merge_into_user(rewriter, match);
}

const Rule merge_broadcast_in_dim_rule = {
    "T(broadcast(x, dims), p) -> broadcast(x, inv(p)[dims]); broadcast(T(x, p)) -> broadcast(x); "
    "a broadcast that only reorders axes joins the transpose instead",
    "the transpose's type is less exact", match_merge_broadcast, rewrite_merge_broadcast,
    .depth = 1};

/* Where each axis of `from` is in `to`, if `to` only has more unit axes. */
static bool adds_unit_axes(const Type *from, const Type *to, Ints *places)
{
    places->count = 0;
    for (int axis = 0; axis < to->rank; axis++)
        if (places->count < from->rank && to->extents[axis] == from->extents[places->count])
            places->at[places->count++] = axis;
        else if (to->extents[axis] != 1)
            return false;
    return places->count == from->rank && to->rank > from->rank && type_is_static(from);
}

static Verdict match_reshape_to_broadcast(Match *match)
{
    REQUIRE(require_transposed_operand(match, 0));
    REQUIRE(require_exact_type(match, match->other));
    Ints places;
    if (adds_unit_axes(op_operand_type(match->root, 0), match->root->results[0].type, &places))
        return VERDICT_MATCHED;
    return DECLINE(match, "%s does more than add unit axes", op_text(match->root).text);
}

static void rewrite_reshape_to_broadcast(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    Ints places;
    adds_unit_axes(op_operand_type(root, 0), root->results[0].type, &places);
    const Perm inverse = perm_inverse(&match->perm);
    ints_permute(&places, &inverse);
    Recipe recipe = {root,
                     "broadcast_in_dim",
                     {op_operand(match->other, 0)},
                     .attributes = spell_attributes(rewriter, root, ""),
                     .result = root->results[0].type};
    const Span list = spell_list(rewriter, &places);
    const Span value = spell_axes_as(rewriter, match->other, &places);
    recipe.clause = rewriter_printf(rewriter, ", dims = %.*s", SPAN_ARG(list));
    recipe.properties = rewriter_printf(rewriter, "broadcast_dimensions = %.*s", SPAN_ARG(value));
    Draft draft = draft_from_recipe(rewriter, root, &recipe);
    draft_replace(&draft);
}

const Rule reshape_to_broadcast_rule = {"reshape(T(x, p)) -> broadcast(x), when the reshape only "
                                        "adds unit axes; the elements still move",
                                        "the reshape does more", match_reshape_to_broadcast,
                                        rewrite_reshape_to_broadcast, .depth = 1};

static Verdict match_broadcast_to_transpose(Match *match)
{
    if (!only_reorders(match->root, &match->perm))
        return UNRELATED(match, "%s adds or stretches an axis", op_text(match->root).text);
    if (perm_is_identity(&match->perm))
        return UNRELATED(match, "%s does not reorder axes", op_text(match->root).text);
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
    "broadcast(x, dims) -> T(x, inv(dims)), when it only reorders axes", NULL,
    match_broadcast_to_transpose, rewrite_broadcast_to_transpose, .depth = 0};
