#include "core/ir/address.h"

#include "core/base/hash.h"
#include "core/base/suggest.h"
#include "core/ir/names.h"

enum { LISTED_CANDIDATES = 4 };

/* Module.functions has three kinds of key: a symbol's count under ordinal 0, its scopes under
 * their ordinals, and its scope under the region that holds it. */
static MapEntry *symbol_entry(const Module *module, Span symbol, uint64_t qualifier)
{
    return map_find(&module->functions, hash_span(symbol, qualifier));
}

void scope_register(Scope *scope)
{
    Map *functions = &scope->module->functions;
    scope->ordinal = (uint32_t)++map_entry(functions, hash_span(scope->symbol, 0))->number;
    map_entry(functions, hash_span(scope->symbol, scope->ordinal))->pointer = scope;
    if (scope->function) {
        const uint64_t key = hash_span(scope->symbol, POINTER_KEY(scope->function->block->region));
        const bool repeated = map_find(functions, key) != NULL;
        map_entry(functions, key)->pointer = repeated ? NULL : scope;
    }
}

Scope *scope_find_callee(const Scope *from, Span symbol)
{
    const Region *table = from->function ? from->function->block->region : from->body;
    const MapEntry *entry = symbol_entry(from->module, symbol, POINTER_KEY(table));
    return entry ? entry->pointer : NULL;
}

void scope_print(Buffer *out, const Scope *scope)
{
    buffer_add_char(out, '@');
    buffer_add(out, scope->symbol);
    if (scope->ordinal > 1)
        buffer_printf(out, "~%u", scope->ordinal);
}

static const Name *result_name(const Op *op)
{
    return op->result_count ? op->results[0].name : NULL;
}

static const Scope *own_scope(const Op *op)
{
    const Scope *scope = op->region_count ? op_region(op, 0)->scope : NULL;
    return scope && scope->function == op ? scope : NULL;
}

static bool needs_scope(const Scope *scope)
{
    const Module *module = scope->module;
    if (!scope->function)
        return module->function_count > 0 || module->root->region_count > 1;
    return module->function_count > 1 || module->has_top_level_values;
}

static void print_local(Buffer *out, const Op *op)
{
    const Name *name = result_name(op) ? result_name(op) : name_find(op_scope(op), op_name(op));
    buffer_add(out, name ? name_text(name) : op_name(op));
    if (op->ordinal > 1 || (name && name->op_count > 1))
        buffer_printf(out, "~%u", op->ordinal);
}

void address_print(Buffer *out, const Op *op)
{
    if (own_scope(op)) {
        scope_print(out, own_scope(op));
        return;
    }
    if (needs_scope(op_scope(op))) {
        scope_print(out, op_scope(op));
        buffer_add_char(out, '/');
    }
    print_local(out, op);
}

typedef struct Search {
    Span name;
    int64_t ordinal; /* 0 for any */
    Op *found[LISTED_CANDIDATES];
    size_t count;
    bool names_argument;
} Search;

static int64_t take_ordinal(Span *text)
{
    const char *tilde = text->length ? memrchr(text->data, '~', text->length) : NULL;
    int64_t ordinal = 0;
    if (!tilde || !span_to_int(span_between(tilde + 1, span_end(*text)), &ordinal) || ordinal < 1)
        return 0;
    *text = span_between(text->data, tilde);
    return ordinal;
}

static void consider(Search *search, Op *op)
{
    if (search->ordinal && op->ordinal != search->ordinal)
        return;
    /* The first few in source order are kept. */
    for (size_t i = 0; i < LISTED_CANDIDATES && op; i++)
        if (!search->found[i] || op->position < search->found[i]->position) {
            Op *later = search->found[i];
            search->found[i] = op;
            op = later;
        }
    search->count++;
}

static const Op *scope_owner(const Scope *scope)
{
    return scope->function ? scope->function : scope->module->root;
}

