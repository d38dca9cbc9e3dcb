#include "core/rewrite/options.h"

#include "core/base/hash.h"
#include "core/rewrite/pattern_tree.h"

typedef struct Ranked {
    int64_t priority;
    const Pattern *pattern;
} Ranked;

static int compare_ranks(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    return pattern_wins_tie(a->pattern, b->pattern) ? -1 : 1;
}

static int64_t priority(const Pattern *pattern, int benefit)
{
    const unsigned traits = pattern->rule->traits;
    return traits & TRAIT_ERASES_DEAD ? INT64_MAX : traits & TRAIT_FOLD ? INT64_MAX - 1 : benefit;
}

static void order_patterns(Context *context, PatternChoice *choice)
{
    Ranked *ranks = memory_zeroed(context->patterns.count, sizeof *ranks);
    size_t count = 0;
    for (size_t i = 0; i < context->patterns.count; i++) {
        const Pattern *pattern = context->patterns.at[i];
        if (choice->enabled[i])
            ranks[count++] = (Ranked){priority(pattern, choice->benefit[i]), pattern};
    }
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    choice->ordered = (Patterns){ARENA_NEW(&context->arena, const Pattern *, count), count, count};
    for (size_t i = 0; i < count; i++)
        choice->ordered.at[i] = ranks[i].pattern;
    free(ranks);
}

static PatternChoice *choice_of(Context *context, const bool *enabled, const int *benefit)
{
    const Span switches = {(const char *)enabled, context->patterns.count * sizeof *enabled};
    const Span benefits = {(const char *)benefit, context->patterns.count * sizeof *benefit};
    MapEntry *entry = map_entry(&context->choices, hash_span(benefits, hash_span(switches, 0)));
    PatternChoice *choice = entry->pointer;
    if (choice && memcmp(choice->enabled, enabled, switches.length) == 0 &&
        memcmp(choice->benefit, benefit, benefits.length) == 0)
        return choice;
    choice = entry->pointer = ARENA_NEW(&context->arena, PatternChoice, 1);
    choice->enabled = arena_copy(&context->arena, enabled, switches.length);
    choice->benefit = arena_copy(&context->arena, benefit, benefits.length);
    order_patterns(context, choice);
    return choice;
}

RewriteOptions rewrite_options_default(Context *context)
{
    const size_t count = context->patterns.count;
    bool *enabled = memory_zeroed(count, sizeof *enabled);
    int *benefit = memory_zeroed(count, sizeof *benefit);
    for (size_t i = 0; i < count; i++) {
        const Pattern *pattern = context->patterns.at[i];
        enabled[i] = pattern->sets & SET_DEFAULT || pattern->rule->traits & TRAIT_UNPROVEN;
        benefit[i] = pattern->benefit;
    }
    PatternChoice *choice = choice_of(context, enabled, benefit);
    free(enabled);
    free(benefit);
    return (RewriteOptions){context, choice, ORDER_TOP_DOWN, DEFAULT_FOLD_LIMIT};
}

static void choose(RewriteOptions *options, const Patterns *patterns, bool enable, bool keep_others)
{
    const size_t count = options->context->patterns.count;
    bool *enabled = memory_zeroed(count, sizeof *enabled);
    if (keep_others)
        memcpy(enabled, options->choice->enabled, count * sizeof *enabled);
    for (size_t i = 0; i < patterns->count; i++)
        enabled[patterns->at[i]->index] = enable;
    options->choice = choice_of(options->context, enabled, options->choice->benefit);
    free(enabled);
}

void options_use(RewriteOptions *options, const Patterns *patterns)
{
    choose(options, patterns, true, false);
}

void options_switch(RewriteOptions *options, const Patterns *patterns, bool enable)
{
    choose(options, patterns, enable, true);
}

void options_set_benefits(RewriteOptions *options, const int *benefits)
{
    options->choice = choice_of(options->context, options->choice->enabled, benefits);
}

