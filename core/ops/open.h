/* From text to a module whose known ops are typed and verified. */
#pragma once

#include "core/ir/ir.h"

/* Takes the memory of `text`; the caller frees the module, before the registry. Errors and warnings
 * go to `messages`. NULL on a syntax error, except under `split`, where the inputs that do read are
 * usable, the others stay as they are, and `*all_read` (which may be NULL) is false. */
Module *module_open(OpRegistry *registry, const char *path, Buffer *text, bool split,
                    Buffer *messages, bool *all_read);
/* The same for one input, from a copy of `text`. */
Module *module_open_text(OpRegistry *registry, const char *path, Span text, Buffer *messages);
/* Appends an error, with its position, for each fault of a live op. Returns how many. */
size_t module_verify(const Module *module, Buffer *messages);
