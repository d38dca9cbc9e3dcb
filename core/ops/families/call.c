/* Calls and returns, which are held to their function's signature. */
#include "core/ir/names.h"
#include "core/ops/verify/verifier.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

/* The list of a func.func's result types, each perhaps with attributes. False for other ops. */
static bool find_result_types(const Op *function, Span *types)
{
    if (!function || !span_is_any(op_name(function), "func.func|func|builtin.func"))
        return false;
    Span rest = op_body(function);
    if (function->generic && !op_attribute(function, "function_type|type", &rest))
        return false;
    rest = alias_resolve(op_scope(function), rest);
    *types = (Span){span_end(rest), 0};
    for (Span token; next_token(&rest, &token);) {
        if (!span_is(token, "->"))
            continue;
        const char *first = skip_trivia(rest.data, span_end(rest));
        const char *after = skip_type(first, span_end(rest));
        if (peek(first, span_end(rest)) == '(')
            *types = group_contents(rest);
        else if (after)
            *types = span_between(first, after);
        break;
    }
    return true;
}

static bool has_type(Verifier *verifier, const Value *value, const Type *declared,
                     const Scope *function)
{
    return !value->type || value->type_guessed || !declared || type_equal(value->type, declared) ||
           refuse(verifier, "%s is %s where @%.*s has %s", value_text(value).text,
                  shown_type(value->type).text, SPAN_ARG(function->symbol),
                  shown_type(declared).text);
}

/* A return's operands, or a call's results. */
static bool match_function_results(Verifier *verifier, const Scope *function)
{
    const Op *op = verifier->op;
    const bool returns = op->def->kind == OP_RETURN;
    const size_t given = returns ? op->operand_count : op->result_count;
    Span rest;
    if (!find_result_types(function->function, &rest))
        return true;
    size_t count = 0;
    for (Span item; next_item(&rest, &item); count++) {
        const char *after = skip_type(item.data, span_end(item));
        if (after && count < given &&
            !has_type(verifier, returns ? op_operand(op, count) : &op->results[count],
                      type_read(function, span_between(item.data, after)), function))
            return false;
    }
    /* The text may leave all of a call's results unnamed. */
    return count == given || (!returns && !given) ||
           refuse(verifier, "the number of results of @%.*s is %zu, not %zu",
                  SPAN_ARG(function->symbol), count, given);
}

static bool verify_return(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Scope *scope = op_scope(op);
    return has_results(verifier, 0) &&
           (!has_trait(verifier, LEAVES_FUNCTION) || op_parent(op) != scope->function ||
            match_function_results(verifier, scope));
}

/* A fragment may call a function that it does not hold. */
static bool verify_call(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Scope *callee = call_target(op);
    if (!callee)
        return true;
    const Block *entry = callee->body->first;
    if (entry->argument_count != op->operand_count)
        return refuse(verifier, "the number of arguments of @%.*s is %u, not %u",
                      SPAN_ARG(callee->symbol), entry->argument_count, op->operand_count);
    for (size_t i = 0; i < op->operand_count; i++)
        if (!has_type(verifier, op_operand(op, i), entry->arguments[i]->type, callee))
            return false;
    return match_function_results(verifier, callee);
}

const Family return_family = {
    "return",
    "a return",
    .is_variadic = true,
    .traits = COUNTS_RESULTS | TAKES_ANY_TYPES,
    .verify = verify_return,
};

const Family call_family = {
    "call",
    "a call",
    .is_variadic = true,
    .traits = HAS_EFFECTS | COUNTS_RESULTS | TAKES_ANY_TYPES,
    .verify = verify_call,
};
