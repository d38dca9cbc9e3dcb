#include "core/compiler/text/naming.h"

#include "core/base/hash.h"
#include "core/ir/names.h"
#include "core/text/lexer.h"

enum { LONGEST_WAY = 4 };

typedef struct Namer {
    const Reading *before, *after;
    Naming *naming;
    Map visible, last_suffix; /* by function and name; a name that is hidden again counts 0 */
    Map old_scopes;           /* those of the user's text, by function */
    Map by_location;          /* a value of the user's text */
    VEC(uint64_t) shown;      /* the keys in `visible`, innermost last */
} Namer;

Spelling spelling_of(const Value *value)
{
    return value->name ? (Spelling){name_text(value->name), value->member, value->grouped}
                       : (Spelling){0};
}

bool spelling_equal(Spelling a, Spelling b)
{
    return span_equal(a.name, b.name) && a.member == b.member && a.grouped == b.grouped;
}

Spelling naming_of(const Naming *naming, const Value *value)
{
    const Spelling *chosen = map_get(&naming->by_value, POINTER_KEY(value));
    return chosen ? *chosen : spelling_of(value);
}

void naming_free(Naming *naming)
{
    map_free(&naming->by_value);
    arena_free(&naming->arena);
}

static bool is_number(Span name)
{
    return name.length > 1 && is_digit(name.data[1]);
}

static void note_number(Namer *namer, uint64_t function, Span name)
{
    int64_t number = 0;
    if (is_number(name) && span_to_int(span_after(name, 1), &number)) {
        MapEntry *highest = map_entry(&namer->last_suffix, hash_span(SPAN("%"), function));
        highest->number = highest->number > (uint64_t)number ? highest->number : (uint64_t)number;
    }
}

/* The key of the names that are defined in a region of `op`. */
static uint64_t function_within(const Reading *reading, const Op *op, size_t region)
{
    const Op *first = block_first(op_entry(op, region));
    return entry_of(reading, first && !first->is_outputs ? first : op)->function;
}

static void note_old_names(Namer *namer)
{
    for (size_t n = 0; n < namer->before->ops.count; n++) {
        const Entry *entry = entry_of(namer->before, namer->before->ops.at[n]);
        const Op *twin = entry->twin;
        if (twin)
            map_entry(&namer->old_scopes, entry->function)->pointer = op_scope(twin);
        if (!twin || !twin->result_count || !twin->results[0].name)
            continue;
        note_number(namer, entry->function, name_text(twin->results[0].name));
        if (entry->location && !map_find(&namer->by_location, entry->location))
            map_entry(&namer->by_location, entry->location)->pointer = twin->results;
    }
}

static bool is_taken(const Namer *namer, uint64_t function, Span name)
{
    const Scope *old = map_get(&namer->old_scopes, function);
    return map_find(&namer->visible, hash_span(name, function)) || (old && name_find(old, name));
}

static bool is_visible(const Namer *namer, uint64_t function, Span name)
{
    const MapEntry *entry = map_find(&namer->visible, hash_span(name, function));
    return entry && entry->number;
}

/* "%x_2" gives "%x", so that suffixes do not pile up, and any number gives "%". */
static Span stem_of(Span name)
{
    size_t length = name.length;
    while (length > 1 && is_digit(name.data[length - 1]))
        length--;
    if (length > 2 && length < name.length && name.data[length - 1] == '_')
        return (Span){name.data, length - 1};
    return length == 1 ? SPAN("%") : name;
}

static Span fresh_name(Namer *namer, uint64_t function, Span model)
{
    const Span stem = stem_of(model);
    Buffer name = {0};
    buffer_add(&name, stem);
    while (name.length == 1 || is_taken(namer, function, buffer_span(&name))) {
        buffer_truncate(&name, stem.length);
        buffer_add_text(&name, stem.length > 1 ? "_" : "");
        MapEntry *suffix = map_entry(&namer->last_suffix, hash_span(stem, function));
        buffer_add_int(&name, (int64_t)(++suffix->number & INT64_MAX));
    }
    const Span kept = arena_span(&namer->naming->arena, buffer_span(&name));
    buffer_free(&name);
    return kept;
}

