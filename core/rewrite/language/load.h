/* Makes patterns of the `rule` entries of a file. */
#pragma once

#include "core/rewrite/context.h"

/* In the catalogue, these stand for the rule of that name in share/rules/patterns, of depth 1 or 2.
 * They have the built-in rules read when one might match. */
extern const Rule written_rule, deep_written_rule;

/* Adds them to the context; a built-in one takes the place of what stood for it. On
 * false, with a located error, the context has some of them and is fit only to be freed. */
bool load_rules(Context *context, const RuleFile *file, bool is_built_in, Buffer *errors);
/* A left side alone, which the context owns; NULL if the text is none. */
const WrittenRule *read_left_side(Context *context, Span text);
