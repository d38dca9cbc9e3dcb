/* Matches a written rule's left side and conditions. */
#pragma once

#include "core/rewrite/language/evaluate.h"
#include "core/rewrite/match.h"

/* What a match of a written rule holds. It is large, so left_side_match sets only what it uses. */
typedef struct Found {
    Match *match;
    const WrittenRule *rule;
    Evaluator evaluator;
    const Op *transpose;   /* the first that T matched, or NULL */
    Op *ops[MAX_RULE_OPS]; /* by Term.slot */
    Binding bindings[MAX_VARIABLES];
} Found;

/* The first part: the ops are there. It allocates nothing. */
Verdict left_side_find_ops(Found *found, Match *match);
/* The second: their fields fit, and the conditions hold. The values go to `arena`. */
Verdict left_side_test(Found *found, Arena *arena);
