/* Matches and applies one pattern, with the guards that all of them share. */
#include "core/ops/registry.h"
#include "core/rewrite/attempt.h"
#include "core/rewrite/workspace.h"

bool pattern_is_from(const Pattern *pattern, const char *file)
{
    return pattern->file && strcmp(pattern->file, file) == 0;
}

bool pattern_wins_tie(const Pattern *pattern, const Pattern *other)
{
    return !pattern->file != !other->file ? pattern->file != NULL : pattern->index < other->index;
}

bool pattern_op_takes(const Pattern *pattern, const PatternOp *op, const OpDef *def)
{
    return op->def ? op->def == def : op_def_fits(def, pattern->dialect, OP_TRANSPOSE);
}

const char *pattern_op_title(const Pattern *pattern, const OpDef *def)
{
    return def && pattern->file ? def->name : op_kind_title(def ? def->kind : OP_TRANSPOSE);
}

bool pattern_may_start_at(const Pattern *pattern, const OpDef *def)
{
    if (pattern->ops)
        return pattern_op_takes(pattern, pattern->ops, def);
    if (pattern->root)
        return op_def_fits(def, pattern->dialect, pattern->root);
    /* A merge that works both ways starts at the transpose or at the other op. */
    if (pattern->through)
        return op_def_fits(def, pattern->dialect, OP_TRANSPOSE) ||
               op_def_fits(def, pattern->dialect, pattern->through);
    return def->kind != OP_RETURN && op_def_fits(def, pattern->dialect, def->kind);
}

bool pattern_starts_anywhere(const Pattern *pattern)
{
    return !pattern->root && !pattern->through;
}

bool pattern_may_pass(const Pattern *pattern, const OpDef *def)
{
    for (size_t i = 1; i < pattern->op_count; i++)
        if (pattern_op_takes(pattern, &pattern->ops[i], def))
            return true;
    if (pattern->ops)
        return false;
    return op_def_fits(def, pattern->dialect, OP_TRANSPOSE) ||
           op_def_fits(def, pattern->dialect,
                       pattern->rule->traits & TRAIT_FORCES ? def->kind : pattern->through);
}

/* As far up as a pattern looks, every use must be certain and nothing may be circular. */
static Verdict require_regular_uses(Match *match, const Op *op, int depth)
{
    for (size_t i = 0; i < op->result_count + op->operand_count; i++) {
        const Value *value =
            i < op->result_count ? &op->results[i] : op_operand(op, i - op->result_count);
        if (value->uses_unsure)
            return DECLINE(match, "the text leaves in doubt where %s is used",
                           value_text(value).text);
        if (i < op->result_count || !op_is_known(value->op))
            continue;
        if (value->op == match->root || value->op == op)
            return DECLINE(match, "%s depends on itself", value_text(value).text);
        if (depth)
            REQUIRE(require_regular_uses(match, value->op, depth - 1));
    }
    return VERDICT_MATCHED;
}

static Verdict require_shared_guards(Match *match)
{
    const Op *root = match->root;
    if (op_is_masked(root) && !(match->pattern->rule->traits & TRAIT_WORKS_MASKED))
        return DECLINE(match, "%s is inside a vector.mask, which must hold just that op",
                       op_text(root).text);
    REQUIRE(require_matched_annotations_follow(match));
    if (!op_scope(root)->module->has_irregular_uses)
        return VERDICT_MATCHED;
    /* Guards also ask what made the operands of the deepest op. A written rule may be too deep for
     * a walk of every way up, and asks of each value that it matches. */
    return require_regular_uses(match, root,
                                match->pattern->written ? 1 : match->pattern->rule->depth + 1);
}

Verdict match_attempt(Match *match)
{
    REQUIRE(match->pattern->rule->match(match));
    return require_shared_guards(match);
}

