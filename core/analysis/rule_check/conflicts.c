/* What a search of one overlap shows, and the list of all that has been shown. */
#include "core/analysis/rule_check/conflicts.h"

#include "core/analysis/explore.h"
#include "core/ops/fields/fields.h"

/* In steps. An overlap has a handful of ops, and most searches end within fifty. */
enum { SEARCH_BUDGET = 1500, MOST_CYCLES_OF_A_MODULE = 6, MOST_PRINTED_STEPS = 12 };

bool pattern_is_wanted(const ConflictSearch *search, const Pattern *pattern)
{
    return !search->file || pattern_is_from(pattern, search->file);
}

static void add_pattern(Conflict *conflict, const Pattern *pattern)
{
    Patterns *patterns = &conflict->patterns;
    for (size_t i = 0; conflict->kind == CONFLICT_CYCLE && i < patterns->count; i++)
        if (patterns->at[i] == pattern)
            return;
    VEC_PUSH(*patterns, pattern);
    for (size_t i = patterns->count - 1; i && patterns->at[i - 1]->index > pattern->index; i--) {
        patterns->at[i] = patterns->at[i - 1];
        patterns->at[i - 1] = pattern;
    }
}

static int compare_conflicts(const void *left, const void *right)
{
    const Conflict *a = left, *b = right;
    if (a->kind != b->kind || a->grows != b->grows)
        return a->kind != b->kind ? (int)a->kind - (int)b->kind : a->grows - b->grows;
    for (size_t i = 0; i < a->patterns.count && i < b->patterns.count; i++)
        if (a->patterns.at[i] != b->patterns.at[i])
            return a->patterns.at[i]->index < b->patterns.at[i]->index ? -1 : 1;
    return (int)a->patterns.count - (int)b->patterns.count;
}

static void conflict_free(Conflict *conflict)
{
    VEC_FREE(conflict->patterns);
    buffer_free(&conflict->module);
    buffer_free(&conflict->steps);
}

/* By its ops and then its text. A transpose that moves nothing makes a poor example. */
static size_t size_of(const Module *module)
{
    enum { OP_SIZE = 10000 };
    size_t size = module->source.length;
    FOR_EACH_OP_UNDER (op, module->root) {
        Perm perm;
        size += OP_SIZE + (op_is_transpose(op) && transpose_permutation(op, &perm) &&
                           perm_is_identity(&perm)) *
                              OP_SIZE / 2;
    }
    return size;
}

/* Takes the conflict. */
static void keep(Conflicts *found, const ConflictSearch *search, const Module *module,
                 Conflict *conflict)
{
    bool is_wanted = false;
    for (size_t i = 0; i < conflict->patterns.count; i++)
        is_wanted |= pattern_is_wanted(search, conflict->patterns.at[i]);
    size_t place = 0;
    while (place < found->list.count && compare_conflicts(&found->list.at[place], conflict) != 0)
        place++;
    const bool is_known = place < found->list.count;
    conflict->size = size_of(module);
    if (!is_wanted || (is_known && found->list.at[place].size <= conflict->size)) {
        conflict_free(conflict);
        return;
    }
    buffer_add(&conflict->module, module->source);
    if (is_known) {
        conflict_free(&found->list.at[place]);
        found->list.at[place] = *conflict;
    } else {
        VEC_PUSH(found->list, *conflict);
    }
}

static Exploration explore_for(const RewriteOptions *options, Module *module, ExploreGoal goal)
{
    return explore(&(ExploreRequest){
        .module = module, .options = options, .goal = goal, .budget = SEARCH_BUDGET});
}

/* Its patterns are none if the search met neither a loop nor growth. */
static Conflict cycle_of(const Exploration *explored)
{
    Conflict conflict = {.kind = CONFLICT_CYCLE, .grows = !explored->cycle.count};
    for (size_t i = 0; i < explored->cycle.count; i++)
        add_pattern(&conflict, explored->cycle.at[i].pattern);
    for (size_t i = 0; conflict.grows && i < explored->growing.count; i++)
        add_pattern(&conflict, explored->growing.at[i].pattern);
    if (explored->cycle.count)
        exploration_print_cycle(&conflict.steps, explored);
    return conflict;
}

