/* Writes IR back as text. What no step touched comes out byte for byte. */
#pragma once

#include "core/ir/ir.h"

typedef void LineWriter(void *context, Span lines);

void print_module(Buffer *out, const Module *module);
/* The same in pieces, without ever holding all of it. */
void print_module_streamed(const Module *module, LineWriter *write, void *context);
/* The op as it stands in the module: indentation, regions and line end included. */
void print_op(Buffer *out, const Op *op);
/* Piece 0 is the op's text up to its first region, piece i that between regions i-1 and i, and
 * piece region_count the rest. A block is its label, then print_op of each op and note. */
void print_op_piece(Buffer *out, const Op *op, size_t piece);
/* The op on one line, for showing: no comments, regions as `{...}`, long literals elided.
 * It still holds the file's bytes, so it goes through buffer_add_inert on its way to a terminal. */
void print_op_line(Buffer *out, const Op *op);
/* print_module, and where each op and note starts in `out`, by Op.id (Module.op_ids entries). */
void print_module_mapped(Buffer *out, const Module *module, size_t *offsets);
