/* Whether a pattern keeps values, found out without a module: it is applied to instances of its
 * left side, and both sides are run. */
#pragma once

#include "core/base/progress.h"
#include "core/rewrite/instances/instances.h"
#include "core/rewrite/options.h"

typedef enum RuleVerdict { RULE_HOLDS, RULE_WRONG, RULE_NOT_CHECKED } RuleVerdict;

typedef struct RuleCheck {
    const Pattern *pattern;
    RuleVerdict verdict;
    bool interrupted;
    int64_t matched, equal; /* instances */
    Coverage coverage;      /* of a written rule */
    Buffer detail;          /* one inert line: what differs, or why it was not checked */
    /* If it is wrong: the smallest module that shows it at %r, and what the pattern makes of it,
     * which is empty if that does not verify. */
    Buffer counterexample, rewritten;
    VEC(char *) cases; /* some of the instances on which it held */
} RuleCheck;

/* The caller calls rule_check_free. */
RuleCheck rule_check(const RewriteOptions *options, const Pattern *pattern,
                     const Progress *progress);
void rule_check_free(RuleCheck *check);

/* "holds", "wrong" or "not checked" */
const char *rule_verdict_name(RuleVerdict verdict);
/* How far the instances go, as one line without its end. */
void rule_check_print_bound(Buffer *out, const RuleCheck *check);
/* The verdict's line, and the counterexample if there is one. It is inert. */
void rule_check_print(Buffer *out, const RuleCheck *check);
