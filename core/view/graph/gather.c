#include <limits.h>

#include "core/base/hash.h"
#include "core/ir/names.h"
#include "core/view/graph/neighbours.h"
#include "core/view/graph/phases.h"
#include "core/view/label.h"

enum {
    FOLLOWED_USERS = 8,
    /* A value with more, such as a mask that every layer reads, joins parts that are far apart. */
    MOST_RELATED_USERS = 5,
    FOLLOWED_RESULTS = 6,
    SKIPPED_CONSTANTS = 200,
    /* An edge over more layers than this ends in stubs. Leaves are cheap to name again. */
    LONGEST_EDGE = 12,
    LONGEST_LEAF_EDGE = 3,
};

typedef struct Gathering {
    Graph *graph;
    const Op *centre;
    const Region *region;
    const Map *cuts;
    VEC(Op *) ops;  /* once sorted, op i is node i */
    Map distances;  /* by op */
    Map nodes;      /* by op, and by the value of an input */
    Map nets;       /* by node and value */
    Map joined;     /* the pairs of value and user that an edge joins */
    Inputs *inputs; /* by node */
    Buffer text;
} Gathering;

static bool is_hidden(const Gathering *gathering, const Op *op)
{
    return gathering->graph->options.hide_constants && op != gathering->centre && op_is_literal(op);
}

/* A transpose's box spells its permutation, so the constant that holds it says nothing more. */
static bool is_hidden_input(const Gathering *gathering, const Op *user, int index,
                            const Value *value)
{
    return is_hidden(gathering, value->op) ||
           (value->op != gathering->centre && op_spells_input(user, index));
}

/* Wires from one box to all its users would cross the whole picture, so each user gets a stub. */
static bool is_shared_constant(const Gathering *gathering, const Op *op)
{
    const Use *uses = op_is_literal(op) ? op->results[0].uses : NULL;
    return op != gathering->centre && uses && uses->next;
}

static bool is_full(const Gathering *gathering)
{
    return gathering->ops.count >= (size_t)int_max(1, gathering->graph->options.op_limit);
}

static void visit(Gathering *gathering, Op *op, int distance)
{
    if (!op || is_hidden(gathering, op) || is_shared_constant(gathering, op) ||
        map_find(&gathering->distances, POINTER_KEY(op)))
        return;
    if (is_full(gathering)) {
        gathering->graph->radius = int_min(gathering->graph->radius, distance);
        return;
    }
    map_entry(&gathering->distances, POINTER_KEY(op))->number = (uint64_t)distance;
    VEC_PUSH(gathering->ops, op);
}

static int distance_of(const Gathering *gathering, const Op *op)
{
    return (int)map_find(&gathering->distances, POINTER_KEY(op))->number;
}

static void visit_neighbours(Gathering *gathering, const Op *op)
{
    const int distance = distance_of(gathering, op) + 1;
    const Inputs inputs = op_inputs(op);
    for (int i = 0; i < inputs.count; i++)
        if (!is_hidden_input(gathering, op, i, inputs.at[i]))
            visit(gathering, value_producer(inputs.at[i], gathering->region), distance);
    for (size_t i = 0; i < op->result_count && i < FOLLOWED_RESULTS; i++) {
        Users users;
        value_users(&op->results[i], gathering->region, &users);
        const bool is_hub = users.count > MOST_RELATED_USERS && op != gathering->centre;
        for (int k = 0; !is_hub && k < users.count && k < FOLLOWED_USERS; k++)
            visit(gathering, users.at[k], distance);
    }
}

/* One that is used comes with its user, if it is drawn at all. */
static void visit_unless_used_constant(Gathering *gathering, Op *op, int distance)
{
    if (!op_is_literal(op) || op_is_unused(op))
        visit(gathering, op, distance);
}

static Op *next_in_region(const Op *op)
{
    const Block *block = op->block->next;
    return op_next(op) || !block ? op_next(op) : block_first(block);
}

/* Breadth first along edges. Where they run out, the ops beside the centre in the text go on. */
static void choose_ops(Gathering *gathering, Op *centre)
{
    visit(gathering, centre, 0);
    Op *before = op_previous(centre), *after = next_in_region(centre);
    size_t done = 0;
    for (int tries = gathering->graph->options.op_limit + SKIPPED_CONSTANTS; tries > 0; tries--) {
        while (done < gathering->ops.count)
            visit_neighbours(gathering, gathering->ops.at[done++]);
        if (gathering->graph->radius != INT_MAX || (!before && !after))
            break;
        const int distance = distance_of(gathering, VEC_LAST(gathering->ops)) + 1;
        visit_unless_used_constant(gathering, before, distance);
        visit_unless_used_constant(gathering, after, distance);
        before = before ? op_previous(before) : NULL;
        after = after ? next_in_region(after) : NULL;
    }
    qsort(gathering->ops.at, gathering->ops.count, sizeof *gathering->ops.at, op_compare_order);
}

