/* The variables of a rule, and the sort of each expression over them. */
#include "core/rewrite/language/functions.h"
#include "core/rewrite/language/resolver.h"

int find_variable(const Resolver *resolver, Span name)
{
    const Parser *parser = resolver->parser;
    return variable_find(parser->variables.at, (int)parser->variables.count, name);
}

bool add_variable(Resolver *resolver, Span at, Variable variable, int *place)
{
    Parser *parser = resolver->parser;
    *place = (int)parser->variables.count;
    VEC_PUSH(parser->variables, variable);
    return *place < MAX_VARIABLES ||
           scanner_fail(resolver->scanner, at, "a rule has at most %d variables", MAX_VARIABLES);
}

bool require_sort(Resolver *resolver, Span text, Sort sort, Sort wanted)
{
    if (sort == wanted)
        return true;
    Buffer shown = {0};
    print_rule_text(&shown, text);
    scanner_fail(resolver->scanner, text, "%s is %s, and %s belongs here", buffer_text(&shown),
                 sort_title(sort), sort_title(wanted));
    buffer_free(&shown);
    return false;
}

bool read_variable(Resolver *resolver, Span name, int *place)
{
    *place = find_variable(resolver, name);
    if (*place != NO_VARIABLE)
        return true;
    Suggestions nearest = {.typed = name};
    for (size_t i = 0; i < resolver->parser->variables.count; i++)
        if (resolver->parser->variables.at[i].name.length)
            suggestions_offer(&nearest, resolver->parser->variables.at[i].name);
    Buffer advice = {0};
    suggestions_add(&nearest, &advice);
    scanner_fail(resolver->scanner, name, "the variable '%.*s' is not bound by the left side%s",
                 SPAN_ARG(name), buffer_text(&advice));
    buffer_free(&advice);
    return false;
}

Sort sort_of_variable(const Resolver *resolver, int place)
{
    return resolver->parser->variables.at[place].sort;
}

/* The first argument that the row does not take, with the sort that it would; else NULL. */
static const Expr *first_misfit(const Function *function, const Expr *call, Sort *wanted)
{
    int place = 0;
    for (const Expr *argument = call->first; argument; argument = argument->next, place++) {
        *wanted = place < function->count ? function->parameters[place] : SORT_LIST;
        if (argument->sort != *wanted &&
            (place < function->count || argument->sort != SORT_INTEGER))
            return argument;
    }
    return NULL;
}

static bool fail_unknown_function(Resolver *resolver, Span name)
{
    Suggestions nearest = {.typed = name};
    for (size_t i = 0; function_at(i); i++)
        if (strlen(function_at(i)->name) > 2 &&
            (!i || strcmp(function_at(i)->name, function_at(i - 1)->name) != 0))
            suggestions_offer(&nearest, span_of(function_at(i)->name));
    return scanner_fail_unknown(resolver->scanner, "function", &nearest);
}

static bool resolve_call(Resolver *resolver, Expr *call)
{
    const Function *named = NULL;
    const Expr *misfit = NULL; /* the one furthest right, so of the row that came nearest */
    Sort wanted = SORT_INTEGER;
    for (size_t i = 0; function_at(i); i++) {
        const Function *function = function_at(i);
        if (function->name[0] != call->name.data[0] || !span_is(call->name, function->name))
            continue;
        named = function;
        if (call->count < function->count ||
            (call->count > function->count && !function->takes_more_lists))
            continue;
        Sort sort;
        const Expr *argument = first_misfit(function, call, &sort);
        if (!argument) {
            call->function = function;
            call->sort = function->result;
            return true;
        }
        if (!misfit || argument->text.data > misfit->text.data) {
            misfit = argument;
            wanted = sort;
        }
    }
    if (misfit)
        return require_sort(resolver, misfit->text, misfit->sort, wanted);
    if (!named)
        return fail_unknown_function(resolver, call->name);
    return scanner_fail(resolver->scanner, call->name, "%s takes %s%d argument%s, not %d",
                        named->name, named->takes_more_lists ? "at least " : "", named->count,
                        named->count == 1 ? "" : "s", call->count);
}

static bool resolve_index(Resolver *resolver, Expr *expr, const Expr *list, const Expr *index)
{
    expr->sort = index->sort == SORT_LIST   ? list->sort
                 : list->sort == SORT_LISTS ? SORT_LIST
                                            : SORT_INTEGER;
    return (list->sort == SORT_LISTS ||
            require_sort(resolver, list->text, list->sort, SORT_LIST)) &&
           (index->sort == SORT_LIST ||
            require_sort(resolver, index->text, index->sort, SORT_INTEGER));
}

static bool require_arguments(Resolver *resolver, const Expr *expr, Sort wanted)
{
    for (const Expr *argument = expr->first; argument; argument = argument->next)
        if (!require_sort(resolver, argument->text, argument->sort, wanted))
            return false;
    return true;
}

static bool resolve_expr(Resolver *resolver, Expr *expr)
{
    for (Expr *argument = expr->first; argument; argument = argument->next) {
        if (!resolve_expr(resolver, argument))
            return false;
        if (argument->variable != NO_VARIABLE && expr->kind != EXPR_LIST)
            resolver->parser->variables.at[argument->variable].is_computed_with = true;
    }
    switch (expr->kind) {
    case EXPR_NUMBER:
        return true;
    case EXPR_VARIABLE:
        if (!read_variable(resolver, expr->name, &expr->variable))
            return false;
        expr->sort = sort_of_variable(resolver, expr->variable);
        return true;
    case EXPR_LIST:
        expr->sort = expr->first && expr->first->sort == SORT_LIST ? SORT_LISTS : SORT_LIST;
        return require_arguments(resolver, expr, expr->sort - 1);
    case EXPR_INDEX:
        return expr->first && expr->first->next &&
               resolve_index(resolver, expr, expr->first, expr->first->next);
    case EXPR_CALL:
        return resolve_call(resolver, expr);
    default:
        expr->sort = SORT_CONDITION;
        return require_arguments(resolver, expr, SORT_CONDITION);
    }
}

bool resolve_as(Resolver *resolver, Expr *expr, Sort wanted)
{
    return resolve_expr(resolver, expr) && require_sort(resolver, expr->text, expr->sort, wanted);
}
