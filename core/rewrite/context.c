#include "core/rewrite/context.h"

#include "core/base/hash.h"
#include "core/base/suggest.h"
#include "core/ops/registry/rule_scanner.h"
#include "core/rewrite/catalogue.h"
#include "core/rewrite/language/load.h"

static MapEntry *name_entry(Context *context, const char *name)
{
    return map_entry(&context->names, hash_span(span_of(name), 0));
}

/* The tests read every built-in file, so none has an error. */
void context_read_written_rules(Context *context)
{
    if (context->has_written_rules)
        return;
    context->has_written_rules = true;
    for (size_t i = 0; i < context->patterns.count; i++)
        name_entry(context, context->patterns.at[i]->name)->pointer =
            (Pattern *)context->patterns.at[i];
    for (size_t i = 0; i < builtin_rule_file_count; i++)
        if (span_starts_with(span_of(builtin_rule_files[i].name), "patterns/"))
            load_rules(context, &builtin_rule_files[i], true, NULL);
}

static bool add_patterns(Context *context, Buffer *errors)
{
    catalogue_add(context);
    context_read_written_rules(context);
    bool loaded = true;
    for (size_t i = 0; i < context->files.count && loaded; i++)
        loaded = load_rules(context, &context->files.at[i], false, errors);
    return loaded;
}

Context *context_create_unread(void)
{
    Context *context = memory_zeroed(1, sizeof *context);
    context->ops = op_registry_create(NULL, 0, NULL);
    catalogue_add(context);
    return context;
}

Context *context_create(void)
{
    Context *context = context_create_unread();
    context_read_written_rules(context);
    return context;
}

static void free_one(Context *context)
{
    if (!context->earlier || context->earlier->ops != context->ops)
        op_registry_free(context->ops);
    VEC_FREE(context->patterns);
    VEC_FREE(context->files);
    map_free(&context->names);
    map_free(&context->choices);
    map_free(&context->branches);
    arena_free(&context->arena);
    free(context);
}

static void keep_file(Context *context, const RuleFile *file)
{
    const RuleFile copy = {arena_span(&context->arena, span_of(file->name)).data,
                           arena_span(&context->arena, file->text)};
    for (size_t i = 0; i < context->files.count; i++)
        if (strcmp(context->files.at[i].name, file->name) == 0) {
            context->files.at[i] = copy;
            return;
        }
    VEC_PUSH(context->files, copy);
}

/* What is wrong with them is left to the registry, which then finds them changed. */
static uint64_t hash_declarations(const Context *context)
{
    uint64_t hash = 0;
    Buffer errors = {0};
    for (size_t i = 0; i < context->files.count; i++) {
        Scanner scanner = scanner_start(&context->files.at[i], &errors);
        while (scanner_next_entry(&scanner)) {
            const bool is_rule = span_is(scanner.token.text, "rule");
            while (!is_rule && scanner.token.kind != TOKEN_END)
                hash = hash_span(scanner_advance(&scanner).text, hash + 1);
        }
        hash += scanner.failed;
    }
    buffer_free(&errors);
    return hash;
}

Context *context_load(Context *earlier, const RuleFile *files, size_t count, Buffer *errors)
{
    Context *context = memory_zeroed(1, sizeof *context);
    for (size_t i = 0; i < earlier->files.count; i++)
        VEC_PUSH(context->files, earlier->files.at[i]);
    for (size_t i = 0; i < count; i++)
        keep_file(context, &files[i]);
    context->declarations = hash_declarations(context);
    context->ops = context->declarations == earlier->declarations
                       ? earlier->ops
                       : op_registry_create(context->files.at, context->files.count, errors);
    context->earlier = earlier;
    if (context->ops && add_patterns(context, errors))
        return context;
    free_one(context);
    return NULL;
}

void context_free(Context *context)
{
    for (Context *earlier; context; context = earlier) {
        earlier = context->earlier;
        free_one(context);
    }
}

const Pattern *context_add_pattern(Context *context, const Pattern *pattern)
{
    /* The table of names is most of the memory that an unread context would touch. */
    const bool keeps_names = context->has_written_rules || context->files.count;
    MapEntry *entry = keeps_names ? name_entry(context, pattern->name) : &(MapEntry){0};
    Pattern *added = entry->pointer;
    const size_t index = added ? added->index : context->patterns.count;
    if (!added) {
        added = entry->pointer = ARENA_NEW(&context->arena, Pattern, 1);
        VEC_PUSH(context->patterns, added);
    }
    *added = *pattern;
    added->index = index;
    return added;
}

const Pattern *pattern_find(const Context *context, Span name, Buffer *error)
{
    const Pattern *pattern = map_get(&context->names, hash_span(name, 0));
    if (pattern && span_is(name, pattern->name))
        return pattern;
    if (!error)
        return NULL;
    Suggestions suggestions = {.typed = name};
    for (size_t i = 0; i < context->patterns.count; i++)
        suggestions_offer(&suggestions, span_of(context->patterns.at[i]->name));
    buffer_printf(error, "no pattern is named '%.*s'", SPAN_ARG(name));
    suggestions_add(&suggestions, error);
    return NULL;
}
