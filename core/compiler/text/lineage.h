/* Which op of one printout became which op of another. The tool renumbers values at each print, so
 * ops are known by their locations, their text and what they are computed from. */
#pragma once

#include "core/compiler/text/reading.h"

/* Sets the partners on both sides. */
void lineage_trace(Reading *before, Reading *after);
/* Whether the op has a partner with the same text. */
bool op_is_kept(const Reading *own, const Reading *other, const Op *op);
