/* What resolving a rule's terms (resolve.c) asks of resolve_expression.c. A function that gives
 * false has reported the error. */
#pragma once

#include "core/rewrite/language/parser.h"

typedef VEC(Term *) Terms;

typedef struct Resolver {
    Parser *parser;
    Scanner *scanner;
    WrittenRule *rule;
    Equation **last_equation;
    Terms left_ops, right_ops;
} Resolver;

/* NO_VARIABLE if it is not bound yet. */
int find_variable(const Resolver *resolver, Span name);
bool add_variable(Resolver *resolver, Span at, Variable variable, int *place);
/* Finds one that has to be bound. */
bool read_variable(Resolver *resolver, Span name, int *place);
Sort sort_of_variable(const Resolver *resolver, int place);
/* `text` is what has the sort. */
bool require_sort(Resolver *resolver, Span text, Sort sort, Sort wanted);
bool resolve_as(Resolver *resolver, Expr *expr, Sort wanted);
