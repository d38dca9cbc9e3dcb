/* The patterns that ship with the program. */
#pragma once

#include "core/rewrite/context.h"

void catalogue_add(Context *context);
