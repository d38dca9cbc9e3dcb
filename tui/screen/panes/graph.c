/* The graph around the cursor. A layout is kept while the cursor is well within it; when a new one
 * is needed, the cursor's box keeps its place on the screen. */
#include "tui/screen/panes/graph.h"

#include <limits.h>

#include "core/ir/address.h"
#include "core/view/graph/draw.h"
#include "core/view/graph/neighbours.h"
#include "core/view/label.h"
#include "tui/screen/state/cursor.h"

enum {
    CELLS_PER_OP = 60,
    FEWEST_OPS = 30,
    MOST_OPS = 120,
    EDGE_OF_LAYOUT = 3,
    ROWS_PER_OP = 5,
    NEIGHBOUR_WORTH = 100
};

static bool layout_serves(const Screen *screen)
{
    const GraphView *view = &screen->graph;
    const GraphOptions *has = &view->graph.options, *wants = &view->options;
    if (view->epoch != screen->epoch || has->op_limit != wants->op_limit ||
        has->widest_box != wants->widest_box || has->compact != wants->compact ||
        has->hide_constants != wants->hide_constants)
        return false;
    const GraphNode *node = graph_find(&view->graph, screen->cursor);
    return node && (!node->distance || node->distance < view->graph.radius - EDGE_OF_LAYOUT);
}

static int middle(int start, int size)
{
    return start + size / 2;
}

/* Along one axis: the nearest offset that shows the box with a margin, and wastes no room. */
static int bring_into_sight(int offset, int start, int size, int margin, int total, int room)
{
    margin = int_clamp((room - size) / 2, 0, margin);
    offset = scrolled_to(offset, start - margin, start + size - 1 + margin, room);
    return int_clamp(offset, int_min(0, total - room), int_max(0, total - room));
}

/* What it is worth to see each node whole: most for the cursor's neighbours and for what the
 * selected rewrite changes. The caller frees the array. */
static int *worth_of_nodes(const Screen *screen)
{
    const Graph *graph = &screen->graph.graph;
    const int cursor = (int)(graph_find(graph, screen->cursor) - graph->nodes.at);
    int *worth = memory_zeroed(graph->nodes.count, sizeof *worth);
    for (size_t i = 0; i < graph->edges.count; i++) {
        const int from = graph->nets.at[graph->edges.at[i].net].from, to = graph->edges.at[i].to;
        if (from == cursor || to == cursor)
            worth[from + to - cursor] = NEIGHBOUR_WORTH;
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const GraphNode *node = &graph->nodes.at[i];
        const bool changes = map_find(&screen->preview.marks, POINTER_KEY(node->op));
        if (node->kind == NODE_OP && changes && !op_is_literal(node->op))
            worth[i] += 2 * NEIGHBOUR_WORTH;
        worth[i] += node->kind == NODE_OP;
    }
    worth[cursor] = ALL_THE_WAY;
    return worth;
}

static int worth_in_sight(const Graph *graph, const int *worth, Rect sight)
{
    int sum = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Rect box = graph->nodes.at[i].box;
        if (rect_holds(sight, box.x, box.y) &&
            rect_holds(sight, box.x + box.width - 1, box.y + box.height - 1))
            sum += worth[i];
    }
    return sum;
}

/* Slides `*offset`, one of the sight's two, to where most is seen, and of those to the nearest. */
static void slide_to_most(const Graph *graph, const int *worth, Rect *sight, int *offset, int room,
                          int total)
{
    const int start = *offset;
    int best = start, most = worth_in_sight(graph, worth, *sight);
    for (int i = 1; total > room && i <= 2 * room; i++) {
        *offset = int_clamp(start + (i % 2 ? -(i + 1) / 2 : i / 2), 0, total - room);
        const int seen = worth_in_sight(graph, worth, *sight);
        best = seen > most ? *offset : best;
        most = int_max(most, seen);
    }
    *offset = best;
}

/* The picture moves only to bring something that matters into sight, or when it is new anyway. */
static void improve_sight(Screen *screen, Rect inside, bool is_new)
{
    GraphView *view = &screen->graph;
    const Graph *graph = &view->graph;
    int *worth = worth_of_nodes(screen);
    Rect sight = {view->left, view->top, inside.width, inside.height};
    const int before = worth_in_sight(graph, worth, sight);
    slide_to_most(graph, worth, &sight, &sight.x, sight.width, graph->width);
    if (inside.height < 3 * ROWS_PER_OP)
        slide_to_most(graph, worth, &sight, &sight.y, sight.height, graph->height);
    if (is_new || worth_in_sight(graph, worth, sight) > before + NEIGHBOUR_WORTH / 2) {
        view->left = sight.x;
        view->top = sight.y;
    }
    free(worth);
}

void graph_set_room(Screen *screen, int columns, int rows)
{
    screen->graph.options.widest_box = columns;
    screen->graph.options.op_limit = int_clamp(columns * rows / CELLS_PER_OP, FEWEST_OPS, MOST_OPS);
}

