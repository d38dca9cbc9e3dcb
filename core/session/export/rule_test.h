/* What `rules check` found, as a file to keep. */
#pragma once

#include "core/analysis/rule_check.h"

/* The counterexample of a wrong rule, or a lit test of one that holds. The test needs no other
 * file, and its CHECK lines take any value names, so another compiler can be held to it. */
void export_rule_test(Buffer *out, const RewriteOptions *options, const RuleCheck *check);
/* The commands that load the user's rule files, with their texts attached. */
void export_rule_files(Buffer *out, const Context *context);