static void search_scope(Search *search, const Scope *scope)
{
    const Name *name = name_find(scope, search->name);
    if (span_starts_with(search->name, "%")) {
        for (const Value *value = name ? name->live : NULL; value;
             value = name_next_bearer(&scope->module->names, value))
            if (!value->op)
                search->names_argument = true;
            else if (value->member == 0)
                consider(search, value->op);
    } else if (name) {
        FOR_EACH_OP_UNDER (op, scope_owner(scope))
            if (op_scope(op) == scope && !result_name(op) && span_equal(op_name(op), search->name))
                consider(search, op);
    }
}

static void explain_missing(const Module *module, const Search *search, const Scope *scope,
                            Buffer *error)
{
    if (search->names_argument) {
        buffer_add_text(error, ": it is an argument, and an address names an op");
        return;
    }
    Suggestions nearest = {.typed = search->name};
    FOR_EACH_OP_UNDER (op, scope ? scope_owner(scope) : module->root)
        suggestions_offer(&nearest, result_name(op) ? name_text(result_name(op)) : op_name(op));
    suggestions_add(&nearest, error);
}

static void explain_several(const Search *search, Buffer *error)
{
    const size_t listed = search->count < LISTED_CANDIDATES ? search->count : LISTED_CANDIDATES;
    buffer_printf(error, " names %zu ops: ", search->count);
    Buffer address = {0};
    for (size_t i = 0; i < listed; i++) {
        buffer_add_text(&address, i ? ", " : "");
        address_print(&address, search->found[i]);
    }
    buffer_add_inert(error, buffer_span(&address));
    buffer_add_text(error, listed < search->count ? ", ..." : "");
    buffer_free(&address);
}

static const Scope *find_scope(const Module *module, Span spelled, Buffer *error)
{
    Span symbol = span_after(spelled, 1);
    const int64_t ordinal = take_ordinal(&symbol);
    const MapEntry *entry = symbol_entry(module, symbol, ordinal ? (uint64_t)ordinal : 1);
    if (entry)
        return entry->pointer;
    if (!error)
        return NULL;
    buffer_add_text(error, "no function ");
    buffer_add_inert(error, spelled);
    Suggestions nearest = {.typed = symbol};
    for (size_t i = 0; i < module->scopes.count; i++)
        if (module->scopes.at[i]->function)
            suggestions_offer(&nearest, module->scopes.at[i]->symbol);
    suggestions_add(&nearest, error);
    return NULL;
}

/* A quoted symbol may hold a slash; what follows the symbol never does. */
static Span take_scope(Span *address)
{
    const char *slash = memrchr(address->data, '/', address->length);
    const char *quote = memrchr(address->data, '"', address->length);
    const Span scope =
        slash && (!quote || slash > quote) ? span_between(address->data, slash) : *address;
    *address = span_after(*address, scope.length + (scope.length < address->length ? 1 : 0));
    return scope;
}

Op *address_find(const Module *module, Span address, const Scope *near, Buffer *error)
{
    Search search = {.name = address};
    const Scope *scope = NULL;
    if (span_starts_with(address, "@")) {
        scope = find_scope(module, take_scope(&search.name), error);
        if (!scope || (scope->function && !search.name.length))
            return scope ? scope->function : NULL;
    }
    search.ordinal = take_ordinal(&search.name);
    const char *member = span_find(search.name, "#");
    if (member)
        search.name = span_between(search.name.data, member);

    if (scope || near)
        search_scope(&search, scope ? scope : near);
    if (!scope && !search.count)
        for (size_t i = 0; i < module->scopes.count; i++)
            search_scope(&search, module->scopes.at[i]);
    if (search.count == 1)
        return search.found[0];
    if (!error)
        return NULL;

    buffer_add_text(error, search.count ? "" : "no op at ");
    buffer_add_inert(error, address);
    if (search.count)
        explain_several(&search, error);
    else
        explain_missing(module, &search, scope, error);
    return NULL;
}
