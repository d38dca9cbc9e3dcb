#include "core/view/graph/phases.h"

enum {
    SWEEPS = 6,
    LABEL_GAP = 2,
    /* Positions are counted in these parts of a slot, so that ports within one have an order. */
    SLOT_PARTS = 1024,
};

static int net_label_width(const GraphNet *net)
{
    return net->label.length ? LABEL_GAP + text_width(net->label) : 0;
}

static uint32_t result_number(const GraphNet *net)
{
    return net->value && net->value->op ? (uint32_t)(net->value - net->value->op->results) : 0;
}

/* Results leave left to right, each with room for its label. Returns how far right that reaches
 * from the first; `last` is where the last one leaves. */
static int spread_nets(Graph *graph, int node, int *last)
{
    int reach = 0;
    for (size_t i = 0; i < graph->nets.count; i++) {
        GraphNet *net = &graph->nets.at[i];
        if (net->from != node)
            continue;
        for (size_t k = 0; k < graph->nets.count; k++) {
            const GraphNet *other = &graph->nets.at[k];
            if (other->from == node && result_number(other) < result_number(net))
                net->x += net_label_width(other) + PORT_PITCH;
        }
        *last = int_max(*last, net->x);
        reach = int_max(reach, net->x + net_label_width(net));
    }
    return reach;
}

static Slot size_node(Graph *graph, int index)
{
    GraphNode *node = &graph->nodes.at[index];
    int edges = 0, last_net = 0;
    for (size_t i = 0; i < graph->edges.count; i++)
        edges += graph->edges.at[i].to == index;
    const int reach = spread_nets(graph, index, &last_net);
    const bool boxed = node->kind == NODE_OP;
    const int ports = int_max(last_net, PORT_PITCH * (edges - 1)) + 1;
    node->box.width = int_max(text_width(node->label) + (boxed ? BOX_PADDING : 0),
                              boxed ? ports + 2 * PORT_MARGIN + 1 : 1);
    node->box.height = boxed && !graph->options.compact ? 3 : 1;

    const int pitch = int_clamp((node->box.width - 2 * PORT_MARGIN) / (edges + 1), PORT_PITCH, 6);
    for (size_t i = 0, seen = 0; i < graph->edges.count; i++)
        if (graph->edges.at[i].to == index)
            graph->edges.at[i].x = (int)seen++ * pitch - (edges - 1) * pitch / 2;
    for (size_t i = 0; i < graph->nets.count; i++)
        if (graph->nets.at[i].from == index)
            graph->nets.at[i].x -= last_net / 2;
    const int left = node->box.width / 2;
    return (Slot){.node = index,
                  .layer = node->layer,
                  .left = left,
                  .right = int_max(node->box.width - left - 1, reach - last_net / 2)};
}

/* Edges of one net share the slots that they pass. */
static void link_edge(const Graph *graph, Layering *layering, Map *passing, int index)
{
    const GraphEdge *edge = &graph->edges.at[index];
    const GraphNet *net = &graph->nets.at[edge->net];
    Link link = {.net = edge->net, .edge = NO_INDEX, .upper = net->from, .upper_offset = net->x};
    const int last = graph->nodes.at[edge->to].layer - 1;
    for (int layer = graph->nodes.at[net->from].layer; layer < last; layer++) {
        MapEntry *slot = map_entry(passing, (uint64_t)edge->net << 32 | (uint64_t)layer);
        if (!slot->number) {
            link.lower = (int)(slot->number = layering->slots.count);
            VEC_PUSH(layering->slots, (Slot){.node = NO_INDEX, .layer = layer + 1});
            VEC_PUSH(layering->layers[layer].links, link);
        }
        link.upper = (int)slot->number;
        link.upper_offset = 0;
    }
    link.edge = index;
    link.lower = edge->to;
    link.lower_offset = edge->x;
    VEC_PUSH(layering->layers[last].links, link);
}

static void append_slot(Layering *layering, int index)
{
    Slot *slot = &layering->slots.at[index];
    Layer *layer = &layering->layers[slot->layer];
    if (slot->order == NO_INDEX) {
        slot->order = (int)layer->slots.count;
        VEC_PUSH(layer->slots, index);
    }
}

