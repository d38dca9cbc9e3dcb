#include "core/view/graph/phases.h"

enum { MOST_UNTANGLINGS = 3 };

static void layering_free(Layering *layering)
{
    for (int i = 0; i < layering->layer_count; i++) {
        VEC_FREE(layering->layers[i].slots);
        VEC_FREE(layering->layers[i].links);
    }
    free(layering->layers);
    VEC_FREE(layering->slots);
    *layering = (Layering){0};
}

Graph graph_around(Op *centre, GraphOptions options)
{
    Graph graph = {0};
    Layering layering = {0};
    Map cuts = {0};
    int rounds = 0;
    do {
        graph_free(&graph);
        layering_free(&layering);
        graph.options = options;
        graph_gather(&graph, centre, &cuts);
        graph_order(&graph, &layering);
    } while (rounds++ < MOST_UNTANGLINGS && graph_untangle(&graph, &layering, &cuts));
    graph_place(&graph, &layering);
    graph_route(&graph, &layering);
    layering_free(&layering);
    map_free(&cuts);
    return graph;
}

const GraphNode *graph_find(const Graph *graph, const Op *op)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.at[i].kind == NODE_OP && graph->nodes.at[i].op == op)
            return &graph->nodes.at[i];
    return NULL;
}

void graph_free(Graph *graph)
{
    VEC_FREE(graph->nodes);
    VEC_FREE(graph->nets);
    VEC_FREE(graph->edges);
    VEC_FREE(graph->wires);
    arena_free(&graph->labels);
    *graph = (Graph){0};
}
