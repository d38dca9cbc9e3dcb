#include "core/rewrite/choice.h"

#include <fnmatch.h>

#include "core/base/suggest.h"

typedef struct NamedSet {
    const char *name;
    unsigned members; /* a pattern in any of these is in */
    bool everything;
} NamedSet;

static const NamedSet sets[] = {
    {"default", SET_DEFAULT, false},
    {"sink", SET_SINK, false},
    {"hoist", SET_HOIST, false},
    {"canonicalize", SET_CANONICALIZE, false},
    {"contract", SET_CONTRACT, false},
    {"all", 0, true},
    {"none", 0, false},
};

const char *pattern_set_name(size_t index)
{
    return index < COUNT_OF(sets) ? sets[index].name : NULL;
}

static bool set_has(const NamedSet *set, const Pattern *pattern)
{
    return set->everything || (pattern->sets & set->members);
}

static const NamedSet *set_named(Span name)
{
    for (const NamedSet *set = sets; set < sets + COUNT_OF(sets); set++)
        if (span_is(name, set->name))
            return set;
    return NULL;
}

unsigned pattern_sets_named(Suggestions *nearest)
{
    const NamedSet *set = set_named(nearest->typed);
    if (set && set->members)
        return set->members == SET_DEFAULT ? SET_DEFAULT | SET_SINK | SET_HOIST : set->members;
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        if (sets[i].members)
            suggestions_offer(nearest, span_of(sets[i].name));
    return 0;
}

/* Marks those of `count` patterns that the item means. False if it is no set and means none. */
static bool mark_item(Span item, const Pattern *const *patterns, size_t count, bool *marks)
{
    const NamedSet *set = set_named(item);
    Buffer glob = {0};
    buffer_add(&glob, item);
    bool found = set != NULL;
    for (size_t i = 0; i < count; i++)
        if (set ? set_has(set, patterns[i])
                : fnmatch(buffer_text(&glob), patterns[i]->name, 0) == 0)
            found = marks[i] = true;
    buffer_free(&glob);
    return found;
}

bool pattern_is_listed(const Pattern *pattern, Span list)
{
    bool listed = false;
    for (Span item; !listed && span_split(&list, ',', &item);)
        mark_item(span_trim(item), &pattern, 1, &listed);
    return listed;
}

static void report_unknown(const Context *context, Span item, Buffer *error)
{
    Suggestions suggestions = {.typed = item};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        suggestions_offer(&suggestions, span_of(sets[i].name));
    for (size_t i = 0; i < context->patterns.count; i++)
        suggestions_offer(&suggestions, span_of(context->patterns.at[i]->name));
    buffer_printf(error, "no pattern or set matches '%.*s'", SPAN_ARG(item));
    suggestions_add(&suggestions, error);
}

static bool mark_list(const Context *context, Span list, bool *marks, Buffer *error)
{
    bool any = false;
    for (Span item; span_split(&list, ',', &item);) {
        item = span_trim(item);
        any |= item.length > 0;
        const Pattern *named = pattern_find(context, item, NULL);
        if (named) {
            marks[named->index] = true;
        } else if (item.length &&
                   !mark_item(item, context->patterns.at, context->patterns.count, marks)) {
            if (error)
                report_unknown(context, item, error);
            return false;
        }
    }
    if (!any && error)
        buffer_add_text(error, "the list of patterns is empty; 'none' chooses no pattern");
    return any;
}

bool patterns_choose(const Context *context, Span list, Patterns *chosen, Buffer *error)
{
    bool *marks = memory_zeroed(context->patterns.count, sizeof *marks);
    const bool understood = mark_list(context, list, marks, error);
    for (size_t i = 0; understood && i < context->patterns.count; i++)
        if (marks[i])
            VEC_PUSH(*chosen, context->patterns.at[i]);
    free(marks);
    return understood;
}

bool options_choose(RewriteOptions *options, Span list, Buffer *error)
{
    Patterns chosen = {0};
    const bool understood = patterns_choose(options->context, list, &chosen, error);
    if (understood)
        options_use(options, &chosen);
    VEC_FREE(chosen);
    return understood;
}

/* How many of the patterns that are `left` the set would name; 0 if it has one not enabled. */
static size_t set_gain(const NamedSet *set, const RewriteOptions *options, const bool *left)
{
    const Patterns *all = &options->context->patterns;
    size_t gain = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (set_has(set, all->at[i]) && !options_enables(options, all->at[i]))
            return 0;
        gain += set_has(set, all->at[i]) && left[i];
    }
    return gain;
}

void options_print_choice(Buffer *out, const RewriteOptions *options)
{
    const Patterns *all = &options->context->patterns;
    const size_t start = out->length;
    bool *left = memory_zeroed(all->count, sizeof *left);
    memcpy(left, options->choice->enabled, all->count * sizeof *left);
    for (;;) {
        const NamedSet *best = sets;
        for (const NamedSet *set = sets; set < sets + COUNT_OF(sets); set++)
            if (set_gain(set, options, left) > set_gain(best, options, left))
                best = set;
        if (set_gain(best, options, left) < 2)
            break;
        buffer_printf(out, "%s%s", out->length > start ? "," : "", best->name);
        for (size_t i = 0; i < all->count; i++)
            left[i] &= !set_has(best, all->at[i]);
    }
    for (size_t i = 0; i < all->count; i++)
        if (left[i])
            buffer_printf(out, "%s%s", out->length > start ? "," : "", all->at[i]->name);
    if (out->length == start)
        buffer_add_text(out, "none");
    free(left);
}
