/* The text of a module as the tool prints it, with locations. */
#pragma once

#include "core/ir/ir.h"

/* The module within all that the tool wrote to standard output; passes may print there too. */
Span printout_find(Span output);
/* Appends the text without its locations. */
void printout_strip(Buffer *out, Span text);

typedef enum PieceKind {
    PIECE_TEXT,
    PIECE_VALUE,    /* %x or %x#1 */
    PIECE_ALIAS,    /* #x or !x, which need not be defined */
    PIECE_LOCATION, /* " loc(...)" after an op or argument, or a line that defines an alias of one
                     */
} PieceKind;

/* Takes the next piece off `rest`, which is not empty. */
PieceKind piece_take(Span *rest, Span *piece);
