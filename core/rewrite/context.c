#include "core/rewrite/context.h"

#include "core/base/hash.h"
#include "core/base/suggest.h"
#include "core/rewrite/catalogue.h"

Context *context_create(void)
{
    Context *context = memory_zeroed(1, sizeof *context);
    catalogue_add(context);
    return context;
}

void context_free(Context *context)
{
    if (!context)
        return;
    VEC_FREE(context->patterns);
    map_free(&context->names);
    map_free(&context->choices);
    arena_free(&context->arena);
    free(context);
}

const Pattern *context_add_pattern(Context *context, const Pattern *pattern)
{
    Pattern *added = arena_copy(&context->arena, pattern, sizeof *pattern);
    added->index = context->patterns.count;
    VEC_PUSH(context->patterns, added);
    map_entry(&context->names, hash_span(span_of(added->name), 0))->pointer = added;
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
