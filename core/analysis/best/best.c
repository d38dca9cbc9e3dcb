/* Descends from the end of several runs of the driver, and takes the lowest point reached. */
#include "core/analysis/best.h"

#include "core/analysis/best/descent.h"
#include "core/rewrite/driver/state_hash.h"
#include "core/rewrite/rules/rules.h"

/* For each start. */
enum { LEAST_BUDGET = 500 * 1000, BUDGET_PER_OP = 20 };

/* With inlining, a run carries transposes up to a call and then through it. */
static const char *const starts[] = {"default", "sink", "hoist", "sink,any.inline",
                                     "hoist,any.inline"};

static bool keeps_values(const Pattern *pattern)
{
    return !(pattern->rule->traits & (TRAIT_UNPROVEN | TRAIT_CHANGES_ROUNDING));
}

static bool stands_in(const Descent *descent, const Pattern *pattern)
{
    return descent->in_order && pattern->rule->traits & TRAIT_MERGES_IN_ORDER;
}

static bool must_wait(const Descent *descent, const Pattern *pattern)
{
    return (descent->in_order && pattern->rule->traits & TRAIT_HIDES) ||
           (descent->delays_reshapes && pattern->rule == &to_reshape_rule);
}

static void choose(const Descent *descent, RewriteOptions *options, const char *list)
{
    const Patterns *all = &options->context->patterns;
    Patterns chosen = {0};
    patterns_choose(options->context, span_of(list), &chosen, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < chosen.count; i++)
        if (keeps_values(chosen.at[i]) && !must_wait(descent, chosen.at[i]))
            chosen.at[kept++] = chosen.at[i];
    chosen.count = kept;
    for (size_t i = 0; i < all->count; i++)
        if (stands_in(descent, all->at[i]))
            VEC_PUSH(chosen, all->at[i]);
    options_use(options, &chosen);
    VEC_FREE(chosen);
}

typedef enum Delay { DELAY_NOTHING, DELAY_GENERICS, DELAY_RESHAPES } Delay;

static void set_delay(Descent *descent, Delay delay)
{
    descent->in_order = delay == DELAY_GENERICS;
    descent->delays_reshapes = delay == DELAY_RESHAPES;
    choose(descent, &descent->tidying, "default,any.out-of-loop");
}

static void sort_patterns(Descent *descent)
{
    const Patterns *all = &descent->options.context->patterns;
    descent->tidying = descent->probing = descent->options;
    set_delay(descent, DELAY_NOTHING);
    Patterns rest = {0};
    for (size_t i = 0; i < all->count; i++) {
        const Pattern *pattern = all->at[i];
        if (pattern->rule->traits & TRAIT_EXPOSES)
            VEC_PUSH(descent->exposing, pattern);
        else if (pattern->rule->traits & TRAIT_FORCES)
            VEC_PUSH(descent->forcing, pattern);
        else if (keeps_values(pattern) && !options_enables(&descent->tidying, pattern) &&
                 !(pattern->rule->traits & (TRAIT_DUPLICATES_CONSTANT | TRAIT_MERGES_IN_ORDER)))
            VEC_PUSH(rest, pattern);
    }
    options_use(&descent->probing, &rest);
    VEC_FREE(rest);
}

static OpSet all_transposes(const Module *module)
{
    OpSet transposes = {0};
    FOR_EACH_OP_UNDER (op, module->root)
        if (op_is_transpose(op))
            op_set_add(&transposes, op);
    return transposes;
}

/* One step of any kind, and whatever layout moves it opens up. */
static bool probe(Descent *descent, Candidate step)
{
    const size_t first = descent->trial.steps.count;
    if (!trial_apply(&descent->trial, step, &descent->options))
        return false;
    descent_tidy(descent, first);
    OpSet made = {0};
    for (size_t i = first; i < descent->trial.steps.count; i++) {
        const Change *change = &descent->trial.steps.at[i].change;
        for (const Edit *edit = change->edits; edit < change->edits + change->count; edit++)
            if (edit->kind != EDIT_ERASE) {
                op_set_add(&made, edit->op);
                if (edit->op->operand_count)
                    op_set_add(&made, op_operand(edit->op, 0)->op);
            }
    }
    descent_move_layouts(descent, &made);
    op_set_free(&made);
    return descent_keep_if_better(descent, first);
}

static bool is_layout_move(const Pattern *pattern, const Op *root)
{
    const unsigned traits = pattern->rule->traits;
    const Op *crossed =
        traits & TRAIT_HOISTS && root->operand_count ? op_operand(root, 0)->op : root;
    return traits & (TRAIT_SINKS | TRAIT_HOISTS) && crossed && axes_described(crossed, NULL);
}

static bool probe_near(Descent *descent, const OpSet *transposes)
{
    OpSet roots = {0};
    for (size_t i = 0; i < transposes->ops.count; i++) {
        Op *transpose = transposes->ops.at[i];
        op_set_add(&roots, transpose);
        op_set_add(&roots, op_operand(transpose, 0)->op);
        for (size_t k = 0; k < transpose->result_count; k++)
            FOR_EACH_USE (use, &transpose->results[k])
                op_set_add(&roots, use->user);
    }
    bool moved = false;
    for (size_t i = 0; i < roots.ops.count && descent_spend(descent, 1); i++) {
        Op *root = roots.ops.at[i];
        const Patterns *patterns = patterns_at(&descent->probing, root);
        for (size_t k = 0; k < patterns->count && !root->erased; k++)
            if (!is_layout_move(patterns->at[k], root))
                moved |= probe(descent, (Candidate){patterns->at[k], root});
    }
    op_set_free(&roots);
    return moved;
}

