/* Slots that a link joins are tied into columns, longest chains first, so that those links run
 * straight down. Columns are packed to the left, then each slides towards its other neighbours. */
#include <limits.h>

#include "core/view/graph/phases.h"

enum { SLOT_GAP = 2, SLIDES = 6 };

/* By slot. A column is known by its top slot, and its slots all have that one's x. */
typedef struct Tie {
    int top, below;
} Tie;

typedef struct Placing {
    Graph *graph;
    Layering *layering;
    Slot *slots;
    Tie *ties;
    VEC(int) columns; /* each after all that are to its left */
} Placing;

/* Passing wires first, as a bend in one is the hardest to follow; then the main chain. */
static int link_rank(const Placing *placing, const Link *link)
{
    const int upper = placing->slots[link->upper].node, lower = placing->slots[link->lower].node;
    if (upper == NO_INDEX && lower == NO_INDEX)
        return INT_MAX;
    if (upper == NO_INDEX || lower == NO_INDEX)
        return 1;
    const GraphNode *nodes = placing->graph->nodes.at;
    return nodes[lower].kind == NODE_OP ? 2 * nodes[upper].depth + (nodes[upper].kind == NODE_OP)
                                        : 0;
}

static bool can_tie(const Placing *placing, const Layer *layer, const Link *link)
{
    if (placing->ties[link->upper].below != NO_INDEX)
        return false;
    const Slot *slots = placing->slots;
    for (size_t i = 0; i < layer->slots.count; i++) {
        const int below = placing->ties[layer->slots.at[i]].below;
        if (below != NO_INDEX &&
            (below == link->lower || ((int)i < slots[link->upper].order) !=
                                         (slots[below].order < slots[link->lower].order)))
            return false;
    }
    return true;
}

static void tie_layer(Placing *placing, const Layer *layer)
{
    bool *tried = memory_zeroed(layer->links.count + 1, sizeof(bool));
    for (size_t round = 0; round < layer->links.count; round++) {
        size_t best = 0;
        for (size_t i = 1; i < layer->links.count; i++)
            if (tried[best] || (!tried[i] && link_rank(placing, &layer->links.at[i]) >
                                                 link_rank(placing, &layer->links.at[best])))
                best = i;
        tried[best] = true;
        const Link *link = &layer->links.at[best];
        if (can_tie(placing, layer, link)) {
            placing->ties[link->upper].below = link->lower;
            placing->ties[link->lower].top = placing->ties[link->upper].top;
        }
    }
    free(tried);
}

static int beside(const Placing *placing, int index, int step)
{
    const Slot *slot = &placing->slots[index];
    const Layer *layer = &placing->layering->layers[slot->layer];
    const int order = slot->order + step;
    return order >= 0 && order < (int)layer->slots.count ? layer->slots.at[order] : NO_INDEX;
}

/* How far the column can go to the left (step -1) or right (1); `none` if nothing is there. */
static int column_limit(const Placing *placing, int top, int step, int none)
{
    int limit = none;
    for (int at = top; at != NO_INDEX; at = placing->ties[at].below) {
        const int other = beside(placing, at, step);
        if (other == NO_INDEX)
            continue;
        const Slot *slot = &placing->slots[at], *next = &placing->slots[other];
        limit = step < 0 ? int_max(limit, next->x + next->right + SLOT_GAP + 1 + slot->left)
                         : int_min(limit, next->x - next->left - SLOT_GAP - 1 - slot->right);
    }
    return limit;
}

static void move_column(Placing *placing, int top, int x)
{
    for (int at = top; at != NO_INDEX; at = placing->ties[at].below)
        placing->slots[at].x = x;
}

/* Ties never cross, so there is always a column whose left neighbours are all packed. */
static void pack_columns(Placing *placing)
{
    const int count = (int)placing->layering->slots.count;
    int *waiting = memory_zeroed((size_t)count, sizeof(int));
    for (int i = 0; i < count; i++)
        waiting[placing->ties[i].top] += placing->slots[i].order > 0;
    for (int i = 0; i < count; i++)
        if (placing->ties[i].top == i && !waiting[i])
            VEC_PUSH(placing->columns, i);
    for (size_t done = 0; done < placing->columns.count; done++) {
        const int top = placing->columns.at[done];
        move_column(placing, top, column_limit(placing, top, -1, 0));
        for (int at = top; at != NO_INDEX; at = placing->ties[at].below) {
            const int right = beside(placing, at, 1);
            if (right != NO_INDEX && --waiting[placing->ties[right].top] == 0)
                VEC_PUSH(placing->columns, placing->ties[right].top);
        }
    }
    free(waiting);
}

