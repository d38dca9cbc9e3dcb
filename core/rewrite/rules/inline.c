/* No pattern looks through a call, and JAX wraps even relu in one. */
#include "core/rewrite/rules/rules.h"

enum { MAX_INLINED_OPS = 32 };

static bool touches_transpose(const Op *call, const Block *body)
{
    for (size_t i = 0; i < call->operand_count; i++)
        if (op_is_transpose(op_operand(call, i)->op))
            return true;
    for (size_t i = 0; i < call->result_count; i++)
        FOR_EACH_USE (use, &call->results[i])
            if (op_is_transpose(use->user))
                return true;
    size_t seen = 0;
    for (const Op *op = block_first(body); op && seen++ < MAX_INLINED_OPS; op = op_next(op))
        if (op_is_transpose(op))
            return true;
    return false;
}

static bool is_local_to(const Value *value, const Op *user)
{
    return value->op ? value->op->block == user->block && op_precedes(value->op, user)
                     : value_block(value) == user->block;
}

static Verdict require_simple_body(Match *match, const Scope *callee)
{
    const Block *body = callee->body->first;
    size_t count = 0;
    FOR_EACH_OP (op, body) {
        if (count++ > MAX_INLINED_OPS)
            return DECLINE(match, "@%.*s has more than %d ops", SPAN_ARG(callee->symbol),
                           MAX_INLINED_OPS);
        bool simple = op_next(op) ? op_is_pure(op) && !op->region_count : op_is_return(op);
        for (size_t i = 0; i < op->operand_count; i++)
            simple &= is_local_to(op_operand(op, i), op);
        if (!simple)
            return DECLINE(match, "%s in @%.*s is not a known pure op without regions",
                           op_text(op).text, SPAN_ARG(callee->symbol));
    }
    if (!count || body->next)
        return DECLINE(match, "@%.*s is not one block", SPAN_ARG(callee->symbol));
    return VERDICT_MATCHED;
}

static bool signature_fits(const Op *call, const Block *body)
{
    const Op *end = block_last(body);
    bool fits =
        call->operand_count == body->argument_count && call->result_count == end->operand_count;
    for (size_t i = 0; fits && i < call->operand_count; i++)
        fits = type_equal(op_operand_type(call, i), body->arguments[i]->type);
    for (size_t i = 0; fits && i < call->result_count; i++)
        fits = type_equal(call->results[i].type, op_operand_type(end, i));
    return fits;
}

static Verdict match_inline(Match *match)
{
    const Op *call = match->root;
    const Scope *callee = call_target(call);
    if (!callee || !callee->body)
        return UNRELATED(match, "the function that %s calls is not in the file",
                         op_text(call).text);
    if (!touches_transpose(call, callee->body->first))
        return UNRELATED(match, "no transpose is next to %s or inside it", op_text(call).text);
    REQUIRE(require_simple_body(match, callee));
    if (!signature_fits(call, callee->body->first))
        return DECLINE(match, "the types of %s are not those of @%.*s", op_text(call).text,
                       SPAN_ARG(callee->symbol));
    return VERDICT_MATCHED;
}

static void rewrite_inline(Rewriter *rewriter, const Match *match)
{
    Op *call = match->root;
    const Block *body = call_target(call)->body->first;
    const Op *end = block_last(body);
    Map copies = {0};
    for (size_t i = 0; i < call->operand_count; i++)
        map_entry(&copies, POINTER_KEY(body->arguments[i]))->pointer = op_operand(call, i);
    for (const Op *op = block_first(body); op != end; op = op_next(op)) {
        Draft draft = draft_of(rewriter, op, call);
        for (size_t i = 0; i < op->operand_count; i++)
            draft.operands[i] = map_get(&copies, POINTER_KEY(op_operand(op, i)));
        const bool is_result = call->result_count == 1 && op->result_count == 1 &&
                               op_next(op) == end && op_operand(end, 0) == op->results;
        const Op *copy = draft_insert_as(&draft, is_result ? call : NULL);
        for (size_t i = 0; i < op->result_count; i++)
            map_entry(&copies, POINTER_KEY(&op->results[i]))->pointer = &copy->results[i];
    }
    for (size_t i = 0; i < call->result_count; i++)
        journal_replace(&rewriter->journal, &call->results[i],
                        map_get(&copies, POINTER_KEY(op_operand(end, i))));
    journal_erase(&rewriter->journal, call);
    map_free(&copies);
}

const Rule inline_rule = {
    "call @f(x) -> the ops of @f, when a transpose is next to the call or inside it",
    "@f is not one block of at most 32 known pure ops without regions", match_inline,
    rewrite_inline, .depth = 0};
