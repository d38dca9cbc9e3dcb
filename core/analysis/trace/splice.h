/* Moves the text of ops that have a symbol, such as functions, out of and into a module's text. */
#pragma once

#include "core/analysis/trace/dumps.h"
#include "core/base/buffer.h"

/* Each dump takes the place of the op with its symbol, or else goes at the end. With
 * `only_missing`, an op that is there already stays. `text` must be readable. */
void splice_dumps(Buffer *text, const Dumps *dumps, bool only_missing);
/* Whether an op with that symbol stands inside another op. */
bool is_nested_symbol(Span text, Span symbol);
/* The op with that symbol, with its aliases written out. False unless there is just one. */
bool cut_out_symbol(Buffer *out, Span text, Span symbol);
