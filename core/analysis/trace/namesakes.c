/* All the ops of one symbol go through the same passes, though threads may interleave them. A dump
 * belongs to one that is due for its pass; among several, to the one that it most resembles. Each
 * then takes the place, in the module, of the op that its dumps show. */
#include "core/analysis/trace/namesakes.h"

#include <math.h>

#include "core/analysis/trace/outline.h"
#include "core/base/hash.h"
#include "core/text/lexer.h"

#define SURE_FIT 2.0 /* more than any resemblance */

typedef VEC(Dump *) Series; /* the dumps of one symbol */

typedef struct Namesake {
    Series dumps;
    bool is_placed;
} Namesake;

typedef struct Group {
    Namesake *members;
    size_t count;
    size_t placed;       /* how many of them have their place in the module */
    size_t share;        /* how many dumps each is due */
    Series pipeline;     /* the dumps of the one that has got furthest */
    bool has_both_sides; /* dumps before passes, and after them */
} Group;

static bool next_word(Span *rest, Span *word)
{
    *rest = span_trim(*rest);
    *word = (Span){rest->data, 0};
    while (word->length < rest->length && !is_white(rest->data[word->length]))
        word->length++;
    *rest = span_after(*rest, word->length);
    return word->length > 0;
}

static uint64_t hash_words(Span text)
{
    uint64_t hash = 0;
    for (Span word; next_word(&text, &word);)
        hash = hash_span(word, hash);
    return hash;
}

/* The share of their words that both texts have. */
static double resemblance(Span a, Span b)
{
    Map counts = {0};
    double shared = 0, total = 0;
    for (Span word; next_word(&a, &word); total++)
        map_entry(&counts, hash_span(word, 0))->number++;
    for (Span word; next_word(&b, &word); total++) {
        MapEntry *entry = map_find(&counts, hash_span(word, 0));
        if (entry && entry->number) {
            entry->number--;
            shared += 2;
        }
    }
    map_free(&counts);
    return total > 0 ? shared / total : 0;
}

/* The folder of a function in `module @a` is builtin_module_a/func_func_forward. */
static bool lies_in(Span folder, Span parent)
{
    const char *slash = memrchr(folder.data, '/', folder.length);
    const Span above = span_between(folder.data, slash ? slash : folder.data);
    return parent.length && above.length > parent.length &&
           above.data[above.length - parent.length - 1] == '_' &&
           span_equal(span_after(above, above.length - parent.length), parent);
}

static Namesake *find_certain(const Group *group, const Dump *dump)
{
    const uint64_t words = dump->is_before ? hash_words(dump->text) : 0;
    for (Namesake *each = group->members; each < group->members + group->count; each++) {
        const Dump *last = each->dumps.count ? VEC_LAST(each->dumps) : NULL;
        if (dump->folder.length
                ? !last || span_equal(last->folder, dump->folder)
                : last && words && !last->is_before && hash_words(last->text) == words)
            return each;
    }
    return NULL;
}

static bool is_due(const Group *group, const Namesake *member, const Dump *dump)
{
    if (member->dumps.count < group->pipeline.count)
        return dumps_share_stage(group->pipeline.at[member->dumps.count], dump);
    return member->dumps.count < group->share &&
           !(member->dumps.count && VEC_LAST(member->dumps)->is_before && dump->is_before &&
             group->has_both_sides);
}

static Namesake *find_likeliest(const Group *group, Dump *dump, bool only_due)
{
    const double resemblance_of_unseen = 0.9;
    Namesake *best = NULL;
    double best_score = -1;
    for (Namesake *each = group->members; each < group->members + group->count; each++) {
        if (only_due && !is_due(group, each, dump))
            continue;
        /* Those that have had no dump are interchangeable. */
        dump->is_guessed |= best && (best->dumps.count || each->dumps.count);
        const double score = each->dumps.count
                                 ? resemblance(VEC_LAST(each->dumps)->text, dump->text)
                                 : resemblance_of_unseen;
        if (score > best_score) {
            best = each;
            best_score = score;
        }
    }
    return best;
}

