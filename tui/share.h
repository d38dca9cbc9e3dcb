/* The examples and lessons that come with the program, found from wherever it is installed. */
#pragma once

#include "core/base/arena.h"

/* The paths that match a pattern such as "lessons/?*.lesson", sorted. The arena owns them. */
const char **share_find(const char *pattern, Arena *arena, size_t *count);

#define SHARED_EXAMPLES "examples/*.mlir"
#define SHARED_LESSONS "lessons/*.lesson"
