/* The pattern catalogue in words, for `help`, `permscope patterns` and the manual. */
#pragma once

#include "core/rewrite/choice.h"

/* A line for each chosen pattern: its name, sets and formula. */
void describe_patterns(Buffer *out, const Patterns *chosen);
/* Its formula, guards, sets and upstream counterpart, and an example before and after. */
void describe_pattern(Buffer *out, Context *context, const Pattern *pattern);
/* The manual's page share/doc/patterns.md. */
void describe_patterns_markdown(Buffer *out, const Context *context);
