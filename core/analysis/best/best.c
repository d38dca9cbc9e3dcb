/* Descends from the end of several runs of the driver, and takes the lowest point reached. */
#include "core/analysis/best.h"

#include "core/analysis/best/descent.h"
#include "core/rewrite/state_hash.h"

/* For each start. */
enum { LEAST_BUDGET = 500 * 1000, BUDGET_PER_OP = 20 };

/* With inlining, a run carries transposes up to a call and then through it. */
static const char *const starts[] = {"default", "sink", "hoist", "sink,any.inline",
                                     "hoist,any.inline"};

static bool keeps_values(const Pattern *pattern)
{
    return !(pattern->rule->traits & (TRAIT_UNPROVEN | TRAIT_CHANGES_ROUNDING));
}

static void choose(RewriteOptions *options, const char *list)
{
    Patterns chosen = {0};
    patterns_choose(options->context, span_of(list), &chosen, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < chosen.count; i++)
        if (keeps_values(chosen.at[i]))
            chosen.at[kept++] = chosen.at[i];
    chosen.count = kept;
    options_use(options, &chosen);
    VEC_FREE(chosen);
}

static void sort_patterns(Descent *descent)
{
    const Patterns *all = &descent->options.context->patterns;
    descent->tidying = descent->probing = descent->options;
    choose(&descent->tidying, "default");
    Patterns rest = {0};
    for (size_t i = 0; i < all->count; i++) {
        const Pattern *pattern = all->at[i];
        if (pattern->rule->traits & TRAIT_FORCES)
            VEC_PUSH(descent->forcing, pattern);
        else if (keeps_values(pattern) && !options_enables(&descent->tidying, pattern) &&
                 !(pattern->rule->traits & TRAIT_DUPLICATES_CONSTANT))
            VEC_PUSH(rest, pattern);
    }
    options_use(&descent->probing, &rest);
    VEC_FREE(rest);
}

static OpSet all_transposes(const Module *module)
{
    OpSet transposes = {0};
    FOR_EACH_OP_UNDER (op, module->root)
        if (op_kind(op) == OP_TRANSPOSE)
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

static void run(Descent *descent, const char *patterns)
{
    choose(&descent->options, patterns);
    const RunHooks hooks = {.progress = descent->progress};
    descent->interrupted |=
        trial_run(&descent->trial, &descent->options, &hooks) == RUN_INTERRUPTED;
}

static bool try_run(Descent *descent, const char *patterns)
{
    const size_t first = descent->trial.steps.count;
    run(descent, patterns);
    return descent_keep_if_better(descent, first);
}

static void descend(Descent *descent)
{
    for (bool moved = true; moved && descent_spend(descent, 0);) {
        OpSet transposes = all_transposes(descent->trial.module);
        moved = descent_move_layouts(descent, &transposes) || probe_near(descent, &transposes) ||
                try_run(descent, "sink") || try_run(descent, "hoist");
        op_set_free(&transposes);
    }
    run(descent, "default");
}

static bool has_calls(const Module *module)
{
    FOR_EACH_OP_UNDER (op, module->root)
        if (op_kind(op) == OP_CALL)
            return true;
    return false;
}

Best best_find(Module *module, const RewriteOptions *options, const Progress *progress)
{
    const Cost before = cost_under(module->root);
    const bool may_inline = has_calls(module);
    Best best = {.cost = before};
    Map seen = {0};
    Descent descent = {.trial = {.module = module}, .options = *options, .progress = progress};
    sort_patterns(&descent);
    for (size_t i = 0; i < COUNT_OF(starts) && !descent.interrupted; i++) {
        if (i > 0 && (!best.cost.transposes || (!may_inline && strchr(starts[i], ','))))
            break;
        descent.budget = descent.work + LEAST_BUDGET + BUDGET_PER_OP * before.ops;
        run(&descent, starts[i]);
        if (!map_entry(&seen, state_hash(module->root))->number++)
            descend(&descent);
        best.over_budget |= descent.work >= descent.budget;
        const Cost cost = cost_sum(before, trial_cost(&descent.trial, 0));
        if (cost_compare(cost, best.cost) < 0) {
            plan_free(&best.plan);
            best.plan = trial_plan(&descent.trial, 0);
            best.cost = cost;
        }
        trial_rewind(&descent.trial, 0);
    }
    best.interrupted = descent.interrupted;
    map_free(&seen);
    trial_free(&descent.trial);
    VEC_FREE(descent.forcing);
    return best;
}
