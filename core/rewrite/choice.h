/* Lists of patterns as users write them: names, sets and globs, with commas between. */
#pragma once

#include "core/base/suggest.h"
#include "core/rewrite/options.h"

/* "default", "sink", ... "all", "none", then NULL. */
const char *pattern_set_name(size_t index);
/* What a pattern needs to be in the set `nearest->typed`. 0 if it cannot join such a set, and then
 * `nearest` has been offered those that it can. */
unsigned pattern_sets_named(Suggestions *nearest);
bool pattern_is_listed(const Pattern *pattern, Span list);
/* Fills `chosen`, which starts empty, in the context's order. False, with `error` (may be NULL) and
 * `chosen` still empty, if an item means no pattern. */
bool patterns_choose(const Context *context, Span list, Patterns *chosen, Buffer *error);
/* Enables just those of the list. On false, as above, nothing has changed. */
bool options_choose(RewriteOptions *options, Span list, Buffer *error);
/* The enabled patterns as a short list: a set's name where one fits. */
void options_print_choice(Buffer *out, const RewriteOptions *options);