static bool apply_keeping(const Match *match, const Map *kept_ops, Change *change)
{
    Module *module = op_scope(match->root)->module;
    Workspace *workspace = workspace_of(module);
    rewriter_begin(&workspace->rewriter, module);
    match->pattern->rule->rewrite(&workspace->rewriter, match);
    if (!rewriter_commit(&workspace->rewriter, kept_ops, change, match->reason))
        return false;
    for (size_t i = 0; i < change->count; i++)
        if (change->edits[i].kind == EDIT_INSERT)
            constant_index_add(&workspace->constants, change->edits[i].op);
    return true;
}

bool match_apply(const Match *match, Change *change)
{
    return apply_keeping(match, NULL, change);
}

static bool may_start_at(const Pattern *pattern, const Op *op)
{
    return op_is_known(op) && pattern_may_start_at(pattern, op->def);
}

/* People often name the transpose when the root is its neighbour, or the reverse. */
static bool point_to(const Match *asked, Op *neighbour)
{
    Match match = {asked->pattern, asked->options, .root = neighbour};
    if (!may_start_at(match.pattern, neighbour) || match_attempt(&match) == VERDICT_UNRELATED)
        return false;
    match.reason = asked->reason;
    buffer_printf(match.reason, "; at %s ", op_text(neighbour).text);
    const size_t length = match.reason->length;
    buffer_add_text(match.reason, "it declines: ");
    if (match_attempt(&match) == VERDICT_MATCHED) {
        buffer_truncate(match.reason, length);
        buffer_add_text(match.reason, "it applies");
    }
    return true;
}

static const char *dialect_title(const Context *context, Dialect dialect)
{
    static const char *const titles[][2] = {
        {"stablehlo", "StableHLO"}, {"tosa", "TOSA"}, {"vector", "the vector dialect"}};
    const char *name = context->ops->dialects.at[dialect]->name;
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (strcmp(name, titles[i][0]) == 0)
            return titles[i][1];
    return name;
}

static void explain_wrong_root(const Match *match)
{
    enum { MOST_NEIGHBOURS = 16 };
    const Op *op = match->root;
    const Pattern *pattern = match->pattern;
    const OpKind wanted = pattern->root ? pattern->root : pattern->through;
    buffer_printf(match->reason, "it starts at %s%s",
                  !pattern->root && wanted ? "a transpose or " : "",
                  pattern->ops ? pattern_op_title(pattern, pattern->ops->def)
                  : wanted     ? op_kind_title(wanted)
                               : "a known op");
    if (pattern->dialect != DIALECT_COMMON)
        buffer_printf(match->reason, " of %s",
                      dialect_title(match->options->context, pattern->dialect));
    buffer_printf(match->reason, ", and %s is %.*s", op_text(op).text, SPAN_ARG(op_name(op)));
    size_t tried = 0;
    for (const Use *use = op->result_count ? op->results[0].uses : NULL;
         use && tried++ < MOST_NEIGHBOURS; use = use->next)
        if (point_to(match, use->user))
            return;
    for (size_t i = 0; i < op->operand_count && i < MOST_NEIGHBOURS; i++)
        if (point_to(match, op_operand(op, i)->op))
            return;
}

static Verdict match_at_any_op(Match *match)
{
    const Op *root = match->root;
    if (may_start_at(match->pattern, root))
        return match_attempt(match);
    if (root->fault && root->def && pattern_may_start_at(match->pattern, root->def))
        return DECLINE(match, "%s does not verify: %s", op_text(root).text, root->fault);
    if (match->reason)
        explain_wrong_root(match);
    return VERDICT_UNRELATED;
}

Verdict pattern_match(const Pattern *pattern, Op *root, const RewriteOptions *options,
                      Buffer *reason)
{
    return match_at_any_op(&(Match){pattern, options, root, .reason = reason});
}

bool pattern_apply_keeping(const Pattern *pattern, Op *root, const RewriteOptions *options,
                           const Map *kept_ops, Change *change, Buffer *reason)
{
    Match match = {pattern, options, root, .reason = reason};
    return match_at_any_op(&match) == VERDICT_MATCHED && apply_keeping(&match, kept_ops, change);
}

bool pattern_apply(const Pattern *pattern, Op *root, const RewriteOptions *options, Change *change,
                   Buffer *reason)
{
    return pattern_apply_keeping(pattern, root, options, NULL, change, reason);
}
