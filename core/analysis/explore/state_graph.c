#include "core/analysis/explore/state_graph.h"

#include "core/analysis/trial.h"

enum { MOST_LOOPS_COMPARED = 64 };

uint32_t state_graph_state(StateGraph *graph, uint64_t hash)
{
    MapEntry *entry = map_entry(&graph->state_of_hash, hash);
    if (!entry->number) {
        VEC_PUSH(graph->states, (State){.hash = hash, .end = NO_STATE});
        entry->number = graph->states.count;
    }
    return (uint32_t)entry->number - 1;
}

void state_graph_add_end(StateGraph *graph, uint32_t state, uint64_t hash, Cost cost)
{
    MapEntry *entry = map_entry(&graph->end_of_hash, hash);
    if (!entry->number) {
        VEC_PUSH(graph->ends, (EndState){hash, cost, state});
        entry->number = graph->ends.count;
    }
    graph->states.at[state].end = (uint32_t)entry->number - 1;
}

static int compare_ends(const void *left, const void *right)
{
    const EndState *a = left, *b = right;
    const int order = cost_compare(a->cost, b->cost);
    return order ? order : (a->state > b->state) - (a->state < b->state);
}

void state_graph_sort_ends(StateGraph *graph)
{
    if (graph->ends.count < 2)
        return;
    qsort(graph->ends.at, graph->ends.count, sizeof(EndState), compare_ends);
    uint32_t *places = memory_zeroed(graph->ends.count, sizeof *places);
    for (uint32_t i = 0; i < graph->ends.count; i++)
        places[graph->states.at[graph->ends.at[i].state].end] = i;
    for (size_t i = 0; i < graph->states.count; i++)
        if (graph->states.at[i].end != NO_STATE)
            graph->states.at[i].end = places[graph->states.at[i].end];
    free(places);
}

/* One of the two is NO_STATE. */
typedef struct Goal {
    uint32_t state, end;
} Goal;

static Route trace_back(const StateEdge *last, const StateEdge *const *arrivals, uint32_t from)
{
    Route route = {0};
    for (const StateEdge *edge = last; edge;
         edge = edge->from == from ? NULL : arrivals[edge->from])
        VEC_PUSH(route, *edge);
    for (size_t i = 0; i < route.count / 2; i++) {
        const StateEdge swapped = route.at[i];
        route.at[i] = route.at[route.count - 1 - i];
        route.at[route.count - 1 - i] = swapped;
    }
    return route;
}

/* Takes at least one step, so that the goal may be the state it starts from. */
static Route shortest_route(const StateGraph *graph, uint32_t from, Goal goal)
{
    const StateEdge **arrivals = memory_zeroed(graph->states.count, sizeof *arrivals);
    VEC(uint32_t) queue = {0};
    VEC_PUSH(queue, from);
    const StateEdge *last = NULL;
    for (size_t next = 0; next < queue.count && !last; next++) {
        const State *state = &graph->states.at[queue.at[next]];
        for (uint32_t i = 0; i < state->edge_count && !last; i++) {
            const StateEdge *edge = &graph->edges.at[state->first_edge + i];
            if (edge->to == goal.state ||
                (goal.end != NO_STATE && graph->states.at[edge->to].end == goal.end))
                last = edge;
            else if (!arrivals[edge->to] && edge->to != from) {
                arrivals[edge->to] = edge;
                VEC_PUSH(queue, edge->to);
            }
        }
    }
    const Route route = trace_back(last, arrivals, from);
    VEC_FREE(queue);
    free(arrivals);
    return route;
}

Route state_graph_route(const StateGraph *graph, uint32_t end)
{
    return shortest_route(graph, 0, (Goal){NO_STATE, end});
}

void state_graph_loop(const StateGraph *graph, Route *entry, Route *loop)
{
    *entry = *loop = (Route){0};
    for (size_t i = 0; i < graph->loop_states.count && i < MOST_LOOPS_COMPARED; i++) {
        const uint32_t state = graph->loop_states.at[i];
        Route around = shortest_route(graph, state, (Goal){state, NO_STATE});
        if (loop->count && loop->count <= around.count) {
            VEC_FREE(around);
            continue;
        }
        VEC_FREE(*loop);
        *loop = around;
    }
    if (loop->count && loop->at[0].from != 0)
        *entry = shortest_route(graph, 0, (Goal){loop->at[0].from, NO_STATE});
}

uint32_t *state_graph_distances(const StateGraph *graph, uint32_t end)
{
    /* The edges into each state, as linked lists of edge numbers counted from 1. */
    uint32_t *first_in = memory_zeroed(graph->states.count, sizeof *first_in);
    uint32_t *next_in = memory_zeroed(graph->edges.count + 1, sizeof *next_in);
    for (uint32_t i = 1; i <= graph->edges.count; i++) {
        next_in[i] = first_in[graph->edges.at[i - 1].to];
        first_in[graph->edges.at[i - 1].to] = i;
    }
    uint32_t *distances = memory_zeroed(graph->states.count, sizeof *distances);
    VEC(uint32_t) queue = {0};
    for (uint32_t i = 0; i < graph->states.count; i++)
        if (graph->states.at[i].end == end)
            VEC_PUSH(queue, i);
        else
            distances[i] = NO_STATE;
    for (size_t next = 0; next < queue.count; next++)
        for (uint32_t i = first_in[queue.at[next]]; i; i = next_in[i]) {
            const StateEdge *edge = &graph->edges.at[i - 1];
            if (distances[edge->from] == NO_STATE) {
                distances[edge->from] = distances[edge->to] + 1;
                VEC_PUSH(queue, edge->from);
            }
        }
    VEC_FREE(queue);
    free(next_in);
    free(first_in);
    return distances;
}

void state_graph_free(StateGraph *graph)
{
    VEC_FREE(graph->states);
    VEC_FREE(graph->edges);
    VEC_FREE(graph->ends);
    VEC_FREE(graph->loop_states);
    map_free(&graph->state_of_hash);
    map_free(&graph->end_of_hash);
}
