/* Delta debugging: drops parts, in ever smaller runs, for as long as something remains true. */
#pragma once

#include <stdbool.h>

#include "core/base/memory.h"

typedef VEC(const void *) Parts;

/* The parts keep their order. Returns whether any went. */
bool shrink(Parts *parts, bool (*remains)(void *context, const Parts *rest), void *context);
