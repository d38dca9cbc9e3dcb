#include "core/analysis/explore/explorer.h"

static bool is_wanted(Explorer *explorer, uint32_t start)
{
    const Op *focus = explorer->request->focus;
    return !focus || op_is_within(explorer->starts.at[start].root, focus) ||
           group_of_op(explorer, focus) == group_leader(explorer, start);
}

/* In source order. */
static GroupList wanted_groups(Explorer *explorer)
{
    GroupList groups = {0};
    Map listed = {0};
    for (uint32_t i = 0; i < explorer->starts.count; i++)
        if (is_wanted(explorer, i) && !map_entry(&listed, group_leader(explorer, i))->number++)
            VEC_PUSH(groups, group_leader(explorer, i));
    map_free(&listed);
    return groups;
}

static int compare_sizes(const void *left, const void *right)
{
    const Group *a = *(Group *const *)left, *b = *(Group *const *)right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a > b) - (a < b);
}

/* Small groups go first, and none but the last takes more than half of what is left, so that one
 * large group does not starve the rest. Returns whether another round is needed. */
static bool search_round(Explorer *explorer)
{
    GroupList wanted = wanted_groups(explorer);
    VEC(Group *) pending = {0};
    for (size_t i = 0; i < wanted.count; i++)
        if (!explorer->groups[wanted.at[i]].searched)
            VEC_PUSH(pending, &explorer->groups[wanted.at[i]]);
    if (pending.count)
        qsort(pending.at, pending.count, sizeof *pending.at, compare_sizes);
    bool again = pending.count > 0;
    for (size_t i = 0; i < pending.count && again; i++) {
        const uint32_t number = (uint32_t)(pending.at[i] - explorer->groups);
        const int64_t left = explorer->request->budget - explorer->work;
        if (pending.at[i]->leader != number)
            continue;
        group_search(explorer, number, i + 1 < pending.count ? left / 2 : left);
        again = pending.at[i]->leader != number || !group_meets_goal(explorer, pending.at[i]);
    }
    VEC_FREE(pending);
    VEC_FREE(wanted);
    return again;
}

static void sum_up(const Explorer *explorer, const GroupList *groups)
{
    Exploration *found = explorer->found;
    found->groups = groups->count;
    found->outcome_count = 1;
    found->exhaustive = !found->interrupted;
    for (size_t i = 0; i < groups->count; i++) {
        const Group *group = &explorer->groups[groups->at[i]];
        const size_t ends = group->searched ? group->graph.ends.count : 0;
        found->outcome_count = ends ? found->outcome_count * (double)ends : 0;
        found->groups_with_choice += ends > 1;
        found->states += group->graph.states.count;
        found->exhaustive &= group->searched && !group->truncated;
        found->has_cycle |= group->graph.loop_states.count > 0;
    }
}

Exploration explore(const ExploreRequest *request)
{
    Exploration found = {0};
    Explorer explorer = {.request = request,
                         .found = &found,
                         .trial = {.module = request->module},
                         .first_new_id = request->module->op_ids};
    groups_create(&explorer);
    while (search_round(&explorer))
        continue;
    GroupList groups = wanted_groups(&explorer);
    sum_up(&explorer, &groups);
    if (request->goal == EXPLORE_ALL || request->goal == EXPLORE_UNTIL_CYCLE)
        cycle_describe(&explorer, &groups);
    if (request->goal == EXPLORE_ALL && !found.interrupted) {
        outcomes_list(&explorer, &groups);
        drivers_judge(&explorer, &groups);
    }
    VEC_FREE(groups);
    groups_free(&explorer);
    trial_free(&explorer.trial);
    return found;
}

void exploration_free(Exploration *found)
{
    for (size_t i = 0; i < found->outcomes.count; i++) {
        plan_free(&found->outcomes.at[i].path);
        free(found->outcomes.at[i].parting.address);
        free(found->outcomes.at[i].instead.address);
    }
    VEC_FREE(found->outcomes);
    plan_free(&found->cycle_entry);
    plan_free(&found->cycle);
    VEC_FREE(found->growing);
}
