/* Reads a log, or the folder that --mlir-print-ir-tree-dir writes, as a list of dumps. */
#pragma once

#include "core/analysis/trace/dumps.h"
#include "core/base/arena.h"
#include "core/base/buffer.h"

/* The arena owns what the dumps point to. False, with one line in `error`, if a file cannot be
 * read. */
bool log_files_read(const char *path, Dumps *dumps, Arena *arena, Buffer *error);
