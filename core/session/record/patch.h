/* A step from outside, as the lines in which its text differs from its parent's:
 *
 *     @ 12            the hunk starts at this line of the old text
 *     - old line
 *     + new line */
#pragma once

#include "core/base/buffer.h"

void patch_print(Buffer *out, Span before, Span after);
/* Appends what the patch makes of `before`. False if it does not fit. */
bool patch_apply(Buffer *out, Span before, Span patch);
