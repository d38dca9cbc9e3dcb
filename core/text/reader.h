/* Reads any MLIR text into ops, regions and uses, and keeps every byte. It knows no op's meaning:
 * module_open (core/ops/open.h) adds that, and is what other code calls. */
#pragma once

#include "core/ir/ir.h"

/* Takes the memory of `text`. If its capacity is 0, it is a mapped file and stays the caller's.
 * Errors go to `messages`. The result is NULL on a syntax error, except under `split`: there a
 * broken input is kept as a note, and `*all_read` is false. */
Module *module_read(const char *path, Buffer *text, bool split, Buffer *messages, bool *all_read);
