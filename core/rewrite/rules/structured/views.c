/* A memref.transpose is a view: it moves nothing, and only changes how later ops index. */
#include "core/rewrite/rules/rules.h"

static Verdict match_to_cast(Match *match)
{
    const Op *root = match->root;
    REQUIRE(require_permutation(match, root, &match->perm));
    if (!perm_is_identity(&match->perm))
        return UNRELATED(match, "%s is not the identity", perm_text(&match->perm).text);
    if (type_equal(op_operand_type(root, 0), root->results[0].type))
        return UNRELATED(match, "%s keeps its type, which is a case for memref.identity",
                         op_text(root).text);
    return VERDICT_MATCHED;
}

static void rewrite_to_cast(Rewriter *rewriter, const Match *match)
{
    Op *root = match->root;
    Value *source = op_operand(root, 0);
    const Span text =
        rewriter_printf(rewriter,
                        root->generic ? "\"memref.cast\"(%%) : (%.*s) -> %.*s%.*s"
                                      : "memref.cast %% : %.*s to %.*s%.*s",
                        SPAN_ARG(source->type->spelling), SPAN_ARG(root->results[0].type->spelling),
                        SPAN_ARG(op_location(root)));
    Draft draft = draft_from_text(rewriter, root, text, &source, 1);
    draft_replace(&draft);
}

const Rule to_cast_rule = {
    "T(x, [0, 1, ...]) -> cast(x), when the type spells its layout otherwise", NULL, match_to_cast,
    rewrite_to_cast, .depth = 0};
