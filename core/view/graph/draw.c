#include "core/view/graph/draw.h"

#include <limits.h>

#include "core/ir/address.h"
#include "core/ops/transposing.h"
#include "core/view/axis_path_draw.h"
#include "core/view/graph/neighbours.h"
#include "core/view/label.h"

enum { PRINTED_OPS = 60, PRINTED_FUNCTIONS = 20 };
enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8 };

static bool net_touches_cursor(const Graph *graph, const unsigned *marks, int net)
{
    unsigned touched = marks[graph->nets.at[net].from];
    for (size_t i = 0; i < graph->edges.count; i++)
        if (graph->edges.at[i].net == net)
            touched |= marks[graph->edges.at[i].to];
    return touched & MARK_CURSOR;
}

static void draw_wire(Canvas *canvas, Map *joints, const GraphWire *wire, Style style)
{
    static const char32_t glyphs[] = U" │││─╯╮┤─╰╭├─┴┬┼";
    const bool upright = wire->x == wire->end_x;
    for (int y = wire->y; y <= wire->end_y; y++)
        for (int x = wire->x; x <= wire->end_x; x++) {
            /* The net above the ways; a wire of another net starts the cell afresh. */
            MapEntry *joint = map_entry(joints, (uint64_t)y << 32 | (uint64_t)x);
            if (joint->number >> 4 != (uint64_t)wire->net)
                joint->number = (uint64_t)wire->net << 4;
            joint->number |= upright ? (y > wire->y ? UP : 0) | (y < wire->end_y ? DOWN : 0)
                                     : (x > wire->x ? LEFT : 0) | (x < wire->end_x ? RIGHT : 0);
            canvas_put(canvas, x, y, glyphs[joint->number & 15], style);
        }
}

static void draw_wires(Canvas *canvas, const Graph *graph, const unsigned *marks)
{
    Style *styles = memory_zeroed(graph->nets.count + 1, sizeof(Style));
    for (size_t i = 0; i < graph->nets.count; i++) {
        const GraphNet *net = &graph->nets.at[i];
        const Rect box = graph->nodes.at[net->from].box;
        styles[i] = net_touches_cursor(graph, marks, (int)i) ? INK_ACCENT | STYLE_BOLD : INK_FAINT;
        canvas_move(canvas, net->x + 2, box.y + box.height);
        canvas_write(canvas, INK_TYPE, net->label);
        if (marked_axes_of(graph->options.marked_axes, net->value)) {
            styles[i] = INK_MATCH | STYLE_BOLD;
            axis_marks_light(canvas, net->x + 2);
        }
    }
    Map joints = {0};
    for (int upright = 0; upright < 2; upright++)
        for (size_t i = 0; i < graph->wires.count; i++) {
            const GraphWire *wire = &graph->wires.at[i];
            if ((wire->x == wire->end_x) == upright)
                draw_wire(canvas, &joints, wire, styles[wire->net]);
        }
    map_free(&joints);
    free(styles);
}

typedef struct Border {
    char32_t top_left, top_right, bottom_left, bottom_right, level, upright, entry, exit;
    char32_t open, close; /* in the compact density */
} Border;

static const Border *border_of(const GraphNode *node, unsigned marks)
{
    static const Border plain = {U'╭', U'╮', U'╰', U'╯', U'─', U'│', U'┴', U'┬', '[', ']'};
    static const Border transpose = {U'╔', U'╗', U'╚', U'╝', U'═', U'║', U'╧', U'╤', U'«', U'»'};
    static const Border cursor = {U'┏', U'┓', U'┗', U'┛', U'━', U'┃', U'┷', U'┯', U'┃', U'┃'};
    return marks & MARK_CURSOR ? &cursor : op_counts_as_transpose(node->op) ? &transpose : &plain;
}

static Style text_style(const GraphNode *node)
{
    return op_counts_as_transpose(node->op) ? INK_TRANSPOSE | STYLE_BOLD : INK_PLAIN;
}

static Style border_style(const GraphNode *node, unsigned marks)
{
    if (marks & (MARK_GOES | MARK_COMES))
        return !(marks & MARK_COMES) ? INK_REMOVED : marks & MARK_GOES ? INK_WARNING : INK_ADDED;
    return marks & MARK_CURSOR ? INK_ACCENT : text_style(node) & INK_MASK;
}

static void draw_border(Canvas *canvas, const Graph *graph, int index, unsigned marks)
{
    const GraphNode *node = &graph->nodes.at[index];
    const Border *border = border_of(node, marks);
    const Style style = border_style(node, marks);
    const int left = node->box.x, right = left + node->box.width - 1, top = node->box.y;
    if (graph->options.compact) {
        canvas_put(canvas, left, top, border->open, style);
        canvas_put(canvas, right, top, border->close, style);
        return;
    }
    const char32_t rows[3][3] = {{border->top_left, border->level, border->top_right},
                                 {border->upright, ' ', border->upright},
                                 {border->bottom_left, border->level, border->bottom_right}};
    for (int y = 0; y < 3; y++)
        for (int x = left; x <= right; x++)
            canvas_put(canvas, x, top + y, rows[y][(x > left) + (x == right)], style);
    for (size_t i = 0; i < graph->edges.count; i++)
        if (graph->edges.at[i].to == index)
            canvas_put(canvas, graph->edges.at[i].x, top, border->entry, style);
    for (size_t i = 0; i < graph->nets.count; i++)
        if (graph->nets.at[i].from == index)
            canvas_put(canvas, graph->nets.at[i].x, top + 2, border->exit, style);
}

