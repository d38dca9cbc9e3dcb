/* Compares two modules that some other tool may have made of each other, function by function. */
#pragma once

#include "core/eval/check/check.h"
#include "core/rewrite/pattern.h"

/* The worst answer of any function: different, then not checked, then equal. */
CheckResult compare_values(const Module *before, const Module *after, CheckEffort effort,
                           const Progress *progress);
/* The same without where the two part, which takes another run of both. */
CheckResult compare_values_briefly(const Module *before, const Module *after, CheckEffort effort,
                                   const Progress *progress);
/* Writes, for each function, the answer, the ops that differ and the `steps` that make
 * those changes, and then the totals. `before` is rewritten on the way and ends as it began. */
CheckAnswer compare_report(Buffer *out, Module *before, const Module *after,
                           const RewriteOptions *steps, const Progress *progress);
/* The same as one JSON object. */
CheckAnswer compare_report_json(Buffer *out, Module *before, const Module *after,
                                const RewriteOptions *steps, const Progress *progress);
/* Just the ops that differ, as `-` and `+` lines under each function's name. Names and the order of
 * independent ops play no part. */
void compare_print_diff(Buffer *out, const Module *before, const Module *after);
/* Whether they have the same functions, with the same ops but for names, order, and dead or
 * repeated pure ops. */
bool modules_have_same_ops(const Module *a, const Module *b);
/* Whichever of two answers says more against equality. */
CheckAnswer worse_answer(CheckAnswer a, CheckAnswer b);
