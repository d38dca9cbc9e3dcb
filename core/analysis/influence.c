#include "core/analysis/influence.h"

#include "core/analysis/op_set.h"
#include "core/base/hash.h"

enum { MOST_PRINTED = 6 };

static int compare_positions(const void *left, const void *right)
{
    const Op *a = *(Op *const *)left, *b = *(Op *const *)right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static Plan matches_among(const OpSet *near, const RewriteOptions *options, const Candidate *but)
{
    Plan matches = {0};
    for (size_t i = 0; i < near->ops.count; i++) {
        Op *op = near->ops.at[i];
        const Patterns *patterns = patterns_at(options, op);
        for (size_t p = 0; p < patterns->count && !op->erased; p++)
            if ((op != but->root || patterns->at[p] != but->pattern) &&
                pattern_match(patterns->at[p], op, options, NULL) == VERDICT_MATCHED)
                VEC_PUSH(matches, plan_step(patterns->at[p], op));
    }
    return matches;
}

static uint64_t key_of(const PlanStep *match)
{
    return hash_span(span_of(match->address), match->pattern->index);
}

static Plan difference(const Plan *from, const Plan *without)
{
    Map excluded = {0};
    for (size_t i = 0; i < without->count; i++)
        map_entry(&excluded, key_of(&without->at[i]));
    Plan rest = {0};
    for (size_t i = 0; i < from->count; i++)
        if (!map_find(&excluded, key_of(&from->at[i])))
            VEC_PUSH(rest, (PlanStep){from->at[i].pattern, memory_string(from->at[i].address)});
    map_free(&excluded);
    return rest;
}

Influence influence_of_step(const Candidate *step, const Change *change,
                            const RewriteOptions *options)
{
    OpSet near = {0};
    op_set_add_around(&near, change, options);
    change_undo(change);
    op_set_add_around(&near, change, options);
    if (near.ops.count)
        qsort(near.ops.at, near.ops.count, sizeof *near.ops.at, compare_positions);
    Plan before = matches_among(&near, options, step);
    change_redo(change);
    Plan after = matches_among(&near, options, step);

    const Influence influence = {difference(&after, &before), difference(&before, &after)};
    plan_free(&before);
    plan_free(&after);
    op_set_free(&near);
    return influence;
}

static void print_list(Buffer *out, const char *indent, const char *verb, const Plan *matches)
{
    if (!matches->count)
        return;
    buffer_printf(out, "%s%s ", indent, verb);
    plan_print(out, matches, MOST_PRINTED);
    buffer_add_char(out, '\n');
}

void influence_print(Buffer *out, const Influence *influence, const char *indent)
{
    print_list(out, indent, "removes", &influence->destroyed);
    print_list(out, indent, "enables", &influence->enabled);
}

void influence_free(Influence *influence)
{
    plan_free(&influence->enabled);
    plan_free(&influence->destroyed);
}
