/* Vector ops that can take a transpose in. */
#include "core/rewrite/rules/rules.h"

static Verdict match_merge_broadcast(Match *match)
{
    REQUIRE(require_transposed_result(match));
    const Type *source = op_operand_type(match->other, 0);
    const int added = match->perm.rank - source->rank;
    /* Upstream's guard: an axis with data stays where it is, and no other axis crosses it. */
    for (int axis = 0, highest = -1; axis < match->perm.rank; axis++) {
        highest = match->perm.axis[axis] > highest ? match->perm.axis[axis] : highest;
        if (axis >= added && !type_axis_is_unit(source, axis - added) &&
            (match->perm.axis[axis] != axis || highest != axis))
            return DECLINE(match, "%s moves or crosses axis %d, which holds the data of %s",
                           perm_text(&match->perm).text, axis,
                           value_text(op_operand(match->other, 0)).text);
    }
    return VERDICT_MATCHED;
}

static Draft draft_producer_as_root(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->other, match->root);
    draft.results[0] = match->root->results[0].type;
    return draft;
}

static void rewrite_retyped_producer(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_producer_as_root(rewriter, match);
    draft_replace(&draft);
}

const Rule merge_vector_broadcast_rule = {
    "T(broadcast(x), p) -> broadcast(x)", "p moves or crosses a non-unit axis of x",
    match_merge_broadcast, rewrite_retyped_producer, .depth = 1};

static Verdict match_merge_shape_cast(Match *match)
{
    const bool from_transpose = op_is_transpose(match->root);
    REQUIRE(from_transpose ? require_transposed_result(match)
                           : require_transposed_operand(match, 0));
    return require_order_kept(
        match, op_operand_type(from_transpose ? match->root : match->other, 0), &match->perm);
}

static void rewrite_merge_shape_cast(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    Value *source = op_operand(match->other, 0);
    if (type_equal(source->type, root->results[0].type)) {
        rewriter_forward(rewriter, root, source);
        return;
    }
    Draft draft = draft_of(rewriter, op_is_transpose(root) ? match->other : root, root);
    draft.operands[0] = source;
    draft.results[0] = root->results[0].type;
    draft_replace(&draft);
}

const Rule merge_shape_cast_rule = {
    "T(shape_cast(x), p) -> shape_cast(x); shape_cast(T(x, p)) -> shape_cast(x)",
    "non-unit axes change order", match_merge_shape_cast, rewrite_merge_shape_cast, .depth = 1};

static Verdict match_merge_mask(Match *match)
{
    const bool created = match_is(match, op_operand(match->root, 0)->op, OP_CREATE_MASK);
    return require_transpose_of(match, created ? OP_CREATE_MASK : OP_CONSTANT_MASK);
}

static void rewrite_merge_mask(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_producer_as_root(rewriter, match);
    Ints sizes;
    if (!op_describes(match->other, FIELD_SIZES)) {
        for (int i = 0; i < match->perm.rank; i++)
            draft.operands[i] = op_operand(match->other, match->perm.axis[i]);
    } else if (match->perm.rank && op_ints(match->other, FIELD_SIZES, &sizes)) {
        ints_permute(&sizes, &match->perm);
        draft_set_ints(&draft, FIELD_SIZES, &sizes);
    }
    draft_replace(&draft);
}

const Rule merge_mask_rule = {"T(mask(sizes), p) -> mask(sizes[p]), constant or created", NULL,
                              match_merge_mask, rewrite_merge_mask, .depth = 1};

static Verdict require_plain_transfer(Match *match, const Op *transfer)
{
    const Type *memory = op_operand_type(transfer, op_has(transfer, WRITES_MEMORY));
    /* Beside its indices it has the memory, and the padding or the vector. */
    if ((int)transfer->operand_count > memory->rank + 2 || op_is_masked(transfer))
        return DECLINE(match, "%s has a mask", op_text(transfer).text);
    AffineMap map;
    if (!transfer_map_read(transfer, &map) || map.results.count != match->perm.rank)
        return DECLINE(match, "the elements of %.*s are vectors themselves",
                       SPAN_ARG(memory->spelling));
    return VERDICT_MATCHED;
}

static void permute_transfer(Draft *draft, const Perm *perm)
{
    AffineMap map;
    transfer_map_read(draft->model, &map);
    draft_set_text(draft, FIELD_PERMUTATION_MAP, spell_map_permuted(draft->rewriter, &map, perm));
    Ints in_bounds;
    if (op_ints(draft->model, FIELD_IN_BOUNDS, &in_bounds) && in_bounds.count == perm->rank) {
        ints_permute(&in_bounds, perm);
        draft_set_ints(draft, FIELD_IN_BOUNDS, &in_bounds);
    }
}

static Verdict match_merge_transfer_read(Match *match)
{
    REQUIRE(require_transposed_result(match));
    REQUIRE(require_only_user(match));
    return require_plain_transfer(match, match->other);
}

/* The read stays where it is, since memory may change before the transpose. */
static void rewrite_merge_transfer_read(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->other, match->other);
    permute_transfer(&draft, &match->perm);
    draft_absorb(&draft, match->root);
}

const Rule merge_transfer_read_rule = {
    "T(transfer_read(m), p) -> transfer_read(m), with permutation_map and in_bounds permuted",
    "the read has other users or a mask", match_merge_transfer_read, rewrite_merge_transfer_read,
    .depth = 1};

static Verdict match_merge_transfer_write(Match *match)
{
    REQUIRE(require_transposed_operand(match, 0));
    return require_plain_transfer(match, match->root);
}

static void rewrite_merge_transfer_write(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->root, match->root);
    const Perm inverse = perm_inverse(&match->perm);
    draft.operands[0] = op_operand(match->other, 0);
    permute_transfer(&draft, &inverse);
    draft_replace(&draft);
}

const Rule merge_transfer_write_rule = {
    "transfer_write(T(v, p), m) -> transfer_write(v, m), with permutation_map and in_bounds "
    "permuted",
    "the write has a mask", match_merge_transfer_write, rewrite_merge_transfer_write, .depth = 1};
