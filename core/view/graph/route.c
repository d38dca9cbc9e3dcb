/* Between two layers lies a channel. Each net comes down to a track of its own, runs along it, and
 * drops to its targets. Where one net drops in the column that another comes down, the one that
 * comes down takes the higher track; a ring of such demands is broken by a detour. */
#include "core/view/graph/phases.h"

typedef struct Run {
    int net;
    int from;         /* the column that it comes down */
    int low, high;    /* the columns that its track spans */
    int track;        /* NO_INDEX until it has one */
    int detour_start; /* the run that leads to this one, or NO_INDEX */
} Run;

typedef struct Drop {
    int run, x;
} Drop;

typedef struct Channel {
    VEC(Run) runs;
    VEC(Drop) drops;
    int tracks;
} Channel;

static int add_run(Channel *channel, int net, int from)
{
    VEC_PUSH(channel->runs, (Run){net, from, from, from, NO_INDEX, NO_INDEX});
    return (int)channel->runs.count - 1;
}

static void widen(Run *run, int x)
{
    run->low = int_min(run->low, x);
    run->high = int_max(run->high, x);
}

static void collect_runs(Channel *channel, const Graph *graph, const Layering *layering,
                         const Layer *layer)
{
    for (size_t i = 0; i < layer->links.count; i++) {
        const Link *link = &layer->links.at[i];
        int run = 0;
        while (run < (int)channel->runs.count && channel->runs.at[run].net != link->net)
            run++;
        if (run == (int)channel->runs.count)
            add_run(channel, link->net, layering->slots.at[link->upper].x + link->upper_offset);
        const int x = link->edge == NO_INDEX ? layering->slots.at[link->lower].x
                                             : graph->edges.at[link->edge].x;
        VEC_PUSH(channel->drops, (Drop){run, x});
        widen(&channel->runs.at[run], x);
    }
}

static bool is_straight(const Run *run)
{
    return run->low == run->high;
}

/* The highest track that the run may take, or NO_INDEX while one that must be above has none. */
static int first_allowed_track(const Channel *channel, int index)
{
    const int start = channel->runs.at[index].detour_start;
    int track = start == NO_INDEX ? 0 : channel->runs.at[start].track + 1;
    for (size_t i = 0; i < channel->drops.count; i++) {
        if (channel->drops.at[i].run != index)
            continue;
        for (size_t k = 0; k < channel->runs.count; k++) {
            const Run *other = &channel->runs.at[k];
            if ((int)k == index || other->from != channel->drops.at[i].x)
                continue;
            if (other->track == NO_INDEX)
                return NO_INDEX;
            track = int_max(track, other->track + 1);
        }
    }
    return track;
}

/* It goes below each run that came first and shares a column; a gap above would mean crossing it.
 */
static void take_track(Channel *channel, int index, int track)
{
    const Run *run = &channel->runs.at[index];
    for (size_t i = 0; i < channel->runs.count; i++) {
        const Run *other = &channel->runs.at[i];
        if (other->low <= run->high + 1 && run->low <= other->high + 1)
            track = int_max(track, other->track + 1);
    }
    channel->runs.at[index].track = track;
    channel->tracks = int_max(channel->tracks, track + 1);
}

static bool column_is_used(const Channel *channel, int x)
{
    for (size_t i = 0; i < channel->runs.count; i++)
        if (channel->runs.at[i].from == x)
            return true;
    for (size_t i = 0; i < channel->drops.count; i++)
        if (channel->drops.at[i].x == x)
            return true;
    return false;
}

/* The run moves over to a free column at once, and a new run takes its drops from there. */
static void add_detour(Channel *channel, int index)
{
    int x = channel->runs.at[index].from;
    while (column_is_used(channel, x))
        x++;
    const int end = add_run(channel, channel->runs.at[index].net, x);
    channel->runs.at[end].detour_start = index;
    for (size_t i = 0; i < channel->drops.count; i++)
        if (channel->drops.at[i].run == index) {
            channel->drops.at[i].run = end;
            widen(&channel->runs.at[end], channel->drops.at[i].x);
        }
    Run *run = &channel->runs.at[index];
    *run = (Run){run->net, run->from, run->from, x, NO_INDEX, NO_INDEX};
    take_track(channel, index, 0);
}