void options_set_benefit(RewriteOptions *options, const Pattern *pattern, int benefit)
{
    const size_t count = options->context->patterns.count;
    int *benefits = memory_zeroed(count, sizeof *benefits);
    memcpy(benefits, options->choice->benefit, count * sizeof *benefits);
    benefits[pattern->index] = benefit;
    options_set_benefits(options, benefits);
    free(benefits);
}

static unsigned whole_sets(const RewriteOptions *options)
{
    const Patterns *all = &options->context->patterns;
    unsigned whole = ~0U;
    for (size_t i = 0; i < all->count; i++)
        if (!options_enables(options, all->at[i]))
            whole &= ~all->at[i]->sets;
    return whole;
}

void options_adopt(RewriteOptions *options, const RewriteOptions *from)
{
    const Patterns *all = &options->context->patterns;
    bool *enabled = memory_zeroed(all->count, sizeof *enabled);
    int *benefit = memory_zeroed(all->count, sizeof *benefit);
    const unsigned sets = whole_sets(from);
    for (size_t i = 0; i < all->count; i++) {
        const Pattern *pattern = all->at[i];
        const Pattern *former = pattern_find(from->context, span_of(pattern->name), NULL);
        enabled[i] = former ? options_enables(from, former)
                            : pattern->sets & sets || pattern->rule->traits & TRAIT_UNPROVEN;
        /* A benefit that nobody has set follows the rule's file. */
        const bool was_set = former && options_benefit(from, former) != former->benefit;
        benefit[i] = was_set ? options_benefit(from, former) : pattern->benefit;
    }
    *options = (RewriteOptions){options->context, choice_of(options->context, enabled, benefit),
                                from->order, from->fold_limit};
    free(enabled);
    free(benefit);
}

const OpPatterns *options_index_op(const RewriteOptions *options, const OpDef *def)
{
    Arena *arena = &options->context->arena;
    const Patterns *ordered = &options->choice->ordered;
    OpPatterns *index = ARENA_NEW(arena, OpPatterns, 1);
    index->def = def;
    Patterns rooted = {0};
    for (size_t i = 0; i < ordered->count; i++) {
        const Pattern *pattern = ordered->at[i];
        const int depth = pattern->rule->depth;
        if (pattern_may_start_at(pattern, def)) {
            VEC_PUSH(rooted, pattern);
            index->depth = depth > index->depth ? depth : index->depth;
            index->is_watched |= !pattern_starts_anywhere(pattern);
        }
        if (pattern_may_pass(pattern, def)) {
            index->passed_depth = depth > index->passed_depth ? depth : index->passed_depth;
            index->is_watched = true;
        }
    }
    index->tree = pattern_tree_create(options->context, &rooted, NULL);
    index->rooted = index->tree->patterns;
    VEC_FREE(rooted);
    PatternChoice *choice = options->choice;
    if (def->index >= choice->op_count) {
        const OpPatterns **known = choice->by_op;
        choice->by_op = ARENA_NEW(arena, const OpPatterns *, 2 * (def->index + 1));
        for (size_t i = 0; i < choice->op_count; i++)
            choice->by_op[i] = known[i];
        choice->op_count = 2 * ((size_t)def->index + 1);
    }
    return choice->by_op[def->index] = index;
}

const Patterns *patterns_at(const RewriteOptions *options, const Op *op)
{
    static const Patterns none;
    if (!op_is_known(op))
        return &none;
    const PatternTree *tree = patterns_of_def(options, op->def)->tree;
    return tree->asks == ROOT_PATH ? &tree->patterns
                                   : pattern_tree_narrow(options->context, tree, op);
}

bool op_has_match(Op *op, const RewriteOptions *options)
{
    const Patterns *patterns = patterns_at(options, op);
    for (size_t i = 0; i < patterns->count; i++)
        if (pattern_match(patterns->at[i], op, options, NULL) == VERDICT_MATCHED)
            return true;
    return false;
}
