/* Lists how often the values of an op are used, as the reader understood the text. */
#pragma once

#include "core/ir/ir.h"

/* One line: "%1 scf.for; results %1 (2); arguments %i (0), %x (1)". A count that the text leaves
 * in doubt is followed by `?`. Being a fragment's output is no use. */
void use_counts_print(Buffer *out, const Op *op);