static void deal_out(Group *group, const Series *series)
{
    for (size_t i = 0; i < series->count; i++)
        group->has_both_sides |= series->at[i]->is_before != series->at[0]->is_before;
    for (size_t i = 0; i < series->count; i++) {
        Dump *dump = series->at[i];
        Namesake *owner = find_certain(group, dump);
        owner = owner ? owner : find_likeliest(group, dump, true);
        owner = owner ? owner : find_likeliest(group, dump, false);
        if (!owner)
            return;
        if (owner->dumps.count == group->pipeline.count)
            VEC_PUSH(group->pipeline, dump);
        VEC_PUSH(owner->dumps, dump);
    }
}

static Span parent_symbol(const Outline *module, const Op *op)
{
    Span symbol = {0};
    if (op_parent(op) != module->module->root)
        op_heading_read(op_body(op_parent(op)), &(Span){0}, &symbol);
    return symbol;
}

/* How well an op of a module fits: SURE_FIT if its folder or one of its dumps proves it. */
static double fit(const Namesake *member, const Outline *module, size_t ordinal)
{
    const Dump *first = member->dumps.at[0];
    const Op *op = outline_op(module, first->symbol, ordinal), *rival;
    if (!op)
        return 0;
    const Span parent = first->folder.length ? parent_symbol(module, op) : SPAN("");
    if (parent.length && !lies_in(first->folder, parent))
        return 0;
    size_t in_such_parents = 0;
    for (size_t i = 0; parent.length && (rival = outline_op(module, first->symbol, i)) != NULL; i++)
        in_such_parents += span_equal(parent_symbol(module, rival), parent);
    if (in_such_parents == 1)
        return SURE_FIT;
    const Span text = outline_place(module, op);
    const uint64_t words = hash_words(text);
    for (size_t i = 0; i < member->dumps.count; i++)
        if (hash_words(member->dumps.at[i]->text) == words)
            return SURE_FIT;
    return resemblance(first->text, text);
}

/* Gives `ordinal` to the member that fits best, if that is by at least `least`. */
static bool place_one(Group *group, size_t ordinal, const Outline modules[2], double least)
{
    Namesake *best = NULL;
    double best_fit = -1;
    for (Namesake *each = group->members; each < group->members + group->count; each++) {
        if (each->is_placed || !each->dumps.count)
            continue;
        const double score = fmax(fit(each, &modules[0], ordinal), fit(each, &modules[1], ordinal));
        if (score > best_fit) {
            best = each;
            best_fit = score;
        }
    }
    if (!best || best_fit < least)
        return false;
    best->is_placed = true;
    const bool has_choice = ++group->placed < group->count;
    best->dumps.at[0]->is_guessed |= best_fit > 0 && best_fit < SURE_FIT && has_choice;
    for (size_t i = 0; i < best->dumps.count; i++)
        best->dumps.at[i]->ordinal = ordinal;
    return true;
}

static void tell_apart(const Series *series, size_t count, const Outline modules[2])
{
    Group group = {memory_zeroed(count, sizeof(Namesake)), count,
                   .share = (series->count + count - 1) / count};
    deal_out(&group, series);
    bool *taken = memory_zeroed(count, sizeof *taken);
    for (size_t i = 0; i < count; i++)
        taken[i] = place_one(&group, i, modules, SURE_FIT);
    for (size_t i = 0; i < count; i++)
        if (!taken[i])
            place_one(&group, i, modules, 0);
    /* Before the module is shown, there is no place to keep for one that has no dump. */
    for (size_t i = 0; !modules[0].ops.count && group.placed < count && i < series->count; i++)
        series->at[i]->is_guessed = true;
    for (size_t i = 0; i < count; i++)
        VEC_FREE(group.members[i].dumps);
    free(taken);
    VEC_FREE(group.pipeline);
    free(group.members);
}

/* How many ops the dumps themselves prove there to be: one for each folder, or for each start of
 * the pipeline on a text that no pass left. 0 if they cannot tell. */
