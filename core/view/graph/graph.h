/* The dataflow graph of one region, around one op, laid out in cells. It is plain data, and making
 * it costs by the ops that it shows, whatever the size of the module. The phases:
 *
 *   gather    choose the ops, give each a layer, and end far edges in stubs
 *   order     break long edges at each layer, and sort layers to cross little
 *   untangle  cut the edges that still cross much, and start again
 *   place     line chains up, and give every box its columns
 *   route     run the wires between layers, and give every box its rows */
#pragma once

#include "core/ir/ir.h"
#include "core/view/canvas.h"

typedef struct GraphOptions {
    int op_limit;
    int widest_box;         /* in cells; 0 for any */
    const Map *marked_axes; /* from values to sets of axes; may be NULL */
    bool compact;           /* an op takes one row instead of a box */
    bool hide_constants;
} GraphOptions;

typedef enum NodeKind {
    NODE_OP,
    NODE_INPUT,     /* an argument, or a value from outside the region */
    NODE_STUB_FROM, /* stands for a producer that is far away or not shown */
    NODE_STUB_TO,   /* likewise for users */
} NodeKind;

typedef struct GraphNode {
    NodeKind kind;
    Op *op; /* of a stub, the first op that it stands for; may be NULL for all but NODE_OP */
    Span label;
    int layer;
    int depth;    /* of the longest chain of shown ops that leads here */
    int distance; /* in edges, from the op that the graph is centred on */
    Rect box;
} GraphNode;

/* One value as it leaves a node. All its edges share one tree of wires. */
typedef struct GraphNet {
    int from;
    const Value *value; /* NULL when it stands for several */
    Span label;
    int x;
} GraphNet;

/* A node's edges are consecutive and in operand order, which is left to right in the drawing. */
typedef struct GraphEdge {
    int net, to;
    int x;
} GraphEdge;

/* Straight; it runs right or down from (x, y) to (end_x, end_y). */
typedef struct GraphWire {
    int net;
    int x, y, end_x, end_y;
} GraphWire;

typedef struct Graph {
    GraphOptions options;
    VEC(GraphNode) nodes;
    VEC(GraphNet) nets;
    VEC(GraphEdge) edges;
    VEC(GraphWire) wires;
    int width, height;
    int radius; /* the distance at which the limit cut it off; INT_MAX if it did not */
    Arena labels;
} Graph;

/* The graph points into the module, so it is good until the module changes. */
Graph graph_around(Op *centre, GraphOptions options);
/* The op's own node, or NULL. */
const GraphNode *graph_find(const Graph *graph, const Op *op);
void graph_free(Graph *graph);
