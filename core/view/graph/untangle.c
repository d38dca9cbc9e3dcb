/* The wires of a value with several users make a lattice where they cross others. The edges that do
 * so are cut, and the next layout names the value in a stub above each of those users instead. */
#include "core/view/graph/phases.h"

/* A wire that is crossed once is still easy to follow. */
enum { TANGLED_CROSSINGS = 2 };

typedef struct Tangle {
    const Graph *graph;
    const Layering *layering;
    int *crossings; /* by net */
    Map *cuts;
} Tangle;

/* The edge to the highest user, which stays so that the value's box is still joined to one. */
static bool is_main_edge(const Graph *graph, size_t edge)
{
    const GraphEdge *edges = graph->edges.at;
    const int layer = graph->nodes.at[edges[edge].to].layer;
    for (size_t i = 0; i < graph->edges.count; i++) {
        const GraphNode *user = &graph->nodes.at[edges[i].to];
        if (edges[i].net == edges[edge].net && user->kind == NODE_OP &&
            edges[i].to != edges[edge].to &&
            (user->layer < layer || (user->layer == layer && i < edge)))
            return false;
    }
    return true;
}

static bool runs_through(const Graph *graph, size_t edge, const Link *link, int layer)
{
    const GraphNode *user = &graph->nodes.at[graph->edges.at[edge].to];
    return user->kind == NODE_OP && graph->edges.at[edge].net == link->net &&
           (link->edge == NO_INDEX ? user->layer > layer + 1 : link->edge == (int)edge) &&
           !is_main_edge(graph, edge);
}

static uint64_t key_of(const Graph *graph, size_t edge)
{
    return edge_key(graph->nets.at[graph->edges.at[edge].net].value,
                    graph->nodes.at[graph->edges.at[edge].to].op);
}

/* How many layers the longest edge through the link spans; 0 if it may not be cut, -1 if it is. */
static int length_to_cut(const Tangle *tangle, const Link *link, int layer)
{
    const Graph *graph = tangle->graph;
    const GraphNet *net = &graph->nets.at[link->net];
    const GraphNode *from = &graph->nodes.at[net->from];
    if (!net->value || from->kind == NODE_STUB_FROM || !net->value->uses ||
        !net->value->uses->next || tangle->crossings[link->net] < TANGLED_CROSSINGS)
        return 0;
    int longest = 0;
    for (size_t i = 0; i < graph->edges.count; i++) {
        if (!runs_through(graph, i, link, layer))
            continue;
        if (!map_find(tangle->cuts, key_of(graph, i)))
            longest = int_max(longest, graph->nodes.at[graph->edges.at[i].to].layer - from->layer);
        else if (!longest)
            longest = -1;
    }
    return longest;
}

static void count_crossing(Tangle *tangle, const Link *a, const Link *b,
                           __attribute__((unused)) int layer)
{
    tangle->crossings[a->net]++;
    tangle->crossings[b->net]++;
}

static void cut_longer(Tangle *tangle, const Link *a, const Link *b, int layer)
{
    const int first = length_to_cut(tangle, a, layer), second = length_to_cut(tangle, b, layer);
    if (first < 0 || second < 0 || first + second == 0)
        return;
    for (size_t i = 0; i < tangle->graph->edges.count; i++)
        if (runs_through(tangle->graph, i, first >= second ? a : b, layer))
            map_entry(tangle->cuts, key_of(tangle->graph, i));
}

static void visit_crossings(Tangle *tangle,
                            void (*visit)(Tangle *, const Link *, const Link *, int))
{
    for (int at = 0; at < tangle->layering->layer_count; at++) {
        const Layer *layer = &tangle->layering->layers[at];
        for (size_t i = 0; i < layer->links.count; i++)
            for (size_t k = 0; k < i; k++)
                if (links_cross(tangle->layering, &layer->links.at[i], &layer->links.at[k]))
                    visit(tangle, &layer->links.at[i], &layer->links.at[k], at);
    }
}

bool graph_untangle(const Graph *graph, const Layering *layering, Map *cuts)
{
    const size_t known = cuts->count;
    Tangle tangle = {graph, layering, memory_zeroed(graph->nets.count, sizeof(int)), cuts};
    visit_crossings(&tangle, count_crossing);
    visit_crossings(&tangle, cut_longer);
    free(tangle.crossings);
    return cuts->count > known;
}
