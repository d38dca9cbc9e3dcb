/* Changes the layout of one value that a while carries or an if yields. */
#include "core/rewrite/rules/relayout.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

enum { WHILE_BODY = 1 };

static Op *terminator_of(const Op *op, size_t region)
{
    return block_last(op_entry(op, region));
}

static bool is_loop(const Op *op)
{
    return op_kind(op) == OP_WHILE;
}

static size_t first_yielding_region(const Op *op)
{
    return is_loop(op) ? WHILE_BODY : 0;
}

static Verdict require_same_type(Match *match, const Value *value, const Value *result)
{
    if (type_equal(value->type, result->type) && !value->uses_unsure)
        return VERDICT_MATCHED;
    return DECLINE(match, "%s does not have exactly the type of %s", value_text(value).text,
                   value_text(result).text);
}

/* Result match->index, and all that feeds it, can be transposed by `perm`. */
static Verdict require_movable(Match *match, const Op *op, const Perm *perm)
{
    const size_t index = match->index;
    const Value *result = &op->results[index];
    const bool loops = is_loop(op);
    for (size_t region = 0; region < op->region_count; region++) {
        const Block *block = op_entry(op, region);
        const Op *terminator = terminator_of(op, region);
        const bool yields = region >= first_yielding_region(op);
        if (block->next || !op_is_return(terminator) ||
            (yields && terminator->operand_count != op->result_count) ||
            (loops && block->argument_count != op->result_count))
            return DECLINE(match, "a region of %s is not one plain block", op_text(op).text);
        if (loops)
            REQUIRE(require_same_type(match, block->arguments[index], result));
        if (yields)
            REQUIRE(require_same_type(match, op_operand(terminator, index), result));
    }
    if (loops)
        REQUIRE(require_same_type(match, op_operand(op, index), result));
    return require_transposable(match, result, perm);
}

/* The label with another type for one argument. The custom form's label has none. */
static Span relabel(Rewriter *rewriter, const Block *block, size_t index, const Type *type)
{
    const Span label = block->label;
    Span item = {0};
    Span name;
    Span colon;
    Span rest = group_contents(label);
    for (size_t i = 0; i <= index; i++)
        if (!next_item(&rest, &item))
            return label;
    if (!next_token(&item, &name) || !next_token(&item, &colon))
        return label;
    const char *old = skip_trivia(item.data, span_end(item));
    const char *after = skip_type(old, span_end(item));
    Buffer *text = rewriter_text(rewriter);
    buffer_add(text, span_between(label.data, old));
    buffer_add(text, type->spelling);
    buffer_add(text, span_between(after ? after : old, span_end(label)));
    return arena_span(&rewriter->journal.module->ops, buffer_span(text));
}

/* The block's ops go on seeing the old layout, through a transpose at its start. */
static void move_argument(const Site *outside, const Block *block, size_t index, const Perm *perm)
{
    Rewriter *rewriter = outside->rewriter;
    Value *argument = block->arguments[index];
    const Type *old = argument->type;
    const Type *moved = type_permuted(op_scope(outside->before), old, perm);
    journal_retype(&rewriter->journal, argument, moved, relabel(rewriter, block, index, moved));
    if (!argument->uses)
        return;
    const Perm back = perm_inverse(perm);
    Draft draft = draft_transpose(&(Site){rewriter, block_first(block), outside->style}, argument,
                                  &back, old, SPAN(""));
    Op *transpose = draft_insert(&draft);
    while (transpose->operands[0].next)
        journal_rebind(&rewriter->journal, transpose->operands[0].next, &transpose->results[0]);
}

static void move_yield(const Site *outside, Op *terminator, size_t index, const Perm *perm)
{
    Draft draft = draft_of(outside->rewriter, terminator, terminator);
    draft.operands[index] = make_transposed(&(Site){outside->rewriter, terminator, outside->style},
                                            draft.operands[index], perm);
    draft_replace(&draft);
}

static void move_result(const Site *site, size_t index, const Perm *perm, const Op *hoisted)
{
    Op *op = site->before;
    Draft draft = draft_of(site->rewriter, op, op);
    if (is_loop(op)) {
        draft.operands[index] = make_transposed(site, draft.operands[index], perm);
        for (size_t region = 0; region < op->region_count; region++)
            move_argument(site, op_entry(op, region), index, perm);
    }
    for (size_t region = first_yielding_region(op); region < op->region_count; region++)
        move_yield(site, terminator_of(op, region), index, perm);
    const Perm **perms = ARENA_NEW(&site->rewriter->scratch, const Perm *, op->result_count);
    perms[index] = perm;
    replace_relaid(site, &draft, perms, hoisted);
}

