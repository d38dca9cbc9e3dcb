/* The module's text as a list of entries, to be walked both ways from any op. An op is one line;
 * one with regions has an entry for each piece of its text, with its regions' entries between. */
#pragma once

#include "core/ir/ir.h"
#include "core/view/canvas.h"

/* `op` may be a note. It is NULL past either end. */
typedef struct Entry {
    Op *op;
    size_t piece;
} Entry;

/* Remembers the lines of large constants, which take long to shorten. Zero-initialise it, and free
 * it before any op that it has seen is discarded. */
typedef struct Listing {
    Map lines; /* by op */
    Arena arena;
} Listing;

/* print_op_line, through the listing's memory. */
void listing_print_op(Listing *listing, Buffer *out, const Op *op);
void listing_free(Listing *listing);

Entry entry_after(Entry entry);
Entry entry_before(Entry entry);
/* Draws whole rows at the pen; very long texts are cut short. `marked` is as for syntax_draw. */
void entry_draw(Canvas *canvas, Listing *listing, Entry entry, Span marked);
/* The same for the label of the block that the entry starts, if there is one. */
void entry_draw_label(Canvas *canvas, Entry entry);
