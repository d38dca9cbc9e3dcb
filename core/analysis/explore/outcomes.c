/* From the groups' graphs back to steps on the module. */
#include "core/analysis/explore/explorer.h"
#include "core/analysis/explore/spelling_constants.h"

/* A step of one group, in a form that still holds after other groups have made ops. */
typedef struct Move {
    const Pattern *pattern;
    Op *original; /* the root; NULL if the group made it, and then it is this edit's op: */
    size_t step, edit;
} Move;

/* The way to one end of one group. */
typedef struct Way {
    VEC(Move) moves;
    size_t parting; /* the move after which the best end is out of reach */
    Move instead;   /* its pattern is NULL for the best end */
} Way;

static Move move_of(const Explorer *explorer, Candidate step)
{
    Move move = {.pattern = step.pattern, .original = step.root};
    if (step.root->id < explorer->first_new_id)
        return move;
    for (size_t i = explorer->trial.steps.count; move.original && i-- > 0;) {
        const Change *change = &explorer->trial.steps.at[i].change;
        for (size_t k = 0; k < change->count; k++)
            if (change->edits[k].kind == EDIT_INSERT && change->edits[k].op == step.root)
                move = (Move){step.pattern, NULL, i, k};
    }
    return move;
}

/* `first` is the trial's first step of the move's group. */
static Candidate step_of(const Explorer *explorer, const Move *move, size_t first)
{
    if (move->original)
        return (Candidate){move->pattern, move->original};
    return (Candidate){move->pattern,
                       explorer->trial.steps.at[first + move->step].change.edits[move->edit].op};
}

/* Equal states differ in their ops, so an edge is followed by the hash that it leads to. */
static bool follow(Explorer *explorer, uint32_t number, const StateEdge *edge)
{
    const Group *group = &explorer->groups[number];
    Trial *trial = &explorer->trial;
    Candidates matches = group_matches(explorer, number);
    bool arrived = false;
    for (size_t i = 0; i < matches.count && !arrived; i++) {
        if (matches.at[i].pattern != edge->pattern ||
            !trial_apply(trial, matches.at[i], explorer->request->options))
            continue;
        arrived = group_state_hash(explorer, number, CONSTANTS_APART) ==
                  group->graph.states.at[edge->to].hash;
        if (!arrived)
            trial_rewind(trial, trial->steps.count - 1);
    }
    VEC_FREE(matches);
    return arrived;
}

static const StateEdge *edge_towards(const StateGraph *graph, uint32_t from,
                                     const uint32_t *distances)
{
    const StateEdge *edge = &graph->edges.at[graph->states.at[from].first_edge];
    while (distances[edge->to] != distances[from] - 1)
        edge++;
    return edge;
}

static Way find_way(Explorer *explorer, uint32_t group, uint32_t end)
{
    const StateGraph *graph = &explorer->groups[group].graph;
    Trial *trial = &explorer->trial;
    uint32_t *to_best = state_graph_distances(graph, 0);
    Route route = state_graph_route(graph, end);
    Way way = {0};
    for (size_t i = 0; i < route.count; i++) {
        const StateEdge *edge = &route.at[i];
        if (to_best[edge->from] != NO_STATE && to_best[edge->to] == NO_STATE &&
            follow(explorer, group, edge_towards(graph, edge->from, to_best))) {
            way.parting = i;
            way.instead = move_of(explorer, VEC_LAST(trial->steps).made);
            trial_rewind(trial, i);
        }
        if (!follow(explorer, group, edge))
            break;
        VEC_PUSH(way.moves, move_of(explorer, VEC_LAST(trial->steps).made));
    }
    trial_rewind(trial, 0);
    VEC_FREE(route);
    free(to_best);
    return way;
}

/* Makes the way's steps, and names where it parts from the best unless `outcome` has that. */
static void walk(Explorer *explorer, const Way *way, Outcome *outcome)
{
    const size_t first = explorer->trial.steps.count;
    for (size_t i = 0; i < way->moves.count; i++) {
        const Candidate step = step_of(explorer, &way->moves.at[i], first);
        if (way->instead.pattern && i == way->parting && !outcome->parting.pattern) {
            const Candidate instead = step_of(explorer, &way->instead, first);
            outcome->parting = plan_step(step.pattern, step.root);
            outcome->instead = plan_step(instead.pattern, instead.root);
        }
        if (step.root->erased || !trial_apply(&explorer->trial, step, explorer->request->options))
            return;
    }
}

static void add_outcome(Explorer *explorer, Outcome outcome)
{
    outcome.cost = cost_under(explorer->trial.module->root);
    outcome.hash = state_hash(explorer->trial.module->root);
    outcome.path = trial_plan(&explorer->trial, 0);
    VEC_PUSH(explorer->found->outcomes, outcome);
}