/* Marks sit in the padding beside the label, so they never move a box. */
static void draw_marks(Canvas *canvas, const GraphNode *node, unsigned marks, Rect row)
{
    const Style change = border_style(node, marks) | STYLE_BOLD;
    const int right = row.x + row.width - 1;
    if (marks & MARK_GOES)
        canvas_put(canvas, row.x, row.y, marks & MARK_COMES ? U'±' : U'−', change);
    else if (marks & MARK_COMES)
        canvas_put(canvas, row.x, row.y, '+', change);
    if (marks & MARK_BREAKPOINT)
        canvas_put(canvas, row.x - 1, row.y, U'●', INK_REMOVED | STYLE_BOLD);
    if (node->op->fault)
        canvas_put(canvas, right, row.y, '!', INK_REMOVED | STYLE_BOLD);
    else if (marks & MARK_MATCH)
        canvas_put(canvas, right, row.y, U'◆', INK_MATCH | STYLE_BOLD);
}

static void draw_node(Canvas *canvas, const Graph *graph, int index, unsigned marks)
{
    const GraphNode *node = &graph->nodes.at[index];
    if (node->kind != NODE_OP) {
        canvas_move(canvas, node->box.x, node->box.y);
        canvas_write(canvas, node->kind == NODE_INPUT ? INK_VALUE : INK_FAINT, node->label);
        return;
    }
    const Rect row = {node->box.x + 1, node->box.y + node->box.height / 2, node->box.width - 2, 1};
    draw_border(canvas, graph, index, marks);
    canvas_fill(canvas, row, ' ', INK_PLAIN);
    const int width = text_width(node->label);
    canvas_move(canvas, row.x + (row.width - width) / 2, row.y);
    canvas_write(canvas, text_style(node), node->label);
    if (marks & MARK_CURSOR)
        canvas_emphasise(canvas, (Rect){canvas->x - width, row.y, width, 1},
                         STYLE_REVERSE | STYLE_BOLD);
    draw_marks(canvas, node, marks, row);
}

void graph_draw(Canvas *canvas, const Graph *graph, const unsigned *marks)
{
    draw_wires(canvas, graph, marks);
    for (size_t i = 0; i < graph->nodes.count; i++)
        draw_node(canvas, graph, (int)i, marks[i]);
}

unsigned *graph_mark_matches(const Graph *graph, const RewriteOptions *options)
{
    unsigned *marks = memory_zeroed(graph->nodes.count, sizeof *marks);
    for (size_t i = 0; options && i < graph->nodes.count; i++)
        if (graph->nodes.at[i].kind == NODE_OP && op_has_match(graph->nodes.at[i].op, options))
            marks[i] = MARK_MATCH;
    return marks;
}

void graph_draw_around(Canvas *canvas, Op *centre, const RewriteOptions *options)
{
    Graph graph = graph_around(centre, (GraphOptions){.op_limit = PRINTED_OPS});
    unsigned *marks = graph_mark_matches(&graph, options);
    Canvas drawing = {0};
    graph_draw(&drawing, &graph, marks);
    canvas_append(canvas, &drawing);
    if (graph.radius != INT_MAX) {
        Buffer address = {0};
        address_print(&address, centre);
        canvas_printf(canvas, INK_FAINT, "the %d ops nearest to %s; `graph ADDR` shows others\n",
                      PRINTED_OPS, buffer_text(&address));
        buffer_free(&address);
    }
    canvas_free(&drawing);
    free(marks);
    graph_free(&graph);
}

Op *scope_first_drawn_op(const Scope *scope)
{
    Op *op = scope->body ? block_first(scope->body->first) : NULL;
    while (op && !scope->function && !op->operand_count && !op->result_count)
        op = op->region_count && !op_defined_scope(op) && block_first(op_entry(op, 0))
                 ? block_first(op_entry(op, 0))
                 : op_next(op);
    return op_first_with_operand(op);
}

void graph_draw_module(Canvas *canvas, const Module *module, const RewriteOptions *options)
{
    size_t count = 0;
    for (size_t i = 0; i < module->scopes.count; i++) {
        const Scope *scope = module->scopes.at[i];
        Op *first = scope_first_drawn_op(scope);
        if (!first || count++ >= PRINTED_FUNCTIONS)
            continue;
        canvas_text(canvas, INK_PLAIN, count > 1 ? "\n" : "");
        if (scope->function) {
            Buffer name = {0};
            scope_print(&name, scope);
            canvas_printf(canvas, STYLE_BOLD, "%s\n", buffer_text(&name));
            buffer_free(&name);
        }
        graph_draw_around(canvas, first, options);
    }
    if (!count)
        canvas_text(canvas, INK_FAINT, "no ops to draw\n");
    if (count > PRINTED_FUNCTIONS)
        canvas_printf(canvas, INK_FAINT, "\nand %zu more; `graph @NAME` shows one\n",
                      count - PRINTED_FUNCTIONS);
}
