/* The search of one group, depth first so that ends turn up long before the budget is spent. */
#include "core/analysis/explore/explorer.h"
#include "core/analysis/explore/spelling_constants.h"
#include "core/base/hash.h"

/* Hashing a state walks its window, so a step there counts once for each OPS_PER_UNIT ops. */
enum { OPS_PER_UNIT = 64, LEAST_DEPTH = 64, DEPTH_PER_OP = 8, GROWTH_WINDOW = 16 };

typedef struct Frame {
    uint32_t state;
    Candidates steps; /* one for each edge of the state */
    size_t next;
} Frame;

typedef struct Search {
    Explorer *explorer;
    uint32_t number;
    Group *group;
    VEC(Frame) path;
    int64_t work_limit;
    size_t depth_limit;
    bool stopped;
} Search;

static bool may_try_step(Search *search)
{
    Explorer *explorer = search->explorer;
    if (!explorer_goes_on(explorer) || explorer->work >= search->work_limit) {
        search->group->truncated = search->stopped = true;
        return false;
    }
    explorer->work += 1 + (int64_t)search->group->window.ops.count / OPS_PER_UNIT;
    explorer->found->steps_tried++;
    return true;
}

bool group_meets_goal(const Explorer *explorer, const Group *group)
{
    const ExploreGoal goal = explorer->request->goal;
    return group->searched && ((goal == EXPLORE_UNTIL_CYCLE && group->graph.loop_states.count) ||
                               (goal == EXPLORE_UNTIL_CHOICE && group->graph.ends.count > 1));
}

static void record_end(Search *search, uint32_t state)
{
    Explorer *explorer = search->explorer;
    StateGraph *graph = &search->group->graph;
    uint64_t hash = graph->states.at[state].hash;
    Cost cost = trial_cost(&explorer->trial, 0);
    if (explorer->cse) {
        cost.ops = ops_added_once_merged(&explorer->trial, explorer->first_new_id);
        hash = hash_mix(group_state_hash(explorer, search->number, CONSTANTS_MERGED),
                        (uint64_t)cost.ops);
    }
    state_graph_add_end(graph, state, hash, cost);
}

static void try_step(Search *search, Frame *frame, Candidate step)
{
    Explorer *explorer = search->explorer;
    StateGraph *graph = &search->group->graph;
    if (!trial_apply(&explorer->trial, step, explorer->request->options))
        return;
    search->stopped =
        !group_claim_step(explorer, search->number) ||
        !window_covers(&search->group->window, &VEC_LAST(explorer->trial.steps).change);
    const uint64_t hash = group_state_hash(explorer, search->number, CONSTANTS_APART);
    trial_rewind(&explorer->trial, explorer->trial.steps.count - 1);
    if (search->stopped)
        return;
    const uint32_t to = state_graph_state(graph, hash);
    VEC_PUSH(graph->edges, (StateEdge){frame->state, to, step.pattern});
    VEC_PUSH(frame->steps, step);
    graph->states.at[frame->state].edge_count++;
    if (graph->states.at[to].on_path)
        VEC_PUSH(graph->loop_states, to);
}

/* Finds all the edges of the current state at once, so that a short loop is seen first. */
static void enter(Search *search, uint32_t state)
{
    StateGraph *graph = &search->group->graph;
    graph->states.at[state].visited = graph->states.at[state].on_path = true;
    graph->states.at[state].first_edge = (uint32_t)graph->edges.count;
    Frame frame = {.state = state};
    Candidates matches = group_matches(search->explorer, search->number);
    for (size_t i = 0; i < matches.count && !search->stopped && may_try_step(search); i++)
        try_step(search, &frame, matches.at[i]);
    if (!frame.steps.count && !search->stopped)
        record_end(search, state);
    if (group_meets_goal(search->explorer, search->group))
        search->group->truncated = search->stopped = true;
    VEC_FREE(matches);
    VEC_PUSH(search->path, frame);
}

static void leave(Search *search)
{
    Frame *frame = &VEC_POP(search->path);
    search->group->graph.states.at[frame->state].on_path = false;
    VEC_FREE(frame->steps);
    trial_rewind(&search->explorer->trial, search->path.count ? search->path.count - 1 : 0);
}

/* A long path is a sign of growth only if it has made the window much larger. */
static void note_depth_limit(Search *search)
{
    const Trial *trial = &search->explorer->trial;
    search->group->truncated = true;
    if (trial_cost(trial, 0).ops < (int64_t)search->depth_limit / DEPTH_PER_OP)
        return;
    for (size_t i = trial->steps.count - GROWTH_WINDOW; i < trial->steps.count; i++)
        pattern_counts_add(&search->explorer->found->growing, trial->steps.at[i].made.pattern);
}

static void advance(Search *search)
{
    Explorer *explorer = search->explorer;
    const StateGraph *graph = &search->group->graph;
    Frame *frame = &VEC_LAST(search->path);
    if (search->stopped || frame->next == frame->steps.count) {
        leave(search);
        return;
    }
    const size_t index = frame->next++;
    const uint32_t to = graph->edges.at[graph->states.at[frame->state].first_edge + index].to;
    if (graph->states.at[to].visited)
        return;
    if (search->path.count > search->depth_limit)
        note_depth_limit(search);
    else if (trial_apply(&explorer->trial, frame->steps.at[index], explorer->request->options))
        enter(search, to);
}

static size_t count_ops_within(Explorer *explorer, const Op *within)
{
    MapEntry *size = map_entry(&explorer->sizes, POINTER_KEY(within));
    if (!size->number)
        FOR_EACH_OP_UNDER (op, within)
            size->number++;
    return size->number;
}

static void search_window(Search search)
{
    Group *group = search.group;
    state_graph_free(&group->graph);
    group->truncated = false;
    search.depth_limit = LEAST_DEPTH + DEPTH_PER_OP * group->window.size;
    const uint64_t hash = group_state_hash(search.explorer, search.number, CONSTANTS_APART);
    enter(&search, state_graph_state(&group->graph, hash));
    while (search.path.count)
        advance(&search);
    VEC_FREE(search.path);
    state_graph_sort_ends(&group->graph);
}

void group_search(Explorer *explorer, uint32_t number, int64_t budget)
{
    Group *group = &explorer->groups[number];
    Window *window = &group->window;
    state_graph_free(&group->graph);
    window_free(window);
    group->searched = true;
    group->truncated = budget <= 0 || explorer->found->interrupted;
    if (group->truncated)
        return;

    *window = (Window){.options = explorer->request->options,
                       .within = group->within,
                       .first_new_id = explorer->first_new_id};
    for (uint32_t i = 0, start = number; i < group->size;
         i++, start = explorer->groups[start].next_start)
        window_require(window, explorer->starts.at[start].root);
    const Search search = {.explorer = explorer,
                           .number = number,
                           .group = group,
                           .work_limit = explorer->work + budget};
    while (window->missing.ops.count && group->leader == number && group->searched) {
        window_widen(window, count_ops_within(explorer, group->within));
        search_window(search);
    }
}
