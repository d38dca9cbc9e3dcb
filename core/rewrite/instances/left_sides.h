/* A pattern in C has no left side to draw instances from, and a derived one has no example. Each
 * can be made of the other. */
#pragma once

#include "core/rewrite/context.h"

/* The ops at %r, as deep as the pattern looks. NULL if the rule language cannot say them. */
const WrittenRule *left_side_of_example(Context *context, const Pattern *pattern, Span example);
/* A function in which the pattern applies at %r; nothing if none is found. */
void example_from_left_side(Buffer *out, Context *context, const Pattern *pattern);
