#include "core/analysis/conflict.h"

#include "core/analysis/explore.h"
#include "core/analysis/trial.h"
#include "core/rewrite/state_hash.h"

/* Two runs cost far less than a search, and finish on modules that no search does. */
static bool driver_shows(Module *module, const ConflictQuery *query)
{
    RewriteOptions options = query->options;
    RunEnd ends[2];
    uint64_t hashes[2];
    for (Order order = ORDER_TOP_DOWN; order <= ORDER_BOTTOM_UP; order++) {
        Trial trial = {.module = module};
        options.order = order;
        ends[order] = trial_run(&trial, &options, &(RunHooks){.progress = query->progress});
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
