/* How often a loop runs its body, read from its bounds. Loops are known by name, typed or not. */
#pragma once

#include "core/ir/ir.h"

/* Once for a region that is not part of a loop, and TRIPS_UNKNOWN for bounds that are not constant.
 */
Trips loop_trips(const Op *op, size_t region);
