/* Draws graphs. Wires that join make a tee; where two only cross, the upright one is unbroken. */
#pragma once

#include "core/rewrite/options.h"
#include "core/view/graph/graph.h"

typedef enum OpMark {
    MARK_CURSOR = 1 << 0,
    MARK_MATCH = 1 << 1,
    MARK_GOES = 1 << 2,
    MARK_COMES = 1 << 3, /* with MARK_GOES: an op of the same name takes its place */
    MARK_BREAKPOINT = 1 << 4,
} OpMark;

/* Where a scope's picture starts: its first op with an operand, past the wrappers around a module's
 * functions. NULL if it has no ops of its own. */
Op *scope_first_drawn_op(const Scope *scope);
/* For each node, MARK_MATCH or nothing. The caller frees it. */
unsigned *graph_mark_matches(const Graph *graph, const RewriteOptions *options);
/* `marks` holds a set of OpMark for each node. The graph's corner is the canvas's. */
void graph_draw(Canvas *canvas, const Graph *graph, const unsigned *marks);
/* Draws, at the pen, the graph around `centre` with a mark wherever an enabled pattern applies, and
 * a line that says so if ops are left out. `options` may be NULL for no marks. */
void graph_draw_around(Canvas *canvas, Op *centre, const RewriteOptions *options);
/* The same for each function, or for a fragment, under its name. A long list is cut short. */
void graph_draw_module(Canvas *canvas, const Module *module, const RewriteOptions *options);