/* Notes where the cursor's box is in the layout that it has, and makes a new one if need be. */
static void renew_layout(Screen *screen)
{
    GraphView *view = &screen->graph;
    if (view->followed != screen->cursor) {
        const GraphNode *node =
            view->epoch == screen->epoch ? graph_find(&view->graph, screen->cursor) : NULL;
        view->held = node ? (Rect){node->box.x - view->left, node->box.y - view->top,
                                   node->box.width, node->box.height}
                          : (Rect){0};
        view->followed = screen->cursor;
        view->moved = true;
    }
    if (!layout_serves(screen)) {
        graph_free(&view->graph);
        view->graph = graph_around(screen->cursor, view->options);
        view->epoch = screen->epoch;
    }
}

int graph_wanted_columns(Screen *screen)
{
    if (screen->cursor)
        renew_layout(screen);
    return screen->graph.graph.width;
}

static void update_layout(Screen *screen, Rect inside)
{
    GraphView *view = &screen->graph;
    renew_layout(screen);
    /* The pane below it grows and shrinks, and the picture stays put above that. */
    const bool is_new = !view->held.width || view->inside.y != inside.y;
    const bool moved = is_new || view->moved || view->inside.width != inside.width ||
                       view->inside.height != inside.height;
    const Rect held = is_new ? (Rect){0, 0, inside.width, inside.height} : view->held;
    const Graph *graph = &view->graph;
    const Rect box = graph_find(graph, screen->cursor)->box;
    const int left = middle(box.x, box.width) - middle(held.x, held.width);
    const int top = middle(box.y, box.height) - middle(held.y, held.height);
    view->left = bring_into_sight(left, box.x, box.width, 0, graph->width, inside.width);
    view->top = bring_into_sight(top, box.y, box.height,
                                 moved ? int_max(inside.height / 4, ROWS_PER_OP) : 0, graph->height,
                                 inside.height);
    if (moved)
        improve_sight(screen, inside, is_new);
    view->held = (Rect){box.x - view->left, box.y - view->top, box.width, box.height};
    view->moved = false;
    view->inside = inside;
}

static unsigned *marks_of(const Screen *screen)
{
    const Graph *graph = &screen->graph.graph;
    unsigned *marks = graph_mark_matches(graph, screen_catalogue(screen));
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Op *op = graph->nodes.at[i].op;
        if (graph->nodes.at[i].kind != NODE_OP)
            continue;
        const MapEntry *changed = map_find(&screen->preview.marks, POINTER_KEY(op));
        marks[i] |= (changed ? (unsigned)changed->number : 0) |
                    (op == screen->cursor ? MARK_CURSOR : 0) |
                    (breakpoints_on_op(&screen->session->breakpoints, op) ? MARK_BREAKPOINT : 0);
    }
    return marks;
}

static void draw_title(const Screen *screen, Canvas *canvas, bool after)
{
    Buffer place = {0};
    const Op *owner = screen->cursor ? op_parent(screen->cursor) : NULL;
    if (owner && op_scope(screen->cursor)->function) {
        buffer_add_char(&place, ' ');
        scope_print(&place, op_scope(screen->cursor));
    }
    if (owner && owner->block && !op_defined_scope(owner)) {
        buffer_add_text(&place, " › ");
        label_print_op(&place, owner);
    }
    screen_draw_frame(screen, canvas, PANE_GRAPH, "Graph%s%s%s", after ? " after the rewrite" : "",
                      buffer_text(&place),
                      screen->graph.options.hide_constants ? ", no constants" : "");
    buffer_free(&place);
}

static void draw_after(const Screen *screen, Canvas *canvas, Rect inside)
{
    const RewritePreview *preview = &screen->preview;
    const Rect box = preview->after_focus, held = screen->graph.held;
    const int left = middle(box.x, box.width) - middle(held.x, held.width);
    canvas_copy(
        canvas, inside, &preview->after,
        bring_into_sight(left, box.x, box.width, 0, canvas_width(&preview->after), inside.width),
        bring_into_sight(box.y - held.y, box.y, box.height, 0, canvas_height(&preview->after),
                         inside.height));
}

/* An arrow on the border for each wire that leaves, and a bold one for each box that is not whole.
 */
