/* The search of one group, depth first so that ends turn up long before the budget is spent. */
#include "core/analysis/explore/explorer.h"
#include "core/rewrite/state_hash.h"

/* Hashing a state walks its function, so a step there counts once for each OPS_PER_UNIT ops. */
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
    int64_t work_limit, work_per_step;
    size_t depth_limit;
    bool stopped;
} Search;

static bool may_try_step(Search *search)
{
    Explorer *explorer = search->explorer;
    const ExploreRequest *request = explorer->request;
    if (!progress_continues(request->progress, "exploring", explorer->work, request->budget))
        explorer->found->interrupted = true;
    if (explorer->found->interrupted || explorer->work >= search->work_limit) {
        search->group->truncated = search->stopped = true;
        return false;
    }
    explorer->work += search->work_per_step;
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
    Trial *trial = &search->explorer->trial;
    StateGraph *graph = &search->group->graph;
    const size_t depth = trial->steps.count;
    merge_spelling_constants(search->explorer, search->group->within);
    const uint64_t hash = trial->steps.count == depth ? graph->states.at[state].hash
                                                      : state_hash(search->group->within);
    state_graph_add_end(graph, state, hash, trial_cost(trial, 0));
    trial_rewind(trial, depth);
}

static void try_step(Search *search, Frame *frame, Candidate step)
{
    Explorer *explorer = search->explorer;
    StateGraph *graph = &search->group->graph;
    if (!trial_apply(&explorer->trial, step, explorer->request->options))
        return;
    search->stopped = !group_claim_step(explorer, search->number);
    const uint32_t to = state_graph_state(graph, state_hash(search->group->within));
    trial_rewind(&explorer->trial, explorer->trial.steps.count - 1);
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

/* A long path is a sign of growth only if it has made the function much larger. */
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

void group_search(Explorer *explorer, uint32_t group, int64_t budget)
{
    Search search = {.explorer = explorer,
                     .number = group,
                     .group = &explorer->groups[group],
                     .work_limit = explorer->work + budget};
    StateGraph *graph = &search.group->graph;
    state_graph_free(graph);
    search.group->searched = true;
    search.group->truncated = budget <= 0 || explorer->found->interrupted;
    if (search.group->truncated)
        return;

    const int64_t ops = cost_under(search.group->within).ops;
    search.work_per_step = 1 + ops / OPS_PER_UNIT;
    search.depth_limit = LEAST_DEPTH + DEPTH_PER_OP * (size_t)ops;
    enter(&search, state_graph_state(graph, state_hash(search.group->within)));
    while (search.path.count)
        advance(&search);
    VEC_FREE(search.path);
    state_graph_sort_ends(graph);
}
