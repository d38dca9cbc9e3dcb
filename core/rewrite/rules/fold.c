/* Transposes that are worked out at once, because their data is known. */
#include "core/attr/constant.h"
#include "core/attr/number_format.h"
#include "core/rewrite/rules/rules.h"

static Verdict require_within_limits(Match *match, const Value *value)
{
    const int64_t count = type_element_count(value->type);
    if (count < 0 || type_bytes(value->type) > (double)MAX_FOLD_BYTES)
        return DECLINE(match, "%s is past the limit of 1 GiB for a fold", value_text(value).text);
    if (count > match->options->fold_limit)
        return DECLINE(match, "%s has %lld elements, over the fold-limit of %lld",
                       value_text(value).text, (long long)count,
                       (long long)match->options->fold_limit);
    return VERDICT_MATCHED;
}

static Verdict require_foldable_data(Match *match, const Op *constant, const Literal *literal)
{
    if (literal->form == LITERAL_UNREADABLE)
        return DECLINE(match, "the data of %s %s", op_text(constant).text, literal->why_unreadable);
    if (literal->type->encoding.length)
        return DECLINE(match, "%s has an encoding", op_text(constant).text);
    if (literal->form == LITERAL_SPLAT)
        return VERDICT_MATCHED;
    ElementLayout layout;
    if (literal->form == LITERAL_HEX && !element_layout(literal->type->element, &layout))
        return DECLINE(match, "the size of the elements of %s is not known",
                       op_text(constant).text);
    return require_within_limits(match, &constant->results[0]);
}

bool constant_is_foldable(const Op *constant, const RewriteOptions *options)
{
    const Literal literal = constant_literal(constant);
    return require_foldable_data(&(Match){.options = options}, constant, &literal) ==
           VERDICT_MATCHED;
}

static bool has_every_extent(const Type *type)
{
    for (int i = 0; i < type->rank; i++)
        if (type->extents[i] == DYNAMIC_EXTENT)
            return false;
    return type->ranked;
}

static Verdict match_any_constant(Match *match, LiteralForm *form)
{
    REQUIRE(require_transposed_result(match));
    const Literal literal = constant_literal(match->other);
    *form = literal.form;
    REQUIRE(require_foldable_data(match, match->other, &literal));
    const Type *result = match->root->results[0].type;
    if (!(has_every_extent(result) || op_has(match->other, MAY_BE_VAGUE)) ||
        literal.type->rank != match->perm.rank)
        return DECLINE(match, "%s is %.*s, and a constant needs a static shape",
                       op_text(match->root).text, SPAN_ARG(result->spelling));
    return VERDICT_MATCHED;
}

static bool is_shared(const Match *match)
{
    return value_only_user(&match->other->results[0]) != match->root;
}

static Verdict match_fold_constant(Match *match)
{
    LiteralForm form;
    REQUIRE(match_any_constant(match, &form));
    if (form == LITERAL_SPLAT || !is_shared(match))
        return VERDICT_MATCHED;
    match_describe_users(match, &match->other->results[0]);
    return DECLINE(match, ", so folding would keep both copies of its data");
}

static Verdict match_fold_shared_constant(Match *match)
{
    LiteralForm form;
    REQUIRE(match_any_constant(match, &form));
    if (form != LITERAL_SPLAT && is_shared(match))
        return VERDICT_MATCHED;
    return UNRELATED(match, "%s is %s, which is a case for fold-constant",
                     op_text(match->other).text, form == LITERAL_SPLAT ? "a splat" : "not shared");
}

static Verdict match_fold_splat(Match *match)
{
    REQUIRE(require_transposed_result(match));
    LiteralForm form = constant_literal(match->other).form;
    if (form != LITERAL_SPLAT)
        return UNRELATED(match, "%s is not a splat", op_text(match->other).text);
    return match_any_constant(match, &form);
}

static void rewrite_fold(Rewriter *rewriter, const Match *match)
{
    Draft draft = draft_folded(rewriter, match->root, match->other, &match->perm,
                               match->root->results[0].type);
    draft_replace(&draft);
}

const Rule fold_splat_rule = {"T(splat) -> splat", "the result's shape is not static",
                              match_fold_splat,    rewrite_fold,
                              TRAIT_FOLD,          .depth = 1};

const Rule fold_constant_rule = {
    "T(constant) -> constant",
    "it is over fold-limit; the data is elided; the constant is no splat and has other users",
    match_fold_constant, rewrite_fold, .depth = 1};

const Rule fold_shared_constant_rule = {
    "T(constant) -> a second constant, when the first has other users",
    "it is over fold-limit; the data is elided",
    match_fold_shared_constant,
    rewrite_fold,
    TRAIT_DUPLICATES_CONSTANT,
    .depth = 1};

static Verdict match_fold_iota(Match *match)
{
    const Value *iota = &match->root->results[0];
    bool feeds_transpose = false;
    FOR_EACH_USE (use, iota)
        feeds_transpose |= match_is_transpose(match, use->user);
    if (!feeds_transpose)
        return UNRELATED(match, "%s feeds no transpose", value_text(iota).text);
    const Type *element = iota->type->element;
    ElementLayout layout;
    if (element->scalar == SCALAR_QUANTIZED || !element_layout(element, &layout) ||
        layout.bits == 1)
        return DECLINE(match, "%.*s cannot count", SPAN_ARG(element->spelling));
    return require_within_limits(match, iota);
}

static void rewrite_fold_iota(Rewriter *rewriter, const Match *match)
{
    Op *iota = match->root;
    const Type *type = iota->results[0].type;
    int64_t axis = 0;
    op_int(iota, FIELD_AXIS, &axis);
    if (!literal_print_iota(&rewriter->literal, type, (int)axis))
        rewriter->failure = "the iota's elements cannot be written";
    Draft draft = draft_constant(rewriter, iota, buffer_span(&rewriter->literal), type,
                                 spell_attributes(rewriter, iota, "iota_dimension"));
    draft_replace(&draft);
}

const Rule fold_iota_rule = {"iota that feeds a transpose -> constant", "it is over fold-limit",
                             match_fold_iota, rewrite_fold_iota, .depth = 0};
