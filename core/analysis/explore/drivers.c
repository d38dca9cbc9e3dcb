/* Whether the greedy driver reaches the best outcome, as it is set or with other benefits. */
#include "core/analysis/explore/explorer.h"
#include "core/analysis/op_set.h"
#include "core/ir/address.h"
#include "core/rewrite/driver/state_hash.h"

enum { MOST_BENEFIT_RUNS = 128, RUN_OPS_BUDGET = 1000 * 1000 };

/* Two patterns that matched at one op. */
typedef struct Contest {
    const Pattern *winner, *loser;
} Contest;

typedef VEC(Contest) Contests;

typedef struct Judge {
    Explorer *explorer;
    Map groups; /* those that were explored */
    Cost best;
    RewriteOptions options;
    Contests contests; /* those decided beforehand, then the further ones of the run at hand */
    int64_t runs_left;
} Judge;

/* What the trial's steps in the explored groups have changed. With a focus, other groups decide
 * whether a shared constant dies, so constants do not count. */
static Cost measure(Judge *judge)
{
    Explorer *explorer = judge->explorer;
    if (!explorer->request->focus)
        return trial_cost(&explorer->trial, 0);
    Cost cost = {0};
    OpSet made = {0};
    for (size_t i = 0; i < explorer->trial.steps.count; i++) {
        const TrialStep *step = &explorer->trial.steps.at[i];
        if (!op_set_has(&made, step->made.root) &&
            !map_find(&judge->groups, group_of_op(explorer, step->made.root)))
            continue;
        cost = cost_sum(cost, step->cost);
        for (size_t k = 0; k < step->change.count; k++) {
            const Edit *edit = &step->change.edits[k];
            if (edit->kind == EDIT_INSERT)
                op_set_add(&made, edit->op);
            if (op_is_data_constant(edit->op))
                cost.ops += (edit->kind == EDIT_ERASE) - (edit->kind == EDIT_INSERT);
        }
    }
    op_set_free(&made);
    return cost;
}

static Cost measure_best(Judge *judge)
{
    Explorer *explorer = judge->explorer;
    const Plan *path = &explorer->found->outcomes.at[0].path;
    Buffer error = {0};
    for (size_t i = 0; i < path->count; i++) {
        Op *root = address_find(explorer->trial.module, span_of(path->at[i].address), NULL, &error);
        if (root)
            trial_apply(&explorer->trial, (Candidate){path->at[i].pattern, root}, &judge->options);
    }
    const Cost cost = measure(judge);
    trial_rewind(&explorer->trial, 0);
    buffer_free(&error);
    return cost;
}

static bool is_decided(const Contests *contests, const Pattern *a, const Pattern *b)
{
    for (size_t i = 0; i < contests->count; i++) {
        const Contest *contest = &contests->at[i];
        if ((contest->winner == a && contest->loser == b) ||
            (contest->winner == b && contest->loser == a))
            return true;
    }
    return false;
}

static bool heeds_benefit(const Pattern *pattern)
{
    return !(pattern->rule->traits & (TRAIT_FOLD | TRAIT_ERASES_DEAD));
}

static bool note_contests(void *context, const Candidate *next)
{
    Judge *judge = context;
    const Patterns *rivals = patterns_at(&judge->options, next->root);
    for (size_t i = 0; i < rivals->count && heeds_benefit(next->pattern); i++) {
        const Pattern *rival = rivals->at[i];
        if (rival != next->pattern && !is_decided(&judge->contests, rival, next->pattern) &&
            pattern_match(rival, next->root, &judge->options, NULL) == VERDICT_MATCHED)
            VEC_PUSH(judge->contests, (Contest){next->pattern, rival});
    }
    return true;
}

/* The caller rewinds the trial. */
static RunEnd run(Judge *judge)
{
    Explorer *explorer = judge->explorer;
    const RunEnd end = trial_run(&explorer->trial, &judge->options,
                                 &(RunHooks){.before_step = note_contests,
                                             .context = judge,
                                             .progress = explorer->request->progress});
    if (end == RUN_INTERRUPTED) {
        explorer->found->interrupted = true;
        judge->runs_left = 0;
    }
    return end;
}

static bool reaches_best(Judge *judge, RunEnd end)
{
    return end == RUN_FIXED_POINT && cost_compare(measure(judge), judge->best) <= 0;
}