void outcomes_add_current(Explorer *explorer)
{
    const uint64_t hash = state_hash(explorer->trial.module->root);
    for (size_t i = 0; i < explorer->found->outcomes.count; i++)
        if (explorer->found->outcomes.at[i].hash == hash)
            return;
    add_outcome(explorer, (Outcome){0});
}

/* `ends` picks one end of each group, and `best` holds the ways to their first ones. */
static void add_combination(Explorer *explorer, const GroupList *groups, const Way *best,
                            const uint32_t *ends)
{
    Way *ways = memory_zeroed(groups->count + 1, sizeof *ways);
    for (size_t i = 0; i < groups->count; i++)
        if (ends[i])
            ways[i] = find_way(explorer, groups->at[i], ends[i]);
    Outcome outcome = {0};
    for (size_t i = 0; i < groups->count; i++) {
        walk(explorer, ends[i] ? &ways[i] : &best[i], &outcome);
        VEC_FREE(ways[i].moves);
    }
    if (!explorer->request->focus && explorer->cse)
        spelling_constants_merge(&explorer->trial, explorer->cse, explorer->request->options);
    add_outcome(explorer, outcome);
    trial_rewind(&explorer->trial, 0);
    free(ways);
}

static size_t end_count(const Explorer *explorer, const GroupList *groups, size_t index)
{
    return explorer->groups[groups->at[index]].graph.ends.count;
}

/* Counts like an odometer; with `one_at_a_time`, a digit that turns resets the one before it and
 * leaves it so. */
static bool next_combination(const Explorer *explorer, const GroupList *groups, uint32_t *ends,
                             bool one_at_a_time)
{
    size_t first = 0;
    for (size_t i = 0; i < groups->count && one_at_a_time; i++)
        if (ends[i])
            first = i;
    for (size_t i = first; i < groups->count; i++) {
        if (++ends[i] < end_count(explorer, groups, i))
            return true;
        ends[i] = 0;
    }
    return false;
}

void outcomes_list(Explorer *explorer, const GroupList *groups)
{
    Exploration *found = explorer->found;
    if (found->outcome_count == 0)
        return;
    Way *best = memory_zeroed(groups->count + 1, sizeof *best);
    uint32_t *ends = memory_zeroed(groups->count + 1, sizeof *ends);
    for (size_t i = 0; i < groups->count && explorer_goes_on(explorer); i++)
        best[i] = find_way(explorer, groups->at[i], 0);
    for (bool more = true; more && explorer_goes_on(explorer);) {
        add_combination(explorer, groups, best, ends);
        more = found->outcomes.count < MAX_LISTED_OUTCOMES &&
               next_combination(explorer, groups, ends, found->outcome_count > MAX_LISTED_OUTCOMES);
    }
    for (size_t i = 0; i < groups->count; i++)
        VEC_FREE(best[i].moves);
    free(ends);
    free(best);
    outcomes_sort(found);
}

void outcomes_sort(Exploration *found)
{
    Outcome *outcomes = found->outcomes.at;
    for (size_t i = 1; i < found->outcomes.count; i++)
        for (size_t k = i; k > 0 && cost_compare(outcomes[k].cost, outcomes[k - 1].cost) < 0; k--) {
            const Outcome swapped = outcomes[k];
            outcomes[k] = outcomes[k - 1];
            outcomes[k - 1] = swapped;
        }
}

static Plan follow_route(Explorer *explorer, uint32_t group, const Route *route)
{
    const size_t first = explorer->trial.steps.count;
    size_t made = 0;
    while (made < route->count && follow(explorer, group, &route->at[made]))
        made++;
    return trial_plan(&explorer->trial, first);
}

void cycle_describe(Explorer *explorer, const GroupList *groups)
{
    Exploration *found = explorer->found;
    for (size_t i = 0; i < groups->count; i++) {
        if (!explorer->groups[groups->at[i]].searched)
            continue;
        Route entry, loop;
        state_graph_loop(&explorer->groups[groups->at[i]].graph, &entry, &loop);
        if (loop.count && (!found->cycle.count || loop.count < found->cycle.count)) {
            plan_free(&found->cycle_entry);
            plan_free(&found->cycle);
            found->cycle_entry = follow_route(explorer, groups->at[i], &entry);
            found->cycle = follow_route(explorer, groups->at[i], &loop);
            trial_rewind(&explorer->trial, 0);
        }
        VEC_FREE(entry);
        VEC_FREE(loop);
    }
}