static size_t count_starts(const Series *series)
{
    Map folders = {0}, results = {0};
    size_t starts = 0;
    for (size_t i = 0; i < series->count; i++) {
        const Dump *dump = series->at[i];
        if (dump->folder.length)
            map_entry(&folders, hash_span(dump->folder, 0));
        else if (!dump->is_before)
            map_entry(&results, hash_words(dump->text));
        else if (dumps_share_stage(dump, series->at[0]))
            starts += !map_find(&results, hash_words(dump->text));
    }
    const size_t count = folders.count ? folders.count : results.count ? starts : 0;
    map_free(&folders);
    map_free(&results);
    return count;
}

/* Whether several ops could have made the series, each with an equal part of every pass. */
static bool may_be_shared(const Series *series)
{
    Map runs = {0};
    for (size_t i = 0; i < series->count; i++)
        map_entry(&runs, hash_span(series->at[i]->pass, 0))->number++;
    uint64_t divisor = 0;
    for (size_t i = 0; i < runs.capacity; i++)
        for (uint64_t other = runs.entries[i].number; other;) {
            const uint64_t remainder = divisor % other;
            divisor = other;
            other = remainder;
        }
    map_free(&runs);
    return divisor > 1;
}

/* One function that passes run on again looks just like two of one name. That is ruled out only if
 * its dumps come in a row, and every other function has as many. */
static void mark_restarts(const Series *series, bool others_have_as_many)
{
    const bool in_a_row = (size_t)(VEC_LAST(*series) - series->at[0]) + 1 == series->count;
    if ((in_a_row && others_have_as_many) || !may_be_shared(series))
        return;
    for (size_t i = 1; i < series->count; i++)
        series->at[i]->is_guessed |= dumps_share_stage(series->at[i], series->at[0]);
}

void namesakes_mark_restarts(Dump *first, Dump *end)
{
    Series series = {0};
    for (Dump *dump = first; dump < end; dump++)
        if (!dump->is_garbled && !dump->is_scoped)
            VEC_PUSH(series, dump);
    /* A pass that fails ends the log part of the way through. */
    const bool may_restart = series.count && (may_be_shared(&series) || VEC_LAST(series)->failed);
    bool has_shown_module = false;
    for (size_t i = 0; may_restart && i < series.count; i++) {
        series.at[i]->is_guessed |=
            has_shown_module && dumps_share_stage(series.at[i], series.at[0]);
        has_shown_module |= series.at[i]->is_whole;
    }
    VEC_FREE(series);
}

void namesakes_tell_apart(Dump *first, Dump *end, bool of_modules, Span earlier, Span later)
{
    VEC(Series) all = {0};
    Map places = {0};
    for (Dump *dump = first; dump < end; dump++) {
        if (dump->is_garbled || dump_is_module(dump) != of_modules)
            continue;
        MapEntry *place = map_entry(&places, hash_span(dump->symbol, 0));
        if (!all.at || !place->number) {
            VEC_PUSH(all, (Series){0});
            place->number = all.count;
        }
        VEC_PUSH(all.at[place->number - 1], dump);
    }
    if (!all.count)
        return;
    bool even = all.count > 1;
    for (size_t i = 0; i < all.count; i++)
        even = even && all.at[i].count == all.at[0].count;
    Outline modules[2] = {outline_of(earlier), outline_of(later)};
    for (size_t i = 0; i < all.count; i++) {
        const Span symbol = all.at[i].at[0]->symbol;
        size_t count = outline_count(&modules[0], symbol);
        count = count ? count : outline_count(&modules[1], symbol);
        count = count ? count : count_starts(&all.at[i]);
        if (count > 1)
            tell_apart(&all.at[i], count, modules);
        else if (!count)
            mark_restarts(&all.at[i], even);
        VEC_FREE(all.at[i]);
    }
    outline_free(&modules[0]);
    outline_free(&modules[1]);
    map_free(&places);
    VEC_FREE(all);
}