/* The mean x at which the column's links to other columns would be straight. */
static int wanted_x(const Placing *placing, int top)
{
    int sum = 0, count = 0;
    for (int at = top; at != NO_INDEX; at = placing->ties[at].below) {
        const int own = placing->slots[at].layer;
        for (int layer = int_max(own - 1, 0); layer <= own; layer++)
            for (size_t i = 0; i < placing->layering->layers[layer].links.count; i++) {
                const Link *link = &placing->layering->layers[layer].links.at[i];
                const int other = link->upper == at ? link->lower : link->upper;
                if ((link->upper != at && link->lower != at) || placing->ties[other].top == top)
                    continue;
                const int shift = link->lower_offset - link->upper_offset;
                sum += placing->slots[other].x + (link->upper == at ? shift : -shift);
                count++;
            }
    }
    return count ? sum / count : placing->slots[top].x;
}

static void slide_columns(Placing *placing)
{
    const size_t count = placing->columns.count;
    for (int slide = 0; slide < SLIDES; slide++)
        for (size_t i = 0; i < count; i++) {
            const int top = placing->columns.at[slide % 2 ? i : count - 1 - i];
            move_column(placing, top,
                        int_clamp(wanted_x(placing, top), column_limit(placing, top, -1, INT_MIN),
                                  column_limit(placing, top, 1, INT_MAX)));
        }
}

static void fix_boxes(Graph *graph, Layering *layering)
{
    int leftmost = INT_MAX;
    for (size_t i = 0; i < layering->slots.count; i++)
        leftmost = int_min(leftmost, layering->slots.at[i].x - layering->slots.at[i].left);
    for (size_t i = 0; i < layering->slots.count; i++) {
        Slot *slot = &layering->slots.at[i];
        slot->x -= leftmost;
        graph->width = int_max(graph->width, slot->x + slot->right + 1);
        if (slot->node != NO_INDEX)
            graph->nodes.at[slot->node].box.x = slot->x - slot->left;
    }
    for (size_t i = 0; i < graph->nets.count; i++)
        graph->nets.at[i].x += layering->slots.at[graph->nets.at[i].from].x;
    for (size_t i = 0; i < graph->edges.count; i++)
        graph->edges.at[i].x += layering->slots.at[graph->edges.at[i].to].x;
}

/* The leftmost column for an edge's port, if the ports before it that are not straight make room.
 */
static int first_port(const Graph *graph, const bool *straight, int index, int box_start)
{
    const GraphEdge *edges = graph->edges.at;
    int before = index - 1;
    while (before >= 0 && edges[before].to == edges[index].to && !straight[before])
        before--;
    const bool held = before >= 0 && edges[before].to == edges[index].to;
    return (held ? edges[before].x + PORT_PITCH : box_start) + (index - 1 - before) * PORT_PITCH;
}

/* An edge enters right below where its wire comes from, if that is over the box. The other ports of
 * the box make room for it, in order. */
static void slide_ports(Graph *graph, const Layering *layering, const Layer *layer, bool *straight)
{
    GraphEdge *const edges = graph->edges.at;
    for (size_t i = 0; i < layer->links.count; i++) {
        const Link *link = &layer->links.at[i];
        const int at = link->edge;
        if (at == NO_INDEX)
            continue;
        const GraphNode *node = &graph->nodes.at[edges[at].to];
        const int margin = node->kind == NODE_OP ? PORT_MARGIN : 0;
        const int low = first_port(graph, straight, at, node->box.x + margin);
        int high = node->box.x + node->box.width - 1 - margin;
        for (int k = at + 1; k < (int)graph->edges.count && edges[k].to == edges[at].to; k++)
            high -= PORT_PITCH;
        const int from = layering->slots.at[link->upper].x + link->upper_offset;
        straight[at] = from >= low && from <= high;
        edges[at].x = straight[at] ? from : int_clamp(edges[at].x, low, high);
        for (int k = at; k > 0 && edges[k - 1].to == edges[at].to; k--)
            edges[k - 1].x = int_min(edges[k - 1].x, edges[k].x - PORT_PITCH);
    }
}

void graph_place(Graph *graph, Layering *layering)
{
    Placing placing = {.graph = graph, .layering = layering, .slots = layering->slots.at};
    placing.ties = memory_zeroed(layering->slots.count, sizeof(Tie));
    for (size_t i = 0; i < layering->slots.count; i++)
        placing.ties[i] = (Tie){(int)i, NO_INDEX};
    for (int i = 0; i < layering->layer_count; i++)
        tie_layer(&placing, &layering->layers[i]);
    pack_columns(&placing);
    slide_columns(&placing);
    fix_boxes(graph, layering);
    bool *straight = memory_zeroed(graph->edges.count + 1, sizeof(bool));
    for (int i = 0; i < layering->layer_count; i++)
        slide_ports(graph, layering, &layering->layers[i], straight);
    free(straight);
    free(placing.ties);
    VEC_FREE(placing.columns);
}
