/* Every order of the enabled patterns: the distinct states in which they end, and their cycles. */
#pragma once

#include "core/analysis/cost.h"
#include "core/analysis/plan.h"
#include "core/rewrite/driver/driver.h"
#include "core/rewrite/driver/pattern_counts.h"

enum { MAX_LISTED_OUTCOMES = 32, DEFAULT_EXPLORE_BUDGET = 200 * 1000 };

typedef enum ExploreGoal {
    EXPLORE_ALL,
    EXPLORE_COUNT,        /* only the figures: no paths, and no runs of the driver */
    EXPLORE_UNTIL_CYCLE,  /* the figures up to the first cycle, and that cycle */
    EXPLORE_UNTIL_CHOICE, /* the figures up to the first group with two outcomes */
} ExploreGoal;

typedef struct ExploreRequest {
    Module *module;
    const RewriteOptions *options;
    const Op *focus; /* NULL, a function, or an op: then only its group of matches is explored */
    ExploreGoal goal;
    int64_t budget; /* steps to try; one in a large function counts as several */
    const Progress *progress;
} ExploreRequest;

typedef struct Outcome {
    Cost cost; /* of the whole module */
    Plan path; /* a shortest one */
    /* For all but the best: the first step of the path after which the best cannot be reached, and
     * one that could be made instead. Their patterns are NULL when the search did not find them. */
    PlanStep parting, instead;
    uint64_t hash;
} Outcome;

typedef enum BenefitAnswer {
    BENEFITS_NOT_NEEDED, /* the driver reaches the best as it is set, or there is no outcome */
    BENEFITS_FOUND,
    BENEFITS_NONE,
    BENEFITS_NOT_FOUND, /* too many choices to try them all */
} BenefitAnswer;

typedef struct DriverEnd {
    RunEnd end;
    bool reaches_best;
    size_t outcome; /* from 1; 0 if it is none of those listed */
    BenefitAnswer benefits;
    RewriteOptions winning; /* with the benefits, for BENEFITS_FOUND */
} DriverEnd;

typedef struct Exploration {
    double outcome_count; /* a lower bound unless exhaustive; 50 sites can make 2^50 */
    bool exhaustive, interrupted, has_cycle;
    size_t groups, groups_with_choice, states;
    int64_t steps_tried;
    /* Best first. When there are too many to list: the best, and those that differ from it in one
     * group. */
    VEC(Outcome) outcomes;
    Plan cycle_entry, cycle; /* the way to the shortest loop, and the loop */
    PatternCounts growing;   /* the patterns at work where the module grew without end */
    DriverEnd drivers[2];    /* by Order */
} Exploration;

/* The module ends as it was. */
Exploration explore(const ExploreRequest *request);
/* "2 outcomes", "at least 2 outcomes", "about 1.13e+15 outcomes" */
void exploration_print_count(Buffer *out, const Exploration *found);
/* The shortest loop and the way to it, as inert lines. */
void exploration_print_cycle(Buffer *out, const Exploration *found);
/* The report, as inert lines. `options` are those of the request. */
void exploration_print(Buffer *out, const Exploration *found, const RewriteOptions *options);
void exploration_free(Exploration *found);