/* From the bottom up, each slot's sources in operand order. A tree gets no crossing this way. */
static void order_by_operands(Layering *layering)
{
    for (size_t i = 0; i < layering->slots.count; i++)
        layering->slots.at[i].order = NO_INDEX;
    for (int at = layering->layer_count; at-- > 0;) {
        const Layer *layer = &layering->layers[at];
        const Layer *below = at + 1 < layering->layer_count ? layer + 1 : NULL;
        for (size_t i = 0; below && i < below->slots.count; i++)
            for (size_t k = 0; k < layer->links.count; k++)
                if (layer->links.at[k].lower == below->slots.at[i])
                    append_slot(layering, layer->links.at[k].upper);
        for (size_t i = 0; i < layering->slots.count; i++)
            if (layering->slots.at[i].layer == at)
                append_slot(layering, (int)i);
    }
}

static int upper_position(const Layering *layering, const Link *link)
{
    return layering->slots.at[link->upper].order * SLOT_PARTS + link->upper_offset;
}

static int lower_position(const Layering *layering, const Link *link)
{
    return layering->slots.at[link->lower].order * SLOT_PARTS + link->lower_offset;
}

bool links_cross(const Layering *layering, const Link *a, const Link *b)
{
    const int64_t upper = upper_position(layering, a) - upper_position(layering, b);
    return upper * (lower_position(layering, a) - lower_position(layering, b)) < 0;
}

static int count_crossings(const Layering *layering)
{
    int crossings = 0;
    for (int at = 0; at < layering->layer_count; at++) {
        const Layer *layer = &layering->layers[at];
        for (size_t i = 0; i < layer->links.count; i++)
            for (size_t k = 0; k < i; k++)
                crossings += links_cross(layering, &layer->links.at[i], &layer->links.at[k]);
    }
    return crossings;
}

typedef struct Pull {
    int slot, links;
    double sum;
} Pull;

static int compare_pulls(const void *a, const void *b)
{
    const Pull *first = a, *second = b;
    const double difference = first->sum / first->links - second->sum / second->links;
    return difference < 0 ? -1 : difference > 0 ? 1 : first->slot - second->slot;
}

/* Sorts a layer by the mean position of each slot's neighbours on one side. A slot with none
 * keeps its place. */
static void sort_layer(Layering *layering, int at, bool by_upper)
{
    Layer *layer = &layering->layers[at];
    const Layer *joins = by_upper ? layer - 1 : layer;
    Pull *pulls = memory_zeroed(2 * layer->slots.count + 1, sizeof(Pull));
    Pull *sorted = pulls + layer->slots.count;
    for (size_t i = 0; i < joins->links.count; i++) {
        const Link *link = &joins->links.at[i];
        const int slot = by_upper ? link->lower : link->upper;
        Pull *pull = &pulls[layering->slots.at[slot].order];
        pull->slot = slot;
        pull->links++;
        pull->sum += by_upper ? upper_position(layering, link) : lower_position(layering, link);
    }
    size_t count = 0;
    for (size_t i = 0; i < layer->slots.count; i++)
        if (pulls[i].links)
            sorted[count++] = pulls[i];
    qsort(sorted, count, sizeof *sorted, compare_pulls);
    for (size_t i = 0; i < layer->slots.count; i++) {
        if (pulls[i].links)
            layer->slots.at[i] = sorted++->slot;
        layering->slots.at[layer->slots.at[i]].order = (int)i;
    }
    free(pulls);
}

static void reduce_crossings(Layering *layering)
{
    const size_t size = layering->slots.count * sizeof(Slot);
    Slot *best = memcpy(memory_zeroed(size, 1), layering->slots.at, size);
    int fewest = count_crossings(layering);
    for (int sweep = 0; sweep < SWEEPS && fewest; sweep++) {
        const bool down = sweep % 2 == 0;
        for (int i = 1; i < layering->layer_count; i++)
            sort_layer(layering, down ? i : layering->layer_count - 1 - i, down);
        const int crossings = count_crossings(layering);
        if (crossings < fewest) {
            fewest = crossings;
            memcpy(best, layering->slots.at, size);
        }
    }
    for (size_t i = 0; i < layering->slots.count; i++) {
        layering->slots.at[i] = best[i];
        layering->layers[best[i].layer].slots.at[best[i].order] = (int)i;
    }
    free(best);
}

void graph_order(Graph *graph, Layering *layering)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        VEC_PUSH(layering->slots, size_node(graph, (int)i));
        layering->layer_count = int_max(layering->layer_count, graph->nodes.at[i].layer + 1);
    }
    layering->layers = memory_zeroed((size_t)layering->layer_count, sizeof(Layer));
    Map passing = {0};
    for (size_t i = 0; i < graph->edges.count; i++)
        link_edge(graph, layering, &passing, (int)i);
    map_free(&passing);
    order_by_operands(layering);
    reduce_crossings(layering);
}
