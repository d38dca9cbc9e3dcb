/* Where a path really leads. The caller frees the texts. */
#pragma once

#include "core/base/buffer.h"

/* "." for a bare name. */
NEVER_NULL char *path_folder(const char *path);
/* The absolute path, without links or `..`, of the file that a write to `path` would reach, whether
 * or not that exists yet. NULL, with errno set, if its folder does not. */
char *path_resolve(const char *path);
/* Whether a write to `path` would land in `folder` or below it. */
bool path_is_below(const char *path, const char *folder);
/* Whether both lead to one file, through hard links too, or would once it is made. */
bool path_is_same(const char *path, const char *other);
