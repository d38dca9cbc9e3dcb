/* What `rules check` found, as a file to keep. */
#pragma once

#include "core/analysis/rule_check.h"

/* The counterexample of a wrong rule, or a lit test of one that holds. The test needs no other
 * file, and its CHECK lines take any value names, so another compiler can be held to it. */
void export_rule_test(Buffer *out, const RewriteOptions *options, const RuleCheck *check);
/* The command that loads the file, with its text attached. */
void export_rule_file(Buffer *out, const RuleFile *file);
