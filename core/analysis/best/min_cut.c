#include "core/analysis/best/min_cut.h"

#include <string.h>

#define NONE UINT32_MAX

/* Flow runs from NODE_FLIPPED to NODE_KEPT. The arrays go by node. */
typedef struct Flow {
    CutArc *arcs;
    uint32_t nodes;
    uint32_t *first_arc, *current_arc, *level;
    uint32_t *trail; /* the queue of a search by levels, then the arcs of a path */
} Flow;

uint32_t cut_add_node(CutGraph *graph)
{
    return FIRST_FREE_NODE + graph->free_nodes++;
}

void cut_charge(CutGraph *graph, uint32_t flipped, uint32_t kept, int64_t cost)
{
    if (flipped == NODE_KEPT || kept == NODE_FLIPPED || flipped == kept)
        return;
    VEC_PUSH(graph->arcs, (CutArc){.to = kept, .room = cost});
    VEC_PUSH(graph->arcs, (CutArc){.to = flipped});
}

static uint32_t tail_of(const Flow *flow, uint32_t arc)
{
    return flow->arcs[arc ^ 1].to;
}

/* Returns whether more can flow. */
static bool find_levels(Flow *flow)
{
    memset(flow->level, 0xFF, flow->nodes * sizeof *flow->level);
    flow->level[NODE_FLIPPED] = 0;
    flow->trail[0] = NODE_FLIPPED;
    for (size_t next = 0, count = 1; next < count; next++) {
        const uint32_t node = flow->trail[next];
        for (uint32_t i = flow->first_arc[node]; i != NONE; i = flow->arcs[i].next) {
            const CutArc *arc = &flow->arcs[i];
            if (arc->room > 0 && flow->level[arc->to] == NONE) {
                flow->level[arc->to] = flow->level[node] + 1;
                flow->trail[count++] = arc->to;
            }
        }
    }
    return flow->level[NODE_KEPT] != NONE;
}

static void fill_path(Flow *flow, size_t length)
{
    int64_t least = COST_FORBIDDEN;
    for (size_t i = 0; i < length; i++)
        if (flow->arcs[flow->trail[i]].room < least)
            least = flow->arcs[flow->trail[i]].room;
    for (size_t i = 0; i < length; i++) {
        flow->arcs[flow->trail[i]].room -= least;
        flow->arcs[flow->trail[i] ^ 1].room += least;
    }
}

static void fill_shortest_paths(Flow *flow)
{
    memcpy(flow->current_arc, flow->first_arc, flow->nodes * sizeof *flow->current_arc);
    size_t length = 0;
    for (uint32_t node = NODE_FLIPPED; length || flow->current_arc[node] != NONE;) {
        const uint32_t i = flow->current_arc[node];
        if (node == NODE_KEPT) {
            fill_path(flow, length);
            length = 0;
            node = NODE_FLIPPED;
        } else if (i == NONE) {
            flow->level[node] = NONE;
            node = tail_of(flow, flow->trail[--length]);
        } else if (flow->arcs[i].room > 0 &&
                   flow->level[flow->arcs[i].to] == flow->level[node] + 1) {
            flow->trail[length++] = i;
            node = flow->arcs[i].to;
        } else {
            flow->current_arc[node] = flow->arcs[i].next;
        }
    }
}

bool *cut_solve(CutGraph *graph)
{
    const size_t nodes = FIRST_FREE_NODE + graph->free_nodes;
    uint32_t *room = memory_zeroed(4 * nodes, sizeof *room);
    Flow flow = {graph->arcs.at, (uint32_t)nodes,  room,
                 room + nodes,   room + 2 * nodes, room + 3 * nodes};
    memset(flow.first_arc, 0xFF, nodes * sizeof *room);
    for (uint32_t i = 0; i < graph->arcs.count; i++) {
        flow.arcs[i].next = flow.first_arc[tail_of(&flow, i)];
        flow.first_arc[tail_of(&flow, i)] = i;
    }
    while (find_levels(&flow))
        fill_shortest_paths(&flow);
    bool *flipped = memory_zeroed(nodes, sizeof *flipped);
    for (size_t i = 0; i < nodes; i++)
        flipped[i] = flow.level[i] != NONE;
    free(room);
    return flipped;
}

void cut_free(CutGraph *graph)
{
    VEC_FREE(graph->arcs);
}
