/* What the phases of graph_around hand to each other. */
#pragma once

#include "core/view/graph/graph.h"

enum { NO_INDEX = -1, PORT_PITCH = 2, PORT_MARGIN = 2 };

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

/* Fills in nodes, nets and edges. */
void graph_gather(Graph *graph, Op *centre);
/* Sizes the boxes, and gives nets and edges an x that counts from their box's middle. */
void graph_order(Graph *graph, Layering *layering);
/* Gives slots, boxes, nets and edges their final x. */
void graph_place(Graph *graph, Layering *layering);
void graph_route(Graph *graph, const Layering *layering);
