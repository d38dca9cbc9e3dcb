/* An einsum has a letter for every axis, so a transpose only permutes letters. */
#include "core/rewrite/rules/rules.h"

static void permute_letters(char *letters, const Perm *perm)
{
    char old[MAX_RANK];
    memcpy(old, letters, (size_t)perm->rank);
    for (int i = 0; i < perm->rank; i++)
        letters[i] = old[perm->axis[i]];
}

static void set_letters(Draft *draft, const Einsum *letters)
{
    draft_set_text(draft, FIELD_EINSUM,
                   rewriter_printf(draft->rewriter, "\"%s%s%s->%s\"", letters->inputs[0],
                                   letters->input_count == 2 ? "," : "", letters->inputs[1],
                                   letters->output));
}

static Verdict match_einsum_operand(Match *match)
{
    REQUIRE(require_either_transposed(match));
    Einsum letters;
    return require_einsum(match, match->root, &letters);
}

static void rewrite_einsum_operand(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->root, match->root);
    Einsum letters;
    einsum_read(match->root, &letters, NULL);
    for (int side = 0; side < letters.input_count; side++) {
        Perm perm;
        const Op *transpose = match_transpose_of(match, draft.operands[side], &perm);
        if (!transpose)
            continue;
        const Perm inverse = perm_inverse(&perm);
        permute_letters(letters.inputs[side], &inverse);
        draft.operands[side] = op_operand(transpose, 0);
    }
    set_letters(&draft, &letters);
    draft_replace(&draft);
}

const Rule einsum_operand_rule = {
    "einsum(T(x, p), y) -> einsum(x, y), with the operand's letters permuted",
    "the string does not fit the types", match_einsum_operand, rewrite_einsum_operand, .depth = 1};

static Verdict match_einsum_result(Match *match)
{
    REQUIRE(require_transposed_result(match));
    Einsum letters;
    REQUIRE(require_einsum(match, match->other, &letters));
    return require_only_user(match);
}

static void rewrite_einsum_result(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_of(rewriter, match->other, match->other);
    Einsum letters;
    einsum_read(match->other, &letters, NULL);
    permute_letters(letters.output, &match->perm);
    set_letters(&draft, &letters);
    draft_absorb(&draft, match->root);
}

const Rule einsum_result_rule = {
    "T(einsum(x, y), p) -> einsum(x, y), with the result's letters permuted",
    "the string does not fit the types; the einsum has other users", match_einsum_result,
    rewrite_einsum_result, .depth = 1};
