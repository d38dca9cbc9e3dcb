/* What the parts of `explore` share.
 *
 * Each match of the starting state begins as a group of its own. A group's search claims whatever
 * its steps touch that a pattern could look at; two groups that claim one thing are joined and
 * searched again. The groups that remain cannot affect one another, so the module's outcomes are
 * all the combinations of theirs. */
#pragma once

#include "core/analysis/explore.h"
#include "core/analysis/explore/state_graph.h"
#include "core/analysis/explore/window.h"
#include "core/rewrite/driver/state_hash.h"

typedef struct Group {
    uint32_t leader;           /* the group that it has joined, or its own number */
    uint32_t size;             /* its matches in the starting state */
    uint32_t next_start;       /* in a ring of those */
    uint32_t earlier_in_scope; /* the start before its own in that function, counted from 1 */
    const Op *within;          /* the function that holds them, or Module.root */
    bool searched, truncated;
    Window window;
    StateGraph graph;
} Group;

typedef struct Explorer {
    const ExploreRequest *request;
    Exploration *found;
    Trial trial;
    uint32_t first_new_id;
    int64_t work; /* spent of the budget */

    const Pattern *cse; /* NULL unless it is enabled */

    Candidates starts; /* the matches of the starting state; group i begins with match i */
    Group *groups;
    Map start_numbers; /* from match_key, counted from 1 */
    Map claims;        /* to the number of a group, counted from 1 */
    Map last_starts;   /* from a scope, counted from 1 */
    Map sizes;         /* from Group.within to the number of its ops */
} Explorer;

/* Reports progress. Once it is false, it stays so. */
static inline bool explorer_goes_on(const Explorer *explorer)
{
    const ExploreRequest *request = explorer->request;
    Exploration *found = explorer->found;
    found->interrupted = found->interrupted || !progress_continues(request->progress, "exploring",
                                                                   explorer->work, request->budget);
    return !found->interrupted;
}

/* groups.c */

/* Finds the starting matches and joins those whose first steps meet. */
void groups_create(Explorer *explorer);
void groups_free(Explorer *explorer);
uint32_t group_leader(Explorer *explorer, uint32_t group);
/* The group that has claimed `op`, or NO_STATE. */
uint32_t group_of_op(Explorer *explorer, const Op *op);
/* The matches that are the group's to make in the current state, in the top-down driver's order. */
Candidates group_matches(Explorer *explorer, uint32_t group);
/* Claims what the trial's last step touches. False if that joins the group to another. */
bool group_claim_step(Explorer *explorer, uint32_t group);
/* Tells the group's states apart. */
uint64_t group_state_hash(Explorer *explorer, uint32_t group, EqualConstants constants);

/* search.c */

/* Fills the group's graph, spending at most `budget`. It stops early if the group joins another. */
void group_search(Explorer *explorer, uint32_t number, int64_t budget);
/* Whether its search has found what the request may stop at. */
bool group_meets_goal(const Explorer *explorer, const Group *group);

/* outcomes.c */

typedef VEC(uint32_t) GroupList;

void outcomes_list(Explorer *explorer, const GroupList *groups);
void cycle_describe(Explorer *explorer, const GroupList *groups);
/* Adds the trial's state to the list unless it is there. */
void outcomes_add_current(Explorer *explorer);
void outcomes_sort(Exploration *found);

/* drivers.c */

/* Finds which orders and benefits reach the best outcome. */
void drivers_judge(Explorer *explorer, const GroupList *groups);
