/* A small module for each pattern, shown by `permscope patterns NAME`. */
#pragma once

#include "core/rewrite/context.h"

/* One function in which the pattern matches at %r. */
void pattern_example(Buffer *out, Context *context, const Pattern *pattern);
