/* A linalg.generic has a map from its loops to each operand, so it can take any transpose in, give
 * one up again, and number its loops as it likes. */
#include "core/ops/layouts/loop_order.h"
#include "core/ops/transposing.h"
#include "core/rewrite/rules/structured/structured.h"
#include "core/text/type_reader.h"

static Verdict require_reordering_allowed(Match *match, const Op *generic)
{
    if (match->pattern->rule->traits & TRAIT_HIDES || !generic_is_parallel(generic) ||
        generic_only_broadcasts(generic))
        return VERDICT_MATCHED;
    return DECLINE(match, "%s would read and write in different orders", op_text(generic).text);
}

static Verdict match_generic_inputs(Match *match)
{
    const Op *generic = match->root;
    const size_t inputs = linalg_input_count(generic);
    for (size_t i = 0; i < inputs; i++) {
        match->other = match_transpose_of(match, op_operand(generic, i), &match->perm);
        if (match->other)
            return require_reordering_allowed(match, generic);
    }
    return UNRELATED(match, "no input of %s is a transpose", op_text(generic).text);
}

/* The generic writes the transposed layout, so it needs its initial value in that layout too. */
static Verdict match_generic_result(Match *match)
{
    REQUIRE(require_transposed_result(match));
    const Op *generic = match->other;
    if (generic->result_count > 1)
        return DECLINE(match, "%s has several results", op_text(generic).text);
    REQUIRE(require_only_user(match));
    REQUIRE(require_exact_type(match, match->root));
    match->index = generic->operand_count - 1;
    REQUIRE(require_free_to_transpose(match, op_operand(generic, match->index)));
    return require_reordering_allowed(match, generic);
}

static Verdict match_merge_generic(Match *match)
{
    return op_is_transpose(match->root) ? match_generic_result(match) : match_generic_inputs(match);
}

static void rewrite_merge_generic(Rewriter *rewriter, const Match *match)
{
    Op *generic = op_is_transpose(match->root) ? match->other : match->root;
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
    match_merge_generic,
    rewrite_merge_generic,
    TRAIT_HIDES,
    .depth = 1};

const Rule merge_generic_in_order_rule = {
    "as linalg.merge-generic, for a generic that reduces or only broadcasts",
    "the generic is elementwise, and would read and write in different orders",
    match_merge_generic,
    rewrite_merge_generic,
    TRAIT_MERGES_IN_ORDER,
    .depth = 1};

void draft_renumber_loops(Draft *draft, const Perm *loops, const Perm *const *operands)
{
    const Op *generic = draft->model;
    const Perm inverse = perm_inverse(loops);
    Span *maps = ARENA_NEW(&draft->rewriter->scratch, Span, generic->operand_count);
    bool changed = false;
    for (size_t i = 0; i < generic->operand_count; i++) {
        AffineMap map;
        indexing_map_read(generic, i, &map);
        Ints results = map.results;
        if (operands[i])
            ints_permute(&results, operands[i]);
        for (int axis = 0; axis < results.count; axis++)
            if (results.at[axis] >= 0)
                results.at[axis] = inverse.axis[results.at[axis]];
        if (!results.count || (operands[i] && ints_equal(&results, &map.results)))
            continue;
        maps[i] = spell_map(draft->rewriter, loops->rank, &results);
        changed = true;
    }
    if (changed)
        draft_set_indexing_maps(draft, maps);
    for (Op *op = block_first(op_entry(generic, 0)), *next; op; op = next) {
        int64_t loop;
        next = op_next(op);
        if (!op_int(op, FIELD_LOOP, &loop) || loop >= loops->rank || inverse.axis[loop] == loop)
            continue;
        Draft index = draft_of(draft->rewriter, op, op);
        draft_set_int(&index, FIELD_LOOP, inverse.axis[loop]);
        draft_replace(&index);
    }
}

/* Sets `perm` to the order of the result's loops. */
static Verdict require_free_loops(Match *match)
{
    const Op *generic = match->root;
    if (!generic->result_count || !generic_result_order(generic, &match->perm))
        return UNRELATED(match, "%s is not elementwise", op_text(generic).text);
    if (!op_is_pure(generic))
        return DECLINE(match, "the body of %s has an op that may depend on the loop order",
                       op_text(generic).text);
    return require_annotations_follow(match, generic, RESTATE_OPERANDS);
}

