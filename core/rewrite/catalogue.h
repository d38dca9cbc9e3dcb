/* The patterns that ship with the program, and those that follow from a dialect's families. */
#pragma once

#include "core/rewrite/context.h"

void catalogue_add(Context *context);