static void run_chosen(Descent *descent)
{
    const RunHooks hooks = {.progress = descent->progress};
    descent->interrupted |=
        trial_run(&descent->trial, &descent->options, &hooks) == RUN_INTERRUPTED;
}

static void run(Descent *descent, const char *patterns)
{
    choose(descent, &descent->options, patterns);
    run_chosen(descent);
}

static bool try_run(Descent *descent, const char *patterns)
{
    const size_t first = descent->trial.steps.count;
    run(descent, patterns);
    return descent_keep_if_better(descent, first);
}

static OpSet ops_near_steps(const Descent *descent, size_t first)
{
    OpSet near = {0};
    for (size_t i = first; i < descent->trial.steps.count; i++)
        op_set_add_around(&near, &descent->trial.steps.at[i].change, &descent->options);
    return near;
}

/* The larger a group, the more often a sweep gains a little somewhere in it. So a large one is
 * labelled whole only once, and after that in parts, around what has moved. */
static void descend(Descent *descent)
{
    enum { LARGE_GROUP = 128, PART_OF_GROUP = 32 };
    descent->most_members = SIZE_MAX;
    descent->largest_group = 0;
    size_t swept_steps = 0;
    for (bool moved = true; moved && descent_spend(descent, 0);) {
        OpSet transposes = all_transposes(descent->trial.module);
        const bool in_parts = descent->largest_group > LARGE_GROUP;
        OpSet near = in_parts ? ops_near_steps(descent, swept_steps) : (OpSet){0};
        if (in_parts)
            descent->most_members = PART_OF_GROUP;
        swept_steps = descent->trial.steps.count;
        moved = descent_move_layouts(descent, in_parts ? &near : &transposes) ||
                probe_near(descent, &transposes) || try_run(descent, "sink") ||
                try_run(descent, "hoist");
        op_set_free(&near);
        op_set_free(&transposes);
    }
    run(descent, "default");
}

static bool has_op_of(const Module *module, OpKind kind)
{
    FOR_EACH_OP_UNDER (op, module->root)
        if (op_kind(op) == kind)
            return true;
    return false;
}

/* A linalg.generic takes in any transpose, and so does a reshape one that moves only unit axes.
 * Either then hides it from the choice of layouts. A delay chooses the layouts first, with the
 * generics' transposes written out, and only then lets them take the rest. */
static void descend_from(Descent *descent, const char *start, Delay delay, Map *seen)
{
    set_delay(descent, delay);
    if (descent->in_order) {
        options_use(&descent->options, &descent->exposing);
        run_chosen(descent);
    }
    run(descent, start);
    if (map_entry(seen, state_hash(descent->trial.module->root) + delay)->number++)
        return;
    descend(descent);
    if (delay != DELAY_NOTHING) {
        set_delay(descent, DELAY_NOTHING);
        run(descent, "default");
        descend(descent);
    }
}

typedef struct Search {
    Descent descent;
    Cost before;
    Best best;
    Map seen;
} Search;

static void try_start(Search *search, const char *start, Delay delay)
{
    Descent *descent = &search->descent;
    Best *best = &search->best;
    descent->budget = descent->work + LEAST_BUDGET + BUDGET_PER_OP * search->before.ops;
    descend_from(descent, start, delay, &search->seen);
    best->over_budget |= descent->work >= descent->budget;
    const Cost cost = cost_sum(search->before, trial_cost(&descent->trial, 0));
    if (cost_compare(cost, best->cost) < 0) {
        plan_free(&best->plan);
        best->plan = trial_plan(&descent->trial, 0);
        best->cost = cost;
    }
    trial_rewind(&descent->trial, 0);
}

static bool makes_reshapes(const Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->at[i].pattern->rule == &to_reshape_rule)
            return true;
    return false;
}

Best best_find(Module *module, const RewriteOptions *options, const Progress *progress)
{
    const Cost before = cost_under(module->root);
    const bool may_inline = has_op_of(module, OP_CALL);
    const size_t rounds = COUNT_OF(starts) * (has_op_of(module, OP_GENERIC) ? 2 : 1);
    Search search = {{.trial = {.module = module}, .options = *options, .progress = progress},
                     before,
                     .best = {.cost = before}};
    Descent *descent = &search.descent;
    sort_patterns(descent);
    for (size_t i = 0; i < rounds && !descent->interrupted; i++) {
        const char *start = starts[i % COUNT_OF(starts)];
        if (i > 0 && !search.best.cost.transposes && search.best.cost.read_out_of_order == 0)
            break;
        if (may_inline || !strchr(start, ','))
            try_start(&search, start,
                      i + COUNT_OF(starts) < rounds ? DELAY_GENERICS : DELAY_NOTHING);
    }
    if (!descent->interrupted && makes_reshapes(&search.best.plan))
        try_start(&search, starts[0], DELAY_RESHAPES);
    search.best.interrupted = descent->interrupted;
    map_free(&search.seen);
    trial_free(&descent->trial);
    VEC_FREE(descent->forcing);
    VEC_FREE(descent->exposing);
    return search.best;
}
