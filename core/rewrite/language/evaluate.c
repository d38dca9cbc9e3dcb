#include "core/rewrite/language/evaluate.h"

#include "core/ir/names.h"
#include "core/rewrite/language/functions.h"
#include "core/text/lexer.h"

void print_rule_text(Buffer *out, Span text)
{
    bool follows_blank = false;
    for (Span line; span_split(&text, '\n', &line); follows_blank = true) {
        const char *comment = memchr(line.data, '#', line.length);
        for (const char *at = line.data; at < (comment ? comment : span_end(line)); at++) {
            if (!is_white(*at) && follows_blank)
                buffer_add_char(out, ' ');
            follows_blank = is_white(*at);
            if (!follows_blank)
                buffer_add_char(out, *at);
        }
    }
}

static const Datum *item_at(const Evaluator *evaluator, const Expr *expr, const Datum *list,
                            int64_t index)
{
    if (index >= 0 && index < list->number)
        return &list->items[index];
    Buffer *reason = evaluator->reason;
    if (reason) {
        print_rule_text(reason, expr->text);
        buffer_printf(reason, " has no value: index %lld is out of range for ", (long long)index);
        print_rule_text(reason, expr->first->text);
        buffer_add_text(reason, " = ");
        datum_print(reason, list);
    }
    return NULL;
}

static const Datum *evaluate_index(const Evaluator *evaluator, const Expr *expr)
{
    const Datum *list = evaluate(evaluator, expr->first);
    const Datum *index = list ? evaluate(evaluator, expr->first->next) : NULL;
    if (!index || !index->items)
        return index ? item_at(evaluator, expr, list, index->number) : NULL;
    Datum *picked = datum_list(evaluator->arena, index->number);
    for (int64_t i = 0; i < index->number; i++) {
        const Datum *item = item_at(evaluator, expr, list, index->items[i].number);
        if (!item)
            return NULL;
        picked->items[i] = *item;
    }
    return picked;
}

static const Datum *evaluate_list(const Evaluator *evaluator, const Expr *expr)
{
    Datum *list = datum_list(evaluator->arena, expr->count);
    Datum *next = list->items;
    for (const Expr *item = expr->first; item; item = item->next) {
        const Datum *datum = evaluate(evaluator, item);
        if (!datum)
            return NULL;
        *next++ = *datum;
    }
    return list;
}

static const Datum *evaluate_call(const Evaluator *evaluator, const Expr *call)
{
    Binding *const arguments = ARENA_NEW(evaluator->arena, Binding, call->count);
    Binding *next = arguments;
    for (const Expr *argument = call->first; argument; argument = argument->next, next++) {
        if (argument->sort == SORT_VALUE)
            next->value = evaluator->bindings[argument->variable].value;
        else
            next->datum = evaluate(evaluator, argument);
        if (!next->value && !next->datum)
            return NULL;
    }
    return call->function->run(&(Invocation){evaluator, call, arguments});
}

const Datum *evaluate(const Evaluator *evaluator, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        return datum_integer(evaluator->arena, expr->number);
    case EXPR_VARIABLE:
        return expr->variable == NO_VARIABLE ? NULL : evaluator->bindings[expr->variable].datum;
    case EXPR_LIST:
        return evaluate_list(evaluator, expr);
    case EXPR_INDEX:
        return evaluate_index(evaluator, expr);
    case EXPR_CALL:
        return evaluate_call(evaluator, expr);
    default:
        break;
    }
    const Datum *first = evaluate(evaluator, expr->first);
    if (first && expr->kind == EXPR_NOT)
        return datum_integer(evaluator->arena, !first->number);
    const bool is_settled = !first || first->number == (expr->kind == EXPR_OR);
    return is_settled ? first : evaluate(evaluator, expr->first->next);
}

bool bind_field(const Evaluator *evaluator, const Expr *pattern, const Datum *datum)
{
    if (pattern->captures != NO_VARIABLE)
        evaluator->bindings[pattern->captures].datum = datum;
    if (pattern->captures != NO_VARIABLE || pattern->kind != EXPR_LIST)
        return true;
    bool fits = datum->number == pattern->count;
    const Datum *next = datum->items;
    for (const Expr *item = pattern->first; fits && item; item = item->next)
        fits = bind_field(evaluator, item, next++);
    return fits;
}

static void print_binding(Buffer *out, const Binding *binding)
{
    if (binding->value)
        value_print(out, binding->value);
    else if (binding->datum)
        datum_print(out, binding->datum);
}

/* Each variable once, and in place of an op's name what is asked of it. */
static void print_values(const Evaluator *evaluator, const Expr *expr, size_t start)
{
    Buffer *out = evaluator->reason;
    const bool asks_of_op =
        expr->kind == EXPR_CALL && expr->count == 1 && expr->first->sort == SORT_VALUE;
    if (expr->kind != EXPR_VARIABLE && !asks_of_op) {
        for (const Expr *argument = expr->first; argument; argument = argument->next)
            print_values(evaluator, argument, start);
        return;
    }
    Buffer phrase = {0};
    if (asks_of_op && expr->function->describe) {
        expr->function->describe(&phrase, evaluator->bindings[expr->first->variable].value);
    } else {
        const Evaluator quiet = {evaluator->rule, evaluator->bindings, evaluator->arena, NULL};
        const Binding binding = asks_of_op ? (Binding){.datum = evaluate(&quiet, expr)}
                                           : evaluator->bindings[expr->variable];
        print_rule_text(&phrase, expr->text);
        buffer_add_text(&phrase, binding.value || binding.datum ? " = " : " has no value");
        print_binding(&phrase, &binding);
    }
    if (!strstr(buffer_text(out) + start, buffer_text(&phrase)))
        buffer_printf(out, "%s%s", out->length > start ? ", " : "", buffer_text(&phrase));
    buffer_free(&phrase);
}

/* Of conditions joined by `and`, the first that is false. */
static const Expr *failed_part(const Evaluator *evaluator, const Expr *test)
{
    while (test->kind == EXPR_AND)
        test = evaluate(evaluator, test->first)->number ? test->first->next : test->first;
    return test;
}

void explain_in_own_words(const Evaluator *evaluator, Span reason, const Expr *test)
{
    const WrittenRule *rule = evaluator->rule;
    for (Span text, name; reason_next_piece(&reason, &text, &name);) {
        buffer_add(evaluator->reason, text);
        const int variable =
            name.length ? variable_find(rule->variables, rule->variable_count, name) : NO_VARIABLE;
        if (variable != NO_VARIABLE)
            print_binding(evaluator->reason, &evaluator->bindings[variable]);
        else if (name.length && test)
            print_values(evaluator, failed_part(evaluator, test), evaluator->reason->length);
    }
}

void explain_condition(const Evaluator *evaluator, const Condition *condition)
{
    Buffer *out = evaluator->reason;
    if (condition->reason.length) {
        explain_in_own_words(evaluator, condition->reason, condition->test);
        return;
    }
    const Expr *part = failed_part(evaluator, condition->test);
    print_rule_text(out, part->text);
    buffer_add_text(out, " is false: ");
    const size_t start = out->length;
    print_values(evaluator, part, start);
    if (out->length == start)
        buffer_truncate(out, start - strlen(": "));
}
