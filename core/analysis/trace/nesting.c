#include "core/analysis/trace/nesting.h"

#include "core/analysis/trace/namesakes.h"
#include "core/analysis/trace/outline.h"
#include "core/analysis/trace/splice.h"
#include "core/base/hash.h"
#include "core/text/lexer.h"

static bool holds_module(const Dump *dump)
{
    Span rest = dump->text;
    for (Span line, name; dump_is_module(dump) && span_split(&rest, '\n', &line);)
        if (span_starts_with(line, " ") && span_find(line, "module") && next_token(&line, &name) &&
            is_module_name(unquoted(name)))
            return true;
    return false;
}

static void add_label(Dump *dump, Arena *arena)
{
    Outline outline = outline_of(dump->text);
    Buffer label = {0};
    if (outline.module)
        FOR_EACH_OP_UNDER (op, outline.module->root)
            if (op_parent(op) == outline.module->root && is_module_name(op_name(op)))
                outline_label(&label, op);
    dump->symbol = arena_span(arena, buffer_span(&label));
    buffer_free(&label);
    outline_free(&outline);
}

static bool has_name(const Dump *module)
{
    return module->symbol.length && module->symbol.data[0] != '{';
}

/* A module is a nested one if another holds it, or if one of another name starts with the same
 * pass, as its siblings do. */
static bool is_nested(const Dump *module, const Dumps *firsts)
{
    for (size_t i = 0; module->symbol.length && i < firsts->count; i++) {
        const Dump *other = &firsts->at[i];
        if (other != module &&
            ((has_name(module) && has_name(other) && span_equal(other->pass, module->pass) &&
              !is_nested_symbol(module->text, other->symbol)) ||
             is_nested_symbol(other->text, module->symbol)))
            return true;
    }
    return false;
}

static void mark_whole_modules(const Dumps *dumps)
{
    Dumps firsts = {0}; /* of each name */
    Map places = {0};
    for (const Dump *dump = dumps->at; dump < dumps->at + dumps->count; dump++)
        if (dump_is_module(dump) && !map_find(&places, hash_span(dump->symbol, 0))) {
            map_entry(&places, hash_span(dump->symbol, 0))->number = firsts.count;
            VEC_PUSH(firsts, *dump);
        }
    for (size_t i = 0; i < firsts.count; i++)
        firsts.at[i].is_whole = !is_nested(&firsts.at[i], &firsts);
    for (Dump *dump = dumps->at; firsts.count && dump < dumps->at + dumps->count; dump++)
        dump->is_whole = dump_is_module(dump) &&
                         firsts.at[map_entry(&places, hash_span(dump->symbol, 0))->number].is_whole;
    VEC_FREE(firsts);
    map_free(&places);
}

/* Threads may have a pass open on several modules, and then any of them may be the one to end. */
static void mark_own_inputs(const Dumps *dumps)
{
    Map open = {0};
    for (Dump *dump = dumps->at; dump < dumps->at + dumps->count; dump++) {
        if (!dump->is_whole)
            continue;
        MapEntry *runs = map_entry(&open, hash_span(dump->pass, 0));
        if (dump->is_before) {
            runs->number++;
        } else if (runs->number) {
            dump->has_own_input = --runs->number == 0 && dump[-1].is_whole && dump[-1].is_before &&
                                  span_equal(dump[-1].pass, dump->pass);
        }
    }
    map_free(&open);
}

/* Passes may start again in the log as a whole, or between dumps that hold modules: what is there
 * may be of those inner modules, whose labels have changed. */
static void mark_restarts(const Dumps *dumps)
{
    Dump *first = dumps->at, *const end = dumps->at + dumps->count;
    for (Dump *dump = first; dump < end; dump++)
        if (holds_module(dump)) {
            namesakes_mark_restarts(first, dump);
            first = dump + 1;
        }
    namesakes_mark_restarts(first, end);
    if (first != dumps->at)
        namesakes_mark_restarts(dumps->at, end);
}

void nesting_find(const Dumps *dumps, Arena *arena)
{
    bool has_nested = false;
    for (size_t i = 0; i < dumps->count && !has_nested; i++)
        has_nested = holds_module(&dumps->at[i]);
    for (Dump *dump = dumps->at; has_nested && dump < dumps->at + dumps->count; dump++)
        if (dump_is_module(dump) && !dump->symbol.length)
            add_label(dump, arena);
    mark_whole_modules(dumps);
    mark_own_inputs(dumps);
    mark_restarts(dumps);
}
