/* Differences as `-` and `+` lines, with the tokens that changed emphasised. All draw at the pen.
 * A `width` of 0 keeps lines whole; any other shortens what two lines share until each fits one
 * row, or else two. */
#pragma once

#include "core/ir/journal.h"
#include "core/view/canvas.h"

/* Two whole texts, in hunks with line numbers and context. False if their lines are the same. */
bool diff_draw_texts(Canvas *canvas, Span before, Span after, int width);
/* The ops that a change erases, inserts and rewires, one a line, at the cost of the change.
 * The change must be the last one made; it is undone and made again on the way. */
void diff_draw_change(Canvas *canvas, const Change *change, int width);
/* The `-` and `+` lines of a step's record. */
void diff_draw_record(Canvas *canvas, Span record, int width);
/* Runs of `-` and `+` lines in their order, with any other line as a heading. */
void diff_draw_listed(Canvas *canvas, Span lines, int width);