static void mark_sides(const GraphView *view, Canvas *canvas, Rect frame)
{
    const Rect inside = rect_inside(frame);
    const int right = frame.x + frame.width - 1, end = view->left + inside.width;
    for (size_t i = 0; i < view->graph.wires.count; i++) {
        const GraphWire *wire = &view->graph.wires.at[i];
        const int y = inside.y + wire->y - view->top;
        if (wire->x < view->left && wire->end_x >= view->left && rect_holds(inside, inside.x, y))
            canvas_put(canvas, frame.x, y, U'←', INK_FAINT);
        if (wire->x < end && wire->end_x >= end && rect_holds(inside, inside.x, y))
            canvas_put(canvas, right, y, U'→', INK_FAINT);
    }
    for (size_t i = 0; i < view->graph.nodes.count; i++) {
        const Rect box = view->graph.nodes.at[i].box;
        const int y = inside.y + box.y + box.height / 2 - view->top;
        if (box.x < view->left && rect_holds(inside, inside.x, y))
            canvas_put(canvas, frame.x, y, U'«', STYLE_BOLD);
        if (box.x + box.width > end && rect_holds(inside, inside.x, y))
            canvas_put(canvas, right, y, U'»', STYLE_BOLD);
    }
}

static void draw(Screen *screen, Canvas *canvas, Rect frame)
{
    const GraphView *view = &screen->graph;
    const Rect inside = rect_inside(frame);
    const bool after = canvas_height(&screen->preview.after) > 0;
    draw_title(screen, canvas, after);
    if (!screen->cursor)
        return;
    update_layout(screen, inside);
    if (after) {
        draw_after(screen, canvas, inside);
        return;
    }
    unsigned *marks = marks_of(screen);
    Canvas drawing = {0};
    graph_draw(&drawing, &view->graph, marks);
    canvas_copy(canvas, inside, &drawing, view->left, view->top);
    mark_sides(view, canvas, frame);
    frame_draw_scroll(canvas, frame, view->top, view->graph.height);
    canvas_free(&drawing);
    free(marks);
}

static int depth_of(const Screen *screen, const Op *op)
{
    const GraphNode *node = graph_find(&screen->graph.graph, op);
    return op == screen->came_from ? INT_MAX : op_is_literal(op) ? 0 : node ? 1 + node->depth : 1;
}

/* Back the way that it came, or else along the longest chain. */
static Op *op_above(const Screen *screen)
{
    const Inputs inputs = op_inputs(screen->cursor);
    Op *best = NULL;
    for (int i = 0; i < inputs.count; i++) {
        Op *producer = value_producer(inputs.at[i], screen->cursor->block->region);
        if (producer && !op_spells_input(screen->cursor, i) &&
            (!best || depth_of(screen, producer) > depth_of(screen, best)) &&
            !(screen->graph.options.hide_constants && op_is_literal(producer)))
            best = producer;
    }
    return best;
}

static Op *op_below(const Screen *screen)
{
    const Op *op = screen->cursor;
    Op *best = NULL;
    for (size_t i = 0; i < op->result_count && i < MAX_USERS; i++) {
        Users users;
        value_users(&op->results[i], op->block->region, &users);
        for (int k = 0; k < users.count; k++)
            best = !best || users.at[k] == screen->came_from ? users.at[k] : best;
    }
    return best;
}

/* The nearest box in that direction. Straying from the line costs more than going along it. */
static Op *op_towards(const Screen *screen, int right, int down)
{
    const Graph *graph = &screen->graph.graph;
    const GraphNode *from = graph_find(graph, screen->cursor);
    Op *best = NULL;
    int least = INT_MAX;
    for (size_t i = 0; from && i < graph->nodes.count; i++) {
        const GraphNode *node = &graph->nodes.at[i];
        const int dx = middle(node->box.x, node->box.width) - middle(from->box.x, from->box.width);
        const int dy = node->box.y - from->box.y;
        const int distance = abs(dx) + abs(dy) * (right ? 12 : 2);
        if (node->kind == NODE_OP && dx * right + dy * down > 0 && distance < least) {
            least = distance;
            best = node->op;
        }
    }
    return best;
}

static Op *end_of_block(const Op *op, int direction)
{
    return direction < 0 ? block_first(op->block) : block_last(op->block);
}

static void move(Screen *screen, int right, int down)
{
    if (screen->cursor && abs(down) == ALL_THE_WAY) {
        cursor_set(screen, end_of_block(screen->cursor, down));
        return;
    }
    /* A page is as many ops as boxes fit in it. */
    for (int count = right ? 1 : (abs(down) + ROWS_PER_OP - 1) / ROWS_PER_OP;
         screen->cursor && count > 0; count--) {
        Op *next = right ? NULL : down < 0 ? op_above(screen) : op_below(screen);
        next = next ? next : op_towards(screen, right, right ? 0 : down < 0 ? -1 : 1);
        if (next)
            cursor_set(screen, next);
    }
}

/* A stub stands for an op, so a click on it goes there. */
static void click(Screen *screen, int x, int y)
{
    const GraphView *view = &screen->graph;
    for (size_t i = 0; !canvas_height(&screen->preview.after) && i < view->graph.nodes.count; i++) {
        const GraphNode *node = &view->graph.nodes.at[i];
        if (screen->cursor && node->op && rect_holds(node->box, x + view->left, y + view->top))
            cursor_set(screen, node->op);
    }
}

const Pane graph_pane = {.draw = draw, .move = move, .click = click};
