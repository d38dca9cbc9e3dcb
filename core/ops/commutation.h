/* Whether the order in which a reduction meets its elements can matter, rounding aside. */
#pragma once

#include "core/ops/fields/fields.h"

/* Whether the op's body, which takes n values and then n more, gives the same for the two halves
 * swapped. False where that cannot be seen from its ops. An op with no body of the user's commutes.
 */
bool reduction_commutes(const Op *op);
/* Whether a reduction would meet its elements in another order, were they transposed by `perm`. */
bool reduction_is_reordered(const Op *op, const Perm *perm);
