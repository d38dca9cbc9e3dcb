/* Functions pair by name. Those that share one, in nested modules, pair by the names of the modules
 * around them, and else in order, unless some have come or gone and the order tells nothing. */
#include "core/analysis/compare/pair.h"
#include "core/base/hash.h"
#include "core/text/lexer.h"

/* NULL for a top level that holds only definitions. */
static const Block *body_of(const Scope *scope)
{
    if (scope->function)
        return scope->body->first;
    if (scope->module->has_top_level_values)
        FOR_EACH_OP_UNDER (op, scope->module->root)
            if (op->result_count && op_scope(op) == scope)
                return op->block;
    return NULL;
}

static uint64_t name_of(const Scope *scope)
{
    return hash_span(scope->symbol, !scope->function);
}

static uint64_t path_of(const Scope *scope)
{
    uint64_t path = name_of(scope);
    const Op *root = scope->module->root;
    for (const Op *op = scope->function; op && (op = op_parent(op)) != root;) {
        Span rest = op_text_after_name(op), symbol;
        if (op_attribute(op, "sym_name", &symbol))
            path = hash_span(unquoted(symbol), path);
        else if (next_token(&rest, &symbol) && symbol.data[0] == '@')
            path = hash_span(unquoted(span_after(symbol, 1)), path);
    }
    return path;
}

typedef struct Entry {
    const Block *body;
    Side side;
    uint64_t name, path;
} Entry;

static bool has_own_path(Map paths[SIDES], const Entry *function)
{
    return map_entry(&paths[SIDE_BEFORE], function->path)->number == 1 &&
           map_entry(&paths[SIDE_AFTER], function->path)->number == 1;
}

static void add_to_pair(Pairs *pairs, size_t index, const Entry *function)
{
    if (index >= pairs->count)
        VEC_PUSH(*pairs, (Pair){0});
    pairs->at[index].bodies[function->side] = function->body;
}

Pairs pair_functions(const Module *before, const Module *after)
{
    VEC(Entry) all = {0};
    Map paths[SIDES] = {0}, others[SIDES] = {0}, met[SIDES] = {0}, places = {0};
    for (Side side = 0; side < SIDES; side++) {
        const Module *module = side == SIDE_BEFORE ? before : after;
        for (size_t i = 0; i < module->scopes.count; i++) {
            const Scope *scope = module->scopes.at[i];
            const Entry function = {body_of(scope), side, name_of(scope), path_of(scope)};
            if (!function.body)
                continue;
            VEC_PUSH(all, function);
            map_entry(&paths[side], function.path)->number++;
        }
    }
    for (size_t i = 0; i < all.count; i++)
        map_entry(&others[all.at[i].side], all.at[i].name)->number +=
            !has_own_path(paths, &all.at[i]);
    Pairs pairs = {0};
    for (size_t i = 0; i < all.count; i++) {
        const Entry *function = &all.at[i];
        uint64_t key = function->path;
        if (!has_own_path(paths, function)) {
            const bool as_many = map_entry(&others[SIDE_BEFORE], function->name)->number ==
                                 map_entry(&others[SIDE_AFTER], function->name)->number;
            const uint64_t nth = ++map_entry(&met[function->side], function->name)->number;
            key = hash_mix(hash_mix(function->name, nth), as_many ? SIDES : function->side);
        }
        MapEntry *place = map_entry(&places, key);
        place->number = place->number ? place->number : pairs.count + 1;
        add_to_pair(&pairs, place->number - 1, function);
    }
    for (Side side = 0; side < SIDES; side++) {
        map_free(&paths[side]);
        map_free(&others[side]);
        map_free(&met[side]);
    }
    map_free(&places);
    VEC_FREE(all);
    return pairs;
}

void pairs_free(Pairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++)
        buffer_free(&pairs->at[i].parting);
    VEC_FREE(*pairs);
}