/* Of two runs that go the same way, the one that starts further along goes higher, so that they
 * nest instead of crossing. */
static int urgency(const Run *run)
{
    return run->high - run->from >= run->from - run->low ? run->from : -run->from;
}

static void assign_tracks(Channel *channel)
{
    for (;;) {
        int ready = NO_INDEX, blocked = NO_INDEX;
        for (int i = 0; i < (int)channel->runs.count; i++) {
            const Run *run = &channel->runs.at[i];
            if (run->track != NO_INDEX || is_straight(run))
                continue;
            if (first_allowed_track(channel, i) == NO_INDEX)
                blocked = run->detour_start == NO_INDEX ? i : blocked;
            else if (ready == NO_INDEX || urgency(run) > urgency(&channel->runs.at[ready]))
                ready = i;
        }
        if (ready != NO_INDEX)
            take_track(channel, ready, first_allowed_track(channel, ready));
        else if (blocked != NO_INDEX)
            add_detour(channel, blocked);
        else
            return;
    }
}

static void add_wire(Graph *graph, GraphWire wire)
{
    VEC_PUSH(graph->wires, wire);
    graph->width = int_max(graph->width, wire.end_x + 1);
}

/* The row above `top` holds the labels of the nets; `bottom` is the first row of the next layer. */
static void add_channel_wires(Graph *graph, const Channel *channel, int top, int bottom)
{
    for (size_t i = 0; i < channel->runs.count; i++) {
        const Run *run = &channel->runs.at[i];
        if (is_straight(run))
            continue;
        const int start = run->detour_start, y = top + run->track;
        const int from = start == NO_INDEX ? top - 1 : top + channel->runs.at[start].track;
        add_wire(graph, (GraphWire){run->net, run->from, from, run->from, y});
        add_wire(graph, (GraphWire){run->net, run->low, y, run->high, y});
    }
    for (size_t i = 0; i < channel->drops.count; i++) {
        const Drop *drop = &channel->drops.at[i];
        const Run *run = &channel->runs.at[drop->run];
        const int y = is_straight(run) ? top - 1 : top + run->track;
        add_wire(graph, (GraphWire){run->net, drop->x, y, drop->x, bottom});
    }
}

static int layer_height(const Graph *graph, const Layering *layering, const Layer *layer)
{
    int height = 1;
    for (size_t i = 0; i < layer->slots.count; i++) {
        const int node = layering->slots.at[layer->slots.at[i]].node;
        height = int_max(height, node == NO_INDEX ? 1 : graph->nodes.at[node].box.height);
    }
    return height;
}

/* A source that is lower than its layer stands at the bottom, next to the label of its net. */
static void set_rows(Graph *graph, const Layering *layering, const Layer *layer, int top, int end)
{
    for (size_t i = 0; i < layer->slots.count; i++) {
        const int index = layering->slots.at[layer->slots.at[i]].node;
        GraphNode *node = index == NO_INDEX ? NULL : &graph->nodes.at[index];
        if (node)
            node->box.y = node->kind == NODE_STUB_TO ? top : end - node->box.height;
    }
    for (size_t i = 0; i < layer->links.count; i++) {
        const Link *link = &layer->links.at[i];
        const Slot *slot = &layering->slots.at[link->upper];
        const int x = slot->x + link->upper_offset;
        add_wire(graph, (GraphWire){link->net, x, slot->node == NO_INDEX ? top : end - 1, x, end});
    }
}

void graph_route(Graph *graph, const Layering *layering)
{
    int y = 0;
    for (int i = 0; i < layering->layer_count; i++) {
        const Layer *layer = &layering->layers[i];
        graph->height = y + layer_height(graph, layering, layer);
        set_rows(graph, layering, layer, y, graph->height);
        Channel channel = {0};
        collect_runs(&channel, graph, layering, layer);
        assign_tracks(&channel);
        y = graph->height + 1 + channel.tracks;
        add_channel_wires(graph, &channel, graph->height + 1, y);
        VEC_FREE(channel.runs);
        VEC_FREE(channel.drops);
    }
}
