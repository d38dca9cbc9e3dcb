/* Where the ops that have a symbol, such as functions, stand in a module's text. */
#pragma once

#include "core/ir/ir.h"

typedef struct Outline {
    Module *module; /* NULL if the text cannot be read */
    Map ops;        /* by symbol and ordinal */
    Buffer text;
    size_t *offsets;
} Outline;

Outline outline_of(Span text);
void outline_free(Outline *outline);
/* Nested modules may each have an op of one symbol; `ordinal` counts those from 0. NULL if none. */
const Op *outline_op(const Outline *outline, Span symbol, size_t ordinal);
size_t outline_count(const Outline *outline, Span symbol);
/* What stands for the symbol of a module that has none: a brace for each level down to its deepest
 * function, and that function's name. So it differs from that of each module inside it. */
void outline_label(Buffer *out, const Op *module);
/* Its place in Outline.text; `data` is NULL for a NULL op. */
Span outline_place(const Outline *outline, const Op *op);
