/* MLIR text in inks, token by token. It knows no grammar, so any piece of a line will do. */
#pragma once

#include "core/view/canvas.h"

/* Takes one name, word, number, string, run of spaces or other character off `rest`. */
Span syntax_token(Span *rest);
/* Writes one line at the pen. A value whose name is `marked` is underlined, and reversed where it
 * is defined; `marked` may be empty. */
void syntax_draw(Canvas *canvas, Span line, Span marked);
