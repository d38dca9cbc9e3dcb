/* The states that one group of matches can reach, and the steps between them. It holds no IR. */
#pragma once

#include "core/analysis/cost.h"
#include "core/rewrite/pattern.h"

#define NO_STATE UINT32_MAX

typedef struct StateEdge {
    uint32_t from, to;
    const Pattern *pattern;
} StateEdge;

typedef struct State {
    uint64_t hash;
    uint32_t first_edge, edge_count;
    uint32_t end; /* its place in StateGraph.ends, or NO_STATE */
    bool visited, on_path;
} State;

typedef struct EndState {
    uint64_t hash;
    Cost cost;      /* relative to the start */
    uint32_t state; /* the first that was found to end so */
} EndState;

/* State 0 is the start. Zero-initialise it; its owner calls state_graph_free. */
typedef struct StateGraph {
    VEC(State) states;
    VEC(StateEdge) edges; /* those of a state are adjacent */
    VEC(EndState) ends;
    VEC(uint32_t) loop_states; /* each lies on a cycle */
    Map state_of_hash, end_of_hash;
} StateGraph;

typedef VEC(StateEdge) Route;

/* Finds or adds. */
uint32_t state_graph_state(StateGraph *graph, uint64_t hash);
/* `hash` tells ends apart; several states may share one. */
void state_graph_add_end(StateGraph *graph, uint32_t state, uint64_t hash, Cost cost);
/* Puts the cheapest end first; ties stay in the order they were found in. */
void state_graph_sort_ends(StateGraph *graph);
/* A shortest route from the start to an end. */
Route state_graph_route(const StateGraph *graph, uint32_t end);
/* The shortest loop through one of the first loop states, and a shortest route to it. */
void state_graph_loop(const StateGraph *graph, Route *entry, Route *loop);
/* For each state, the number of steps to `end`, or NO_STATE. The caller frees the array. */
uint32_t *state_graph_distances(const StateGraph *graph, uint32_t end);
void state_graph_free(StateGraph *graph);
