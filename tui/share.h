/* The examples and lessons that come with the program, found from wherever it is installed. */
#pragma once

#include "core/session/lesson/course.h"

/* The paths that match a pattern such as SHARED_EXAMPLES, sorted. The arena owns them. */
const char **share_find(const char *pattern, Arena *arena, size_t *count);
bool share_read_lessons(Course *course, Buffer *error);

#define SHARED_EXAMPLES "examples/*.mlir"
