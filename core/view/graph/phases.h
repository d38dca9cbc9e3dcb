/* What the phases of graph_around hand to each other. */
#pragma once

#include "core/base/hash.h"
#include "core/view/graph/graph.h"

enum { NO_INDEX = -1, PORT_PITCH = 2, PORT_MARGIN = 2, BOX_PADDING = 4 };

/* A place in a layer: a node, or a net passing through on its way down. */
typedef struct Slot {
    int node; /* NO_INDEX for a passing net */
    int layer, order;
    int left, right; /* columns that it takes on each side of x */
    int x;
} Slot;

/* A net's way from one layer to the next. */
typedef struct Link {
    int net;
    int edge; /* the edge that ends here, or NO_INDEX */
    int upper, lower;
    int upper_offset, lower_offset; /* from each slot's x */
} Link;

typedef struct Layer {
    VEC(int) slots;  /* left to right */
    VEC(Link) links; /* to the layer below */
} Layer;

typedef struct Layering {
    VEC(Slot) slots; /* the nodes come first, under their own numbers */
    Layer *layers;
    int layer_count;
} Layering;

static inline uint64_t edge_key(const Value *value, const Op *user)
{
    return hash_mix(POINTER_KEY(value), POINTER_KEY(user));
}

/* Fills in nodes, nets and edges. Those whose edge_key is in `cuts` end in stubs. */
void graph_gather(Graph *graph, Op *centre, const Map *cuts);
/* Sizes the boxes, and gives nets and edges an x that counts from their box's middle. */
void graph_order(Graph *graph, Layering *layering);
/* For two links of one layer, once it is ordered. */
bool links_cross(const Layering *layering, const Link *a, const Link *b);
/* Adds to `cuts`, and says whether it did. */
bool graph_untangle(const Graph *graph, const Layering *layering, Map *cuts);
/* Gives slots, boxes, nets and edges their final x. */
void graph_place(Graph *graph, Layering *layering);
void graph_route(Graph *graph, const Layering *layering);
