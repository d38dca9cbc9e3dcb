/* Gives nodes one of two labels at the least total cost, as a minimum cut (Dinic's algorithm). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/base/memory.h"

/* Two nodes whose labels are settled. */
enum { NODE_KEPT, NODE_FLIPPED, FIRST_FREE_NODE };

#define COST_FORBIDDEN (INT64_MAX / 2)

typedef struct CutArc {
    uint32_t to, next;
    int64_t room;
} CutArc;

/* Zero-initialise it; its owner calls cut_free. */
typedef struct CutGraph {
    uint32_t free_nodes;
    VEC(CutArc) arcs; /* each is followed or preceded by its reverse */
} CutGraph;

uint32_t cut_add_node(CutGraph *graph);
/* Adds `cost` to every labelling in which `flipped` is flipped and `kept` is kept. Some labelling
 * must be free of forbidden costs. */
void cut_charge(CutGraph *graph, uint32_t flipped, uint32_t kept, int64_t cost);
/* For each node, whether it is flipped; of the cheapest labellings, the one that flips fewest.
 * It uses the graph up. The caller frees the array. */
bool *cut_solve(CutGraph *graph);
void cut_free(CutGraph *graph);
