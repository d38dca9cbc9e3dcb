/* What the two passes over a `rule` entry share. Each reports its first error through the scanner,
 * and then gives NULL or false. */
#pragma once

#include "core/ops/registry.h"
#include "core/ops/registry/rule_scanner.h"
#include "core/rewrite/language/syntax.h"

typedef struct Parser {
    Scanner *scanner;
    Arena *arena; /* gets the tree */
    OpRegistry *ops;
    int nesting;
    const char *taken_end;   /* of the last token taken */
    VEC(Variable) variables; /* of the rule at hand; the owner frees it */
} Parser;

/* parser.c */

Term *parse_term(Parser *parser);
Expr *parse_expression(Parser *parser);
/* A string, without its quotes. */
bool parse_string(Parser *parser, Span *contents);

/* resolve.c */

/* Binds the variables, finds the ops, fields and functions, and checks every sort. The right
 * side may be NULL. */
bool resolve_rule(Parser *parser, WrittenRule *rule);
