#include "core/analysis/conflict.h"

#include "core/analysis/explore.h"
#include "core/analysis/trial.h"
#include "core/rewrite/driver/state_hash.h"

enum { MOST_GROWTH = 4, LEAST_ADDED_OPS = 64 };

typedef struct Growth {
    const Trial *trial;
    int64_t ops_left;
} Growth;

/* A run that keeps adding ops is on its way to neither a cycle nor a fixed point. */
static bool may_grow(void *context, const Candidate *next)
{
    (void)next;
    Growth *growth = context;
    if (growth->trial->steps.count)
        growth->ops_left -= VEC_LAST(growth->trial->steps).cost.ops;
    return growth->ops_left >= 0;
}

/* Two runs cost far less than a search, and finish on modules that no search does. */
static bool driver_shows(Module *module, const ConflictQuery *query)
{
    RewriteOptions options = query->options;
    const int64_t most_added = LEAST_ADDED_OPS + MOST_GROWTH * cost_under(module->root).ops;
    RunEnd ends[2];
    uint64_t hashes[2];
    for (Order order = ORDER_TOP_DOWN; order <= ORDER_BOTTOM_UP; order++) {
        Trial trial = {.module = module};
        options.order = order;
        Growth growth = {&trial, most_added};
        const RunHooks hooks = {
            .before_step = may_grow, .context = &growth, .progress = query->progress};
        ends[order] = trial_run(&trial, &options, &hooks);
        hashes[order] = state_hash(module->root);
        trial_free(&trial);
    }
    if (query->kind == CONFLICT_CYCLE)
        return ends[0] == RUN_CYCLE || ends[1] == RUN_CYCLE;
    return ends[0] == RUN_FIXED_POINT && ends[1] == RUN_FIXED_POINT && hashes[0] != hashes[1];
}

Finding conflict_find(Module *module, const ConflictQuery *query)
{
    if (driver_shows(module, query))
        return FINDING_PRESENT;
    const bool wants_cycle = query->kind == CONFLICT_CYCLE;
    Exploration found =
        explore(&(ExploreRequest){.module = module,
                                  .options = &query->options,
                                  .goal = wants_cycle ? EXPLORE_UNTIL_CYCLE : EXPLORE_UNTIL_CHOICE,
                                  .budget = query->budget,
                                  .progress = query->progress});
    const bool present = wants_cycle ? found.has_cycle : found.groups_with_choice > 0;
    const bool exhaustive = found.exhaustive;
    exploration_free(&found);
    return present ? FINDING_PRESENT : exhaustive ? FINDING_ABSENT : FINDING_UNKNOWN;
}
