/* Lists of patterns as users write them: names, sets and globs. */
#include <fnmatch.h>

#include "core/base/suggest.h"
#include "core/rewrite/pattern.h"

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

static bool set_has(const NamedSet *set, size_t index)
{
    return set->everything || (pattern_at(index)->sets & set->members);
}

RewriteOptions rewrite_options_default(void)
{
    RewriteOptions options = {.order = ORDER_TOP_DOWN, .fold_limit = DEFAULT_FOLD_LIMIT};
    for (size_t i = 0; i < pattern_count(); i++) {
        options.enabled[i] = pattern_at(i)->sets & SET_DEFAULT;
        options.benefit[i] = DEFAULT_BENEFIT;
    }
    return options;
}

/* False if the item means no pattern and is no set. */
static bool choose_item(Span item, bool chosen[MAX_PATTERNS])
{
    for (const NamedSet *set = sets; set < sets + COUNT_OF(sets); set++) {
        if (!span_is(item, set->name))
            continue;
        for (size_t i = 0; i < pattern_count(); i++)
            chosen[i] |= set_has(set, i);
        return true;
    }
    Buffer glob = {0};
    buffer_add(&glob, item);
    bool found = false;
    for (size_t i = 0; i < pattern_count(); i++)
        if (fnmatch(buffer_text(&glob), pattern_at(i)->name, 0) == 0)
            found = chosen[i] = true;
    buffer_free(&glob);
    return found;
}

static void report_unknown(Span item, Buffer *error)
{
    Suggestions suggestions = {.typed = item};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        suggestions_offer(&suggestions, span_of(sets[i].name));
    for (size_t i = 0; i < pattern_count(); i++)
        suggestions_offer(&suggestions, span_of(pattern_at(i)->name));
    buffer_printf(error, "no pattern or set matches '%.*s'", SPAN_ARG(item));
    suggestions_add(&suggestions, error);
}

bool patterns_choose(Span list, bool chosen[MAX_PATTERNS], Buffer *error)
{
    bool found[MAX_PATTERNS] = {false};
    bool any = false;
    for (Span item; span_split(&list, ',', &item);) {
        item = span_trim(item);
        any |= item.length > 0;
        if (item.length && !choose_item(item, found)) {
            report_unknown(item, error);
            return false;
        }
    }
    if (any)
        memcpy(chosen, found, sizeof found);
    else
        buffer_add_text(error, "the list of patterns is empty; 'none' chooses no pattern");
    return any;
}

/* How many of the patterns that are `left` the set would name; 0 if it has one not chosen. */
static size_t set_gain(const NamedSet *set, const bool *chosen, const bool *left)
{
    size_t gain = 0;
    for (size_t i = 0; i < pattern_count(); i++) {
        if (set_has(set, i) && !chosen[i])
            return 0;
        gain += set_has(set, i) && left[i];
    }
    return gain;
}

void patterns_print_choice(Buffer *out, const bool chosen[MAX_PATTERNS])
{
    const size_t start = out->length;
    bool left[MAX_PATTERNS];
    memcpy(left, chosen, sizeof left);
    for (;;) {
        const NamedSet *best = sets;
        for (const NamedSet *set = sets; set < sets + COUNT_OF(sets); set++)
            if (set_gain(set, chosen, left) > set_gain(best, chosen, left))
                best = set;
        if (set_gain(best, chosen, left) < 2)
            break;
        buffer_printf(out, "%s%s", out->length > start ? "," : "", best->name);
        for (size_t i = 0; i < pattern_count(); i++)
            left[i] &= !set_has(best, i);
    }
    for (size_t i = 0; i < pattern_count(); i++)
        if (left[i])
            buffer_printf(out, "%s%s", out->length > start ? "," : "", pattern_at(i)->name);
    if (out->length == start)
        buffer_add_text(out, "none");
}

static int64_t priority(const RewriteOptions *options, const Pattern *pattern)
{
    const unsigned traits = pattern->rule->traits;
    return traits & TRAIT_ERASES_DEAD ? INT64_MAX
           : traits & TRAIT_FOLD      ? INT64_MAX - 1
                                      : options->benefit[pattern_index(pattern)];
}

size_t patterns_in_order(const RewriteOptions *options, const Pattern *ordered[MAX_PATTERNS])
{
    size_t count = 0;
    for (size_t i = 0; i < pattern_count(); i++) {
        if (!options->enabled[i])
            continue;
        size_t place = count++;
        for (; place && priority(options, ordered[place - 1]) < priority(options, pattern_at(i));
             place--)
            ordered[place] = ordered[place - 1];
        ordered[place] = pattern_at(i);
    }
    return count;
}
