/* The values of a rule's expressions, and the words for a condition that fails. */
#pragma once

#include "core/rewrite/language/syntax.h"

/* One of the two, going by the variable's sort; both are NULL while it is not known. */
typedef struct Binding {
    Value *value;
    const Datum *datum;
} Binding;

typedef struct Evaluator {
    const WrittenRule *rule;
    Binding *bindings; /* by variable */
    Arena *arena;      /* gets the results */
    Buffer *reason;    /* NULL when nobody asks */
} Evaluator;

/* NULL, with the reason, if it has no value, as when an index is out of range. */
const Datum *evaluate(const Evaluator *evaluator, const Expr *expr);
/* Gives the variables that a field of the left side captures their values. False if its lists have
 * other lengths. */
bool bind_field(const Evaluator *evaluator, const Expr *pattern, const Datum *datum);

/* The text on one line, without comments. */
void print_rule_text(Buffer *out, Span text);
/* These write to the evaluator's reason, which must be there. */

/* "p == inv(q) is false: p = [1, 2, 0], q = [1, 2, 0]", or else the rule's own `reason`. */
void explain_condition(const Evaluator *evaluator, const Condition *condition);
/* A rule's own reason, with each `{name}` filled in. `test` is for `{why}`, and may be NULL. */
void explain_in_own_words(const Evaluator *evaluator, Span reason, const Expr *test);