static void rewrite_sink(Rewriter *rewriter, const Match *match)
{
    const Perm inverse = perm_inverse(&match->perm);
    move_result(&(Site){rewriter, match->root, match->other}, match->index, &inverse, NULL);
}

static Verdict require_sinkable(Match *match)
{
    REQUIRE(require_exact_type(match, match->other));
    const Perm inverse = perm_inverse(&match->perm);
    return require_movable(match, match->root, &inverse);
}

static Verdict match_loop_operand(Match *match)
{
    const Value *initial = op_operand(match->root, match->index);
    match->other = moving_transpose_of(match, initial, &match->perm);
    return match->other ? require_sinkable(match) : VERDICT_UNRELATED;
}

static Verdict match_branch_results(Match *match)
{
    const Op *op = match->root;
    const Value *plain = NULL;
    match->other = NULL;
    for (size_t region = 0; region < op->region_count; region++) {
        const Op *terminator = terminator_of(op, region);
        if (!op_is_return(terminator) || match->index >= terminator->operand_count)
            return VERDICT_UNRELATED;
        const Value *value = op_operand(terminator, match->index);
        Perm perm;
        Op *transpose = moving_transpose_of(match, value, &perm);
        if (transpose && match->other && !perm_equal(&perm, &match->perm))
            return DECLINE(match, "the permutations differ: %s and %s",
                           perm_text(&match->perm).text, perm_text(&perm).text);
        if (transpose) {
            REQUIRE(require_exact_type(match, transpose));
            match->other = transpose;
            match->perm = perm;
        } else if (!value->type || !transposing_is_free(value)) {
            plain = value;
        }
    }
    if (match->other && plain)
        return DECLINE(match, "the other branch yields %s, which is not a transpose",
                       value_text(plain).text);
    return match->other ? require_sinkable(match) : VERDICT_UNRELATED;
}

/* The first result for which `attempt` matches; failing that, the first refusal. */
static Verdict match_some_result(Match *match, Verdict (*attempt)(Match *), const char *otherwise)
{
    Buffer *const reason = match->reason;
    const size_t count = match->root->result_count;
    size_t declined = count;
    match->reason = NULL;
    for (match->index = 0; match->index < count; match->index++) {
        const Verdict verdict = attempt(match);
        if (verdict == VERDICT_MATCHED)
            break;
        if (verdict == VERDICT_DECLINED && declined == count)
            declined = match->index;
    }
    match->reason = reason;
    if (match->index < count)
        return VERDICT_MATCHED;
    match->index = declined;
    return declined < count ? attempt(match) : UNRELATED(match, "%s", otherwise);
}

static Verdict match_sink_while(Match *match)
{
    return match_some_result(match, match_loop_operand, "no initial value is a transpose");
}

static Verdict match_sink_if(Match *match)
{
    return match_some_result(match, match_branch_results, "no branch yields a transpose");
}

static Verdict match_hoist(Match *match)
{
    REQUIRE(require_transpose_of(match, match->pattern->through));
    const Value *result = op_operand(match->root, 0);
    match->index = (size_t)(result - match->other->results);
    REQUIRE(require_exact_type(match, match->root));
    REQUIRE(require_users_transpose(match, result, &match->perm));
    return require_movable(match, match->other, &match->perm);
}

static void rewrite_hoist(Rewriter *rewriter, const Match *match)
{
    move_result(&(Site){rewriter, match->other, match->root}, match->index, &match->perm,
                match->root);
}

const Rule sink_while_rule = {
    "while(T(x, p)) { body(a) } -> T(while(x) { T(body(T(a, p)), inv(p)) }, p)",
    "the carried value's types are not all the same",
    match_sink_while,
    rewrite_sink,
    TRAIT_SINKS,
    .depth = 1};

const Rule hoist_while_rule = {
    "T(while(x) { body(a) }, p) -> while(T(x, p)) { T(body(T(a, inv(p))), p) }",
    "the result has a user that is not such a transpose",
    match_hoist,
    rewrite_hoist,
    TRAIT_HOISTS,
    .depth = 1};

const Rule sink_if_rule = {
    "if { T(x, p) } else { T(y, p) } -> T(if { x } else { y }, p)",
    "the permutations differ; a branch yields neither a transpose nor a splat",
    match_sink_if,
    rewrite_sink,
    TRAIT_SINKS,
    .depth = 1};

const Rule hoist_if_rule = {"T(if { x } else { y }, p) -> if { T(x, p) } else { T(y, p) }",
                            "the result has a user that is not such a transpose",
                            match_hoist,
                            rewrite_hoist,
                            TRAIT_HOISTS,
                            .depth = 1};