static Span take_label(Gathering *gathering)
{
    const Span label = arena_span(&gathering->graph->labels, buffer_span(&gathering->text));
    buffer_truncate(&gathering->text, 0);
    return label;
}

/* Its label is the text gathered so far. */
static int add_node(Gathering *gathering, NodeKind kind, Op *op, int layer)
{
    const GraphNode node = {.kind = kind, .op = op, .label = take_label(gathering), .layer = layer};
    VEC_PUSH(gathering->graph->nodes, node);
    return (int)gathering->graph->nodes.count - 1;
}

static int node_of(const Gathering *gathering, const void *op_or_value)
{
    const MapEntry *entry = map_find(&gathering->nodes, POINTER_KEY(op_or_value));
    return entry ? (int)entry->number : NO_INDEX;
}

/* The shown producer of an input. One that comes later in the text, as in a graph region, does
 * not count, which keeps the graph free of cycles. */
static int producer_node(const Gathering *gathering, int user, int input)
{
    const int node = node_of(gathering, gathering->inputs[user].at[input]->op);
    return node < user ? node : NO_INDEX;
}

static void add_op_nodes(Gathering *gathering)
{
    gathering->inputs = memory_zeroed(gathering->ops.count, sizeof(Inputs));
    for (size_t i = 0; i < gathering->ops.count; i++) {
        Op *op = gathering->ops.at[i];
        label_print_op(&gathering->text, op);
        if (gathering->graph->options.widest_box)
            label_fit(&gathering->text, gathering->graph->options.widest_box - BOX_PADDING);
        map_entry(&gathering->nodes, POINTER_KEY(op))->number = i;
        add_node(gathering, NODE_OP, op, 0);
        VEC_LAST(gathering->graph->nodes).distance = distance_of(gathering, op);
        gathering->inputs[i] = op_inputs(op);
    }
}

/* An op without users goes as high as it can, and every other op just above its first user. */
static void assign_layers(Gathering *gathering)
{
    GraphNode *nodes = gathering->graph->nodes.at;
    const int count = (int)gathering->ops.count;
    for (int i = 0; i < count; i++) {
        nodes[i].layer = INT_MAX;
        nodes[i].depth = op_is_literal(nodes[i].op) ? 0 : 1;
        for (int k = 0; k < gathering->inputs[i].count; k++) {
            const int producer = producer_node(gathering, i, k);
            if (producer != NO_INDEX)
                nodes[i].depth = int_max(nodes[i].depth, nodes[producer].depth + 1);
        }
    }
    for (int i = count; i-- > 0;) {
        if (nodes[i].layer == INT_MAX)
            nodes[i].layer = nodes[i].depth;
        for (int k = 0; k < gathering->inputs[i].count; k++) {
            const int producer = producer_node(gathering, i, k);
            if (producer != NO_INDEX)
                nodes[producer].layer = int_min(nodes[producer].layer, nodes[i].layer - 1);
        }
    }
}

/* A box is as wide as the labels of its results, side by side. */
static bool has_room_for_shape(const Graph *graph, int node)
{
    const Op *op = graph->nodes.at[node].kind == NODE_OP ? graph->nodes.at[node].op : NULL;
    if (!op || op->result_count < 2 || !graph->options.widest_box)
        return true;
    Buffer labels = {0};
    for (size_t i = 1; i < op->result_count && (int)labels.length < graph->options.widest_box;
         i++) {
        buffer_printf(&labels, "#%zu     ", i);
        label_print_shape(&labels, &op->results[i - 1], 1);
    }
    const bool fits = (int)labels.length + 2 * BOX_PADDING <= graph->options.widest_box;
    buffer_free(&labels);
    return fits;
}

static void add_edge(Gathering *gathering, int from, const Value *value, int to)
{
    Graph *graph = gathering->graph;
    MapEntry *net = map_entry(&gathering->nets, hash_mix((uint64_t)from, POINTER_KEY(value)));
    if (!net->number) {
        if (value && value->grouped && graph->nodes.at[from].kind == NODE_OP)
            buffer_printf(&gathering->text, "#%u ", value->member);
        if (value && has_room_for_shape(graph, from))
            label_print_shape(&gathering->text, value,
                              marked_axes_of(graph->options.marked_axes, value));
        VEC_PUSH(graph->nets, (GraphNet){from, value, take_label(gathering), 0});
        net->number = graph->nets.count;
    }
    VEC_PUSH(graph->edges, (GraphEdge){.net = (int)net->number - 1, .to = to});
}

