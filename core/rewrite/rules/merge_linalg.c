/* linalg ops that can take a transpose in. */
#include "core/rewrite/rules/rules.h"

static Verdict match_merge_fill(Match *match)
{
    return require_transpose_of(match, OP_FILL);
}

static void rewrite_merge_fill(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_fill(rewriter, match->root, match->other, op_operand(match->root, 1));
    draft_move_shardings(&draft, &(const Perm *){&match->perm});
    draft_replace(&draft);
}

const Rule merge_fill_rule = {"T(fill(v), p) -> fill(v)", NULL, match_merge_fill,
                              rewrite_merge_fill, .depth = 1};

static Verdict match_generic_inputs(Match *match)
{
    const Op *generic = match->root;
    const size_t inputs = linalg_input_count(generic);
    for (size_t i = 0; i < inputs; i++) {
        match->other = match_transpose_of(match, op_operand(generic, i), &match->perm);
        if (match->other)
            return VERDICT_MATCHED;
    }
    return UNRELATED(match, "no input of %s is a transpose", op_text(generic).text);
}

/* The generic writes the transposed layout, so it needs its initial value in that layout too. */
static Verdict match_generic_result(Match *match)
{
    REQUIRE(require_transpose_of(match, OP_GENERIC));
    const Op *generic = match->other;
    if (generic->result_count > 1)
        return DECLINE(match, "%s has several results", op_text(generic).text);
    REQUIRE(require_only_user(match));
    REQUIRE(require_exact_type(match, match->root));
    match->index = generic->operand_count - 1;
    const Value *initial = op_operand(generic, match->index);
    Perm own;
    if (!transposing_is_free(initial) && !exact_transpose_of(initial, &own))
        return DECLINE(match, "its initial value %s would need a transpose of its own",
                       value_text(initial).text);
    return require_transposable(match, initial, &match->perm);
}

static Verdict match_merge_generic(Match *match)
{
    return op_kind(match->root) == OP_GENERIC ? match_generic_inputs(match)
                                              : match_generic_result(match);
}

static void rewrite_merge_generic(Rewriter *rewriter, const Match *match)
{
    Op *generic = op_kind(match->root) == OP_GENERIC ? match->root : match->other;
    Draft draft = draft_of(rewriter, generic, generic);
    Span *maps = ARENA_NEW(&rewriter->scratch, Span, generic->operand_count);
    if (generic == match->root) {
        const size_t inputs = linalg_input_count(generic);
        for (size_t i = 0; i < inputs; i++)
            maps[i] = skip_transpose_into_map(match, &draft, i);
        draft_set_indexing_maps(&draft, maps);
        draft_replace(&draft);
        return;
    }
    AffineMap map;
    indexing_map_read(generic, match->index, &map);
    maps[match->index] = spell_map_permuted(rewriter, &map, &match->perm);
    draft.operands[match->index] = make_transposed(&(Site){rewriter, generic, match->root},
                                                   draft.operands[match->index], &match->perm);
    draft_set_indexing_maps(&draft, maps);
    draft_absorb(&draft, match->root);
}

const Rule merge_generic_rule = {
    "generic(T(x, p)) -> generic(x); T(generic(x), p) -> generic(x), with that map permuted",
    "for the result: the generic has other users or results; its initial value would need a "
    "transpose",
    match_merge_generic, rewrite_merge_generic, .depth = 1};