static void give(Namer *namer, uint64_t function, const Value *value, Spelling spelling)
{
    const uint64_t key = hash_span(spelling.name, function);
    map_entry(&namer->naming->by_value, POINTER_KEY(value))->pointer =
        arena_copy(&namer->naming->arena, &spelling, sizeof spelling);
    map_entry(&namer->visible, key)->number++;
    VEC_PUSH(namer->shown, key);
}

/* An op that has left its region may meet a namesake. */
static bool can_inherit(const Namer *namer, uint64_t function, const Op *op, const Op *old)
{
    bool can = old && old->result_count == op->result_count;
    for (size_t i = 0; can && i < op->result_count; i++)
        can = old->results[i].name != NULL;
    for (size_t i = 0; can && i < op->result_count; i++) {
        can = !is_visible(namer, function, name_text(old->results[i].name));
        namer->naming->has_clash |= !can;
    }
    return can;
}

/* The named value of the user's that a new op serves: the one at its location, or else one that it
 * leads to. */
static const Value *find_served_value(const Namer *namer, const Op *op)
{
    const Value *found = map_get(&namer->by_location, entry_of(namer->after, op)->location);
    for (int i = 0; !found && i < LONGEST_WAY && op->result_count && op->results[0].uses; i++) {
        op = op->results[0].uses->user;
        const Op *old = op_predecessor(namer->before, namer->after, op);
        found = old && old->result_count && old->results[0].name ? old->results : NULL;
    }
    return found;
}

static void name_results(Namer *namer, const Op *op)
{
    const Entry *entry = entry_of(namer->after, op);
    const Op *old = op_predecessor(namer->before, namer->after, op);
    const bool inherits = can_inherit(namer, entry->function, op, old);
    const Value *source = inherits ? NULL : find_served_value(namer, op);
    Span name = {0};
    for (size_t i = 0; i < op->result_count && op->results[i].name; i++) {
        Spelling spelling = spelling_of(inherits ? &old->results[i] : &op->results[i]);
        if (!inherits && !spelling.member)
            name = fresh_name(namer, entry->function,
                              source && is_number(spelling.name) ? spelling_of(source).name
                                                                 : spelling.name);
        spelling.name = inherits ? spelling.name : name;
        give(namer, entry->function, &op->results[i], spelling);
    }
}

/* Sibling regions may share the names of their arguments, as the tool's own do. */
static void name_arguments(Namer *namer, uint64_t function, const Block *block, const Block *old)
{
    const bool inherits = old && old->argument_count == block->argument_count;
    for (size_t i = 0; i < block->argument_count; i++) {
        const bool has_name = inherits && old->arguments[i]->name;
        Spelling spelling = spelling_of((has_name ? old : block)->arguments[i]);
        if (!block->arguments[i]->name)
            continue;
        const bool clashes = is_visible(namer, function, spelling.name);
        namer->naming->has_clash |= clashes && has_name;
        if (clashes || (!has_name && is_number(spelling.name)))
            spelling.name = fresh_name(namer, function, spelling.name);
        give(namer, function, block->arguments[i], spelling);
    }
}

static void name_region(Namer *namer, const Op *owner, size_t index)
{
    const size_t outer = namer->shown.count;
    const Op *old_owner = op_predecessor(namer->before, namer->after, owner);
    const Block *old =
        old_owner && index < old_owner->region_count ? op_entry(old_owner, index) : NULL;
    for (const Block *block = op_entry(owner, index); block; block = block->next) {
        name_arguments(namer, function_within(namer->after, owner, index), block, old);
        old = old ? old->next : NULL;
        FOR_EACH_OP (op, block)
            name_results(namer, op);
    }
    for (const Block *block = op_entry(owner, index); block; block = block->next)
        FOR_EACH_OP (op, block)
            for (size_t i = 0; i < op->region_count; i++)
                name_region(namer, op, i);
    while (namer->shown.count > outer)
        map_entry(&namer->visible, VEC_POP(namer->shown))->number--;
}

Naming naming_choose(const Reading *before, const Reading *after)
{
    Naming naming = {0};
    Namer namer = {.before = before, .after = after, .naming = &naming};
    note_old_names(&namer);
    name_region(&namer, after->module->root, 0);
    map_free(&namer.old_scopes);
    map_free(&namer.visible);
    map_free(&namer.last_suffix);
    map_free(&namer.by_location);
    VEC_FREE(namer.shown);
    return naming;
}