/* One box serves the users that are near each other; the highest of them sets its layer. */
static int input_node(Gathering *gathering, const Value *value, int layer, bool is_cut)
{
    int node = node_of(gathering, value);
    GraphNode *known = node == NO_INDEX ? NULL : &gathering->graph->nodes.at[node];
    if (known && !is_cut && abs(layer - known->layer) < LONGEST_LEAF_EDGE) {
        known->layer = int_min(known->layer, layer);
        return node;
    }
    buffer_add_text(&gathering->text, value_text(value).text);
    node = add_node(gathering, NODE_INPUT, value->op, layer);
    if (!is_cut)
        map_entry(&gathering->nodes, POINTER_KEY(value))->number = (uint64_t)node;
    return node;
}

static int source_node(Gathering *gathering, int user, int input)
{
    const Value *value = gathering->inputs[user].at[input];
    const GraphNode *nodes = gathering->graph->nodes.at;
    const int above = nodes[user].layer - 1, node = producer_node(gathering, user, input);
    Op *producer = value_producer(value, gathering->region);
    const bool is_cut = map_find(gathering->cuts, edge_key(value, nodes[user].op));
    if (!producer)
        return input_node(gathering, value, above, is_cut);
    const int longest = op_is_literal(producer) ? LONGEST_LEAF_EDGE : LONGEST_EDGE;
    if (node != NO_INDEX && !is_cut && above - nodes[node].layer < longest) {
        map_entry(&gathering->joined, edge_key(value, nodes[user].op));
        return node;
    }
    buffer_printf(&gathering->text, "↑ %s", value_text(value).text);
    if (op_short_name(producer).length < 24)
        buffer_printf(&gathering->text, " %.*s", SPAN_ARG(op_short_name(producer)));
    return add_node(gathering, NODE_STUB_FROM, producer, above);
}

static void add_incoming_edges(Gathering *gathering, int user)
{
    const Inputs *inputs = &gathering->inputs[user];
    for (int i = 0; i < inputs->count; i++)
        if (!is_hidden_input(gathering, gathering->ops.at[user], i, inputs->at[i]))
            add_edge(gathering, source_node(gathering, user, i), inputs->at[i], user);
    if (!inputs->left_out)
        return;
    buffer_printf(&gathering->text, "↑ %zu more", inputs->left_out);
    const int above = gathering->graph->nodes.at[user].layer - 1;
    add_edge(gathering, add_node(gathering, NODE_STUB_FROM, NULL, above), NULL, user);
}

/* Returns whether the value needs a stub. */
static bool add_user_stub(Gathering *gathering, int from, const Value *value)
{
    Users users;
    value_users(value, gathering->region, &users);
    Op *first = NULL;
    int unjoined = 0;
    for (int i = users.count; i-- > 0;)
        if (!map_find(&gathering->joined, edge_key(value, users.at[i]))) {
            first = users.at[i];
            unjoined++;
        }
    if (!first)
        return false;
    buffer_printf(&gathering->text, "↓ %s", op_text(first).text);
    if (unjoined > 1)
        buffer_printf(&gathering->text, " and %d%s more", unjoined - 1, users.has_more ? "+" : "");
    const int below = gathering->graph->nodes.at[from].layer + 1;
    add_edge(gathering, from, value, add_node(gathering, NODE_STUB_TO, first, below));
    return true;
}

static void add_user_stubs(Gathering *gathering, int from)
{
    const Op *op = gathering->ops.at[from];
    for (size_t i = 0, stubs = 0; i < op->result_count && i < MAX_USERS; i++)
        if (stubs < FOLLOWED_RESULTS)
            stubs += add_user_stub(gathering, from, &op->results[i]);
}

static void start_layers_at_zero(Graph *graph)
{
    int top = INT_MAX;
    for (size_t i = 0; i < graph->nodes.count; i++)
        top = int_min(top, graph->nodes.at[i].layer);
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.at[i].layer -= top;
}

void graph_gather(Graph *graph, Op *centre, const Map *cuts)
{
    Gathering gathering = {
        .graph = graph, .centre = centre, .region = centre->block->region, .cuts = cuts};
    graph->radius = INT_MAX;
    choose_ops(&gathering, centre);
    add_op_nodes(&gathering);
    assign_layers(&gathering);
    for (size_t i = 0; i < gathering.ops.count; i++)
        add_incoming_edges(&gathering, (int)i);
    for (size_t i = 0; i < gathering.ops.count; i++)
        add_user_stubs(&gathering, (int)i);
    start_layers_at_zero(graph);

    VEC_FREE(gathering.ops);
    map_free(&gathering.distances);
    map_free(&gathering.nodes);
    map_free(&gathering.nets);
    map_free(&gathering.joined);
    free(gathering.inputs);
    buffer_free(&gathering.text);
}
