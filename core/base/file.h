/* Whole files in and out. On failure `error` gets one line that names the path and the cause. */
#pragma once

#include <stdio.h>

#include "core/base/buffer.h"

#define MAX_INPUT_BYTES ((size_t)2 << 30)

/* Appends the file to `contents`; "-" is standard input. Refuses more than MAX_INPUT_BYTES. */
bool file_read(const char *path, Buffer *contents, Buffer *error);
/* The same, with the failure as a whole line that starts with "error: ". */
bool file_read_or_report(const char *path, Buffer *contents, Buffer *messages);
/* What messages call the file that `path` reads. */
const char *file_shown_name(const char *path);
/* Whether both paths lead to one regular file. */
bool file_is_same(const char *path, const char *other);
/* Whether `path` is a regular file with just these contents. */
bool file_holds(const char *path, Span contents);
/* Whether the path, such as /dev/fd/63, stands for an open file and not for one in a folder. */
bool file_is_descriptor(const char *path);
/* Whether writing to `path` means standard output. */
bool file_is_standard_output(const char *path);
/* Writes the file whole or not at all, following links. A file that it replaces keeps its
 * permissions, but not a set-user-ID or set-group-ID bit. */
bool file_write(const char *path, Span contents, Buffer *error);

typedef void FileWriter(FILE *file, const void *source);

/* The same with what `writer` puts out, which need never be held at once. */
bool file_write_streamed(const char *path, FileWriter *writer, const void *source, Buffer *error);
