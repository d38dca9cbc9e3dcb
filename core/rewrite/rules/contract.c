/* A vector.contract has an indexing map for each operand, so a transpose only permutes a map. */
#include "core/rewrite/rules/rules.h"

enum { ACCUMULATOR = 2, CONTRACT_MAPS = 3 };

Verdict require_no_mask_operands(Match *match, const Op *contract)
{
    if (contract->operand_count == CONTRACT_MAPS)
        return VERDICT_MATCHED;
    return DECLINE(match, "%s has mask operands, which follow its operands' layout",
                   op_text(contract).text);
}

Span skip_transpose_into_map(const Match *match, Draft *draft, size_t index)
{
    Perm perm;
    const Op *transpose = match_transpose_of(match, draft->operands[index], &perm);
    AffineMap map;
    if (!transpose || !indexing_map_read(draft->model, index, &map))
        return SPAN("");
    draft->operands[index] = op_operand(transpose, 0);
    const Perm inverse = perm_inverse(&perm);
    return spell_map_permuted(draft->rewriter, &map, &inverse);
}

static Verdict match_contract_operand(Match *match)
{
    REQUIRE(require_either_transposed(match));
    return require_no_mask_operands(match, match->root);
}

static void rewrite_contract_operand(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->root, match->root);
    Span maps[CONTRACT_MAPS] = {0};
    for (size_t side = 0; side < ACCUMULATOR; side++)
        maps[side] = skip_transpose_into_map(match, &draft, side);
    draft_set_indexing_maps(&draft, maps);
    draft_replace(&draft);
}

const Rule contract_operand_rule = {
    "contract(T(a, p), T(b, q), acc) -> contract(a, b, acc), with the two maps permuted",
    "it has the mask operands of LLVM 16 and before",
    match_contract_operand,
    rewrite_contract_operand,
    TRAIT_WORKS_MASKED,
    .depth = 1};
