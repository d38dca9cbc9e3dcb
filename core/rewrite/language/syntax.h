/* A rule as it was written (share/doc/rules.md). parser.c makes the tree and resolve.c gives its
 * names their meanings. Its spans point into the rule file, and its context owns all of it. */
#pragma once

#include "core/rewrite/language/fields.h"
#include "core/rewrite/pattern.h"

enum { MAX_RULE_NESTING = 64, MAX_RULE_OPS = 256, MAX_VARIABLES = 1024, NO_VARIABLE = -1 };

typedef enum ExprKind {
    EXPR_NUMBER,
    EXPR_VARIABLE,
    EXPR_LIST,
    EXPR_INDEX, /* a[b] */
    EXPR_CALL,  /* of a function or an operator */
    EXPR_AND,
    EXPR_OR,
    EXPR_NOT,
} ExprKind;

typedef struct Expr Expr;
struct Expr {
    ExprKind kind;
    Sort sort;
    Span text;
    Span name; /* of a variable, function or operator */
    int64_t number;
    const struct Function *function;
    Expr *first, *next; /* its arguments; the argument after it */
    int count, height;
    int variable; /* the one that it reads */
    int captures; /* on the left side: the variable that gets the field's value at this place */
};

/* `name = value` in braces, or the second argument of T. */
typedef struct FieldTerm FieldTerm;
struct FieldTerm {
    Span name;
    RuleField field;
    Expr *value;
    FieldTerm *next;
};

/* An op with its operands, or a variable that stands for any value. */
typedef struct Term Term;
struct Term {
    Span text;
    Span label;       /* the variable, or the name before the colon */
    Span op_name;     /* empty for a variable */
    const OpDef *def; /* NULL for T and for a variable */
    Term *first, *next;
    size_t operand_count;
    bool has_rest; /* `...` follows its operands */
    FieldTerm *fields;
    Span reason; /* on the left side: what to say where this op is missing */
    int variable;
    int slot; /* of an op: its place among those of its side, outermost first */
    const Term *parent;
    const Term *model; /* on the right side: the left side's op that it is a changed copy of */
    bool is_single;    /* on the left side: a condition asks for one_use of it */
    bool is_read;      /* on the left side: the right side uses its result */
    int copies;        /* on the left side: how many ops have it as their model */
};

/* A field of the left side that is not a new variable, so its value has to equal `expected`. */
typedef struct Equation Equation;
struct Equation {
    const Term *term;
    const FieldTerm *field;
    const Expr *expected;
    Equation *next;
};

typedef struct Condition Condition;
struct Condition {
    Expr *test;
    Span reason; /* without its quotes; empty for the usual one */
    Condition *next;
};

typedef struct Variable {
    Span name; /* empty for one that only an equation reads */
    Sort sort;
    bool is_computed_with; /* and not only handed on */
} Variable;

struct WrittenRule {
    Span text; /* the whole entry */
    Term *left, *right;
    Equation *equations;
    Condition *conditions;
    const Variable *variables;
    int variable_count;
    const Term **left_ops, **right_ops; /* by Term.slot */
    int left_count, right_count;
    int depth;
};

static inline bool term_is_op(const Term *term)
{
    return term->op_name.length > 0;
}

static inline bool term_is_transpose(const Term *term)
{
    return term_is_op(term) && !term->def;
}

/* Whether the term, in a rule for `dialect`, takes such an op. */
static inline bool term_takes(const Term *term, Dialect dialect, const OpDef *def)
{
    return term->def ? term->def == def : op_def_fits(def, dialect, OP_TRANSPOSE);
}

/* The place of the named variable, or NO_VARIABLE. */
int variable_find(const Variable *variables, int count, Span name);
/* Takes the text before the next `{name}` off a reason, and that name. False at its end. */
bool reason_next_piece(Span *reason, Span *text, Span *name);