/* One cycle may hide another, so the search goes on without one of its patterns. */
static void find_cycles(Conflicts *found, const ConflictSearch *search, Module *module)
{
    RewriteOptions options = *search->options;
    for (int i = 0; i < MOST_CYCLES_OF_A_MODULE; i++) {
        Exploration explored = explore_for(&options, module, EXPLORE_UNTIL_CYCLE);
        Conflict conflict = cycle_of(&explored);
        exploration_free(&explored);
        if (!conflict.patterns.count)
            return;
        const Pattern *dropped = VEC_LAST(conflict.patterns);
        if (search->file)
            dropped = conflict.patterns.at[0];
        options_switch(&options, &(Patterns){&dropped, 1, 1}, false);
        keep(found, search, module, &conflict);
    }
}

static void print_end(Buffer *out, const Outcome *outcome)
{
    buffer_add_count(out, outcome->cost.transposes, "transpose");
    buffer_add_text(out, " and ");
    buffer_add_count(out, outcome->cost.ops, "op");
    buffer_add_text(out, " after ");
    plan_print(out, &outcome->path, MOST_PRINTED_STEPS);
    buffer_add_char(out, '\n');
}

static void find_orders(Conflicts *found, const ConflictSearch *search, Module *module)
{
    Exploration explored = explore_for(search->options, module, EXPLORE_ALL);
    for (size_t i = 1; i < explored.outcomes.count; i++) {
        const Outcome *outcome = &explored.outcomes.at[i];
        if (!outcome->parting.pattern)
            continue;
        Conflict conflict = {.kind = CONFLICT_ORDER};
        add_pattern(&conflict, outcome->instead.pattern);
        add_pattern(&conflict, outcome->parting.pattern);
        print_end(&conflict.steps, &explored.outcomes.at[0]);
        print_end(&conflict.steps, outcome);
        buffer_add_text(&conflict.steps, "they part with ");
        plan_step_print(&conflict.steps, &outcome->parting);
        buffer_add_text(&conflict.steps, " in place of ");
        plan_step_print(&conflict.steps, &outcome->instead);
        buffer_add_char(&conflict.steps, '\n');
        keep(found, search, module, &conflict);
    }
    exploration_free(&explored);
}

void conflicts_search_module(Conflicts *found, const ConflictSearch *search, Module *module)
{
    Exploration counted = explore_for(search->options, module, EXPLORE_COUNT);
    found->modules++;
    found->truncated += !counted.exhaustive;
    if (counted.has_cycle || counted.growing.count)
        find_cycles(found, search, module);
    /* On the way round a cycle any pattern may be the one that leaves it, which says nothing. */
    else if (counted.groups_with_choice && !search->only_cycles)
        find_orders(found, search, module);
    exploration_free(&counted);
}

void conflicts_sort(Conflicts *found)
{
    if (found->list.count)
        qsort(found->list.at, found->list.count, sizeof(Conflict), compare_conflicts);
}

void conflicts_free(Conflicts *conflicts)
{
    for (size_t i = 0; i < conflicts->list.count; i++)
        conflict_free(&conflicts->list.at[i]);
    VEC_FREE(conflicts->list);
}

const char *conflict_kind_name(const Conflict *conflict)
{
    return conflict->kind == CONFLICT_ORDER ? "order" : conflict->grows ? "growth" : "cycle";
}

void conflict_print_headline(Buffer *out, const Conflict *conflict)
{
    const size_t count = conflict->patterns.count;
    buffer_printf(out, "%s: ", conflict_kind_name(conflict));
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%s",
                      !i              ? ""
                      : i + 1 < count ? ", "
                                      : " and ",
                      conflict->patterns.at[i]->name);
    buffer_add_text(out, conflict->kind == CONFLICT_ORDER ? " end differently in different orders\n"
                         : conflict->grows ? " can make the module grow without end\n"
                                           : " can bring the module back to an earlier state\n");
}

void conflict_print(Buffer *out, const Conflict *conflict)
{
    conflict_print_headline(out, conflict);
    buffer_add_indented(out, buffer_span(&conflict->module), 4);
    buffer_add_indented(out, buffer_span(&conflict->steps), 2);
}