/* Raises benefits until every contest goes as decided. False if they contradict one another. */
static bool raise_benefits(const Judge *judge, int *benefit)
{
    for (size_t round = 0; round <= judge->contests.count; round++) {
        bool raised = false;
        for (size_t i = 0; i < judge->contests.count; i++) {
            const size_t winner = judge->contests.at[i].winner->index;
            const size_t loser = judge->contests.at[i].loser->index;
            const int64_t needed =
                (int64_t)benefit[loser] +
                pattern_wins_tie(judge->contests.at[i].loser, judge->contests.at[i].winner);
            if (benefit[winner] < needed) {
                benefit[winner] = needed < INT32_MAX ? (int)needed : INT32_MAX;
                raised = true;
            }
        }
        if (!raised)
            return true;
    }
    return false;
}

static bool set_benefits(Judge *judge)
{
    const RewriteOptions *given = judge->explorer->request->options;
    const size_t count = given->context->patterns.count;
    int *benefits = memory_zeroed(count, sizeof *benefits);
    memcpy(benefits, given->choice->benefit, count * sizeof *benefits);
    const bool consistent = raise_benefits(judge, benefits);
    if (consistent)
        options_set_benefits(&judge->options, benefits);
    free(benefits);
    return consistent;
}

/* Benefits matter only where two patterns match at one op. Any other run shares this one's first
 * contests and decides the next differently, so turning each in turn covers every choice. */
static bool search_benefits(Judge *judge)
{
    if (!set_benefits(judge) || judge->runs_left-- <= 0)
        return false;
    const size_t decided = judge->contests.count;
    const bool reached = reaches_best(judge, run(judge));
    trial_rewind(&judge->explorer->trial, 0);
    if (reached)
        return true;
    for (size_t count = judge->contests.count; count > decided; count--) {
        judge->contests.count = count;
        Contest *last = &VEC_LAST(judge->contests);
        *last = (Contest){last->loser, last->winner};
        if (search_benefits(judge))
            return true;
    }
    return false;
}

static BenefitAnswer try_benefits(Judge *judge, Order order)
{
    Exploration *found = judge->explorer->found;
    if (found->drivers[order].reaches_best || found->interrupted)
        return BENEFITS_NOT_NEEDED;
    const int64_t affordable = RUN_OPS_BUDGET / (1 + (int64_t)judge->explorer->first_new_id);
    judge->runs_left = affordable < MOST_BENEFIT_RUNS ? affordable : MOST_BENEFIT_RUNS;
    judge->options.order = order;
    judge->contests.count = 0;
    if (!search_benefits(judge))
        return judge->runs_left < 0 ? BENEFITS_NOT_FOUND : BENEFITS_NONE;
    found->drivers[order].winning = judge->options;
    return BENEFITS_FOUND;
}

/* A truncated search may have missed where the driver ends; that is an outcome too. */
static void run_both_orders(Judge *judge, uint64_t *hashes, Cost *costs)
{
    Explorer *explorer = judge->explorer;
    Exploration *found = explorer->found;
    for (Order order = ORDER_TOP_DOWN; order <= ORDER_BOTTOM_UP; order++) {
        judge->options.order = order;
        found->drivers[order].end = run(judge);
        hashes[order] = state_hash(explorer->trial.module->root);
        costs[order] = measure(judge);
        if (found->drivers[order].end == RUN_FIXED_POINT && !found->exhaustive &&
            !explorer->request->focus)
            outcomes_add_current(explorer);
        trial_rewind(&explorer->trial, 0);
    }
    outcomes_sort(found);
    if (found->outcome_count < (double)found->outcomes.count)
        found->outcome_count = (double)found->outcomes.count;
}

void drivers_judge(Explorer *explorer, const GroupList *groups)
{
    Exploration *found = explorer->found;
    Judge judge = {.explorer = explorer, .options = *explorer->request->options};
    for (size_t i = 0; i < groups->count; i++)
        map_entry(&judge.groups, groups->at[i]);
    uint64_t hashes[2];
    Cost costs[2];
    run_both_orders(&judge, hashes, costs);
    if (found->outcomes.count) {
        judge.best = measure_best(&judge);
        for (Order order = ORDER_TOP_DOWN; order <= ORDER_BOTTOM_UP; order++) {
            DriverEnd *driver = &found->drivers[order];
            driver->reaches_best =
                driver->end == RUN_FIXED_POINT && cost_compare(costs[order], judge.best) <= 0;
            for (size_t i = 0; i < found->outcomes.count; i++)
                if (found->outcomes.at[i].hash == hashes[order])
                    driver->outcome = i + 1;
            driver->benefits = try_benefits(&judge, order);
        }
    }
    VEC_FREE(judge.contests);
    map_free(&judge.groups);
}
