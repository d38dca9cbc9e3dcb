/* The `-` and `+` lines that records and patches are made of. */
#pragma once

#include "core/base/buffer.h"

/* Appends each line of `text` after `sign`, and `! no line end` if the last one has none. */
void signed_lines_print(Buffer *out, const char *sign, Span text);
/* Takes the lines that start with `sign` off the record, and appends the text they stand for. */
void signed_lines_take(Span *record, const char *sign, Buffer *out);