static Verdict match_align_generic(Match *match)
{
    REQUIRE(require_free_loops(match));
    if (perm_is_identity(&match->perm))
        return UNRELATED(match, "the loops of %s follow its result", op_text(match->root).text);
    Perm order;
    for (size_t i = 0; i < match->root->operand_count; i++)
        if (generic_reads_out_of_order(match->root, i, &order))
            return DECLINE(match, "it reads %s in another order than it writes",
                           value_text(op_operand(match->root, i)).text);
    return VERDICT_MATCHED;
}

static Verdict require_named_transpose(Match *match, const Value *value, const Perm *perm)
{
    if (releases_of(match->root).most < 16)
        return DECLINE(match, "the file is of a release that has no linalg.transpose");
    return require_transposable(match, value, perm);
}

static Verdict match_split_generic(Match *match)
{
    REQUIRE(require_free_loops(match));
    bool found = false;
    Perm order;
    for (size_t i = 0; i < match->root->operand_count; i++)
        if (generic_reads_out_of_order(match->root, i, &order)) {
            REQUIRE(require_named_transpose(match, op_operand(match->root, i), &order));
            found = true;
        }
    return found ? VERDICT_MATCHED
                 : UNRELATED(match, "%s reads in the order that it writes",
                             op_text(match->root).text);
}

static void rewrite_in_order(Rewriter *rewriter, const Match *match)
{
    Op *generic = match->root;
    Draft draft = draft_of(rewriter, generic, generic);
    const Perm **perms = ARENA_NEW(&rewriter->scratch, const Perm *, generic->operand_count);
    for (size_t i = 0; i < generic->operand_count; i++) {
        Perm order;
        if (!generic_reads_out_of_order(generic, i, &order))
            continue;
        perms[i] = arena_copy(&rewriter->scratch, &order, sizeof order);
        draft.operands[i] =
            make_transposed(&(Site){rewriter, generic, generic}, draft.operands[i], &order);
    }
    draft_renumber_loops(&draft, &match->perm, perms);
    draft_replace(&draft);
}

const Rule align_generic_rule = {
    "generic(x) with one permuted map on every operand -> generic(x), with its loops in that order",
    "an input is read in another order than the result is written", match_align_generic,
    rewrite_in_order, .depth = 0};

const Rule split_generic_rule = {
    "generic(x) that reads x in another order than it writes -> generic(T(x, p)), with plain maps",
    "the body may depend on the loop order",
    match_split_generic,
    rewrite_in_order,
    TRAIT_EXPOSES,
    .depth = 0};

static Verdict match_generic_to_transpose(Match *match)
{
    const Op *generic = match->root;
    const Block *body = op_entry(generic, 0);
    if (generic->operand_count != 2 || generic->result_count != 1 ||
        block_first(body) != block_last(body) ||
        !transposing_read(generic, &match->perm, &match->index))
        return UNRELATED(match, "%s does more than reorder axes, or less", op_text(generic).text);
    if (!type_equal(type_permuted(op_scope(generic), op_operand_type(generic, 0), &match->perm),
                    generic->results[0].type))
        return DECLINE(match, "the type of %s is not exactly its input's, permuted",
                       op_text(generic).text);
    return require_named_transpose(match, op_operand(generic, 0), &match->perm);
}

static void rewrite_generic_to_transpose(Rewriter *rewriter, const Match *match)
{
    Op *generic = match->root;
    Draft draft = draft_transpose(&(Site){rewriter, generic, generic}, op_operand(generic, 0),
                                  &match->perm, generic->results[0].type, SPAN(""));
    draft_replace(&draft);
}

const Rule generic_to_transpose_rule = {
    "generic(x) that only copies through a permuted map -> T(x, p)",
    "the result's type is less exact",
    match_generic_to_transpose,
    rewrite_generic_to_transpose,
    TRAIT_EXPOSES,
    .depth = 0};
