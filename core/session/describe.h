/* The pattern catalogue in words, for `help`, `permscope patterns` and the manual. */
#pragma once

#include "core/rewrite/pattern.h"

/* A line for each chosen pattern: its name, sets and formula. */
void describe_patterns(Buffer *out, const bool chosen[MAX_PATTERNS]);
/* Its formula, guards, sets and upstream counterpart, and an example before and after. */
void describe_pattern(Buffer *out, const Pattern *pattern);
/* The manual's page share/doc/patterns.md. */
void describe_patterns_markdown(Buffer *out);
