#include "core/ops/registry.h"

#include "core/base/hash.h"
#include "core/ops/registry/loader.h"

static const RuleFile *builtin_file_of(Span dialect)
{
    for (size_t i = 0; i < builtin_rule_file_count; i++) {
        const char *name = builtin_rule_files[i].name;
        if (strncmp(name, dialect.data, dialect.length) == 0 && strlen(name) > dialect.length &&
            strcmp(name + dialect.length, ".rules") == 0)
            return &builtin_rule_files[i];
    }
    return NULL;
}

static DialectDef *find_dialect(const OpRegistry *registry, Span name)
{
    for (size_t i = 0; i < registry->dialects.count; i++)
        if (span_is(name, registry->dialects.at[i]->name))
            return registry->dialects.at[i];
    return NULL;
}

Dialect op_registry_dialect(OpRegistry *registry, Span name)
{
    for (size_t i = 0; i < registry->dialects.count; i++)
        if (span_is(name, registry->dialects.at[i]->name))
            return (Dialect)i;
    DialectDef *dialect = ARENA_NEW(&registry->arena, DialectDef, 1);
    dialect->name = arena_span(&registry->arena, name).data;
    dialect->id = (Dialect)registry->dialects.count;
    dialect->defaults = (OpDef){.takes = ANY_ELEMENTS, .gives = ANY_ELEMENTS};
    VEC_PUSH(registry->dialects, dialect);
    return dialect->id;
}

DialectDef *op_registry_load(OpRegistry *registry, Dialect dialect)
{
    DialectDef *def = registry->dialects.at[dialect];
    const RuleFile *file = def->is_loaded ? NULL : builtin_file_of(span_of(def->name));
    def->is_loaded = true;
    if (file) {
        /* The tests read every built-in file, so none has an error. */
        Buffer errors = {0};
        load_descriptions(registry, file, true, &errors);
        buffer_free(&errors);
    }
    return def;
}

void op_registry_load_all(OpRegistry *registry)
{
    for (size_t i = 0; i < builtin_rule_file_count; i++) {
        const char *name = builtin_rule_files[i].name;
        if (!strchr(name, '/'))
            op_registry_load(registry,
                             op_registry_dialect(registry, span_between(name, strchr(name, '.'))));
    }
}

/* The releases before dialects had prefixes wrote the ops of `std` bare. */
static const OpDef *find_first_time(OpRegistry *registry, Span name, uint64_t key)
{
    const char *dot = span_find(name, ".");
    const Span prefix = dot ? span_between(name.data, dot) : SPAN("std");
    if (!find_dialect(registry, prefix) && !builtin_file_of(prefix))
        return NULL;
    const DialectDef *dialect = op_registry_load(registry, op_registry_dialect(registry, prefix));
    const OpDef *def = map_get(&registry->names, key);
    for (size_t i = 0; !def && i < MAX_SPELLED && dialect->spells[i]; i++) {
        Buffer other = {0};
        buffer_add_text(&other, dialect->spells[i]);
        buffer_add_char(&other, '.');
        buffer_add(&other, dot ? span_between(dot + 1, span_end(name)) : name);
        op_registry_load(registry, op_registry_dialect(registry, span_of(dialect->spells[i])));
        def = map_get(&registry->names, hash_span(buffer_span(&other), 0));
        buffer_free(&other);
    }
    return def;
}

const OpDef *op_registry_find(OpRegistry *registry, Span name)
{
    const uint64_t key = hash_span(name, 0);
    const MapEntry *known = map_find(&registry->names, key);
    if (known)
        return known->pointer;
    const OpDef *def = find_first_time(registry, name, key);
    map_entry(&registry->names, key)->pointer = (void *)def;
    return def;
}

OpRegistry *op_registry_create(const RuleFile *user_files, size_t count, Buffer *errors)
{
    OpRegistry *registry = memory_zeroed(1, sizeof *registry);
    op_registry_dialect(registry, SPAN("common"));
    for (size_t i = 0; i < count; i++) {
        const RuleFile copy = {arena_span(&registry->arena, span_of(user_files[i].name)).data,
                               arena_span(&registry->arena, user_files[i].text)};
        if (!load_descriptions(registry, &copy, false, errors)) {
            op_registry_free(registry);
            return NULL;
        }
    }
    return registry;
}

void op_registry_free(OpRegistry *registry)
{
    if (!registry)
        return;
    VEC_FREE(registry->defs);
    VEC_FREE(registry->dialects);
    map_free(&registry->names);
    arena_free(&registry->arena);
    free(registry);
}

const OpDef *op_sibling(const Op *op, OpKind kind)
{
    return op_scope(op)->module->registry->dialects.at[op->def->dialect]->first_of[kind];
}
