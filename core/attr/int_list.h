/* Every spelling of a list of integers that an attribute has had. */
#pragma once

#include "core/ir/ir.h"

/* `3 : i64`, `[1, 2]`, `array<i64: 1, 2>` or `dense<...> : tensor<...>`, a splat written out. */
bool ints_read(const Scope *scope, Span text, Ints *ints);
