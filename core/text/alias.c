#include "core/text/alias.h"

#include "core/base/hash.h"
#include "core/text/lexer.h"

/* Aliases can refer to themselves or double at each level. */
enum { MAX_ALIAS_DEPTH = 32, MAX_EXPANSIONS = 4096 };

static const Span *lookup(const Map *map, Span name)
{
    return map->count ? map_get(map, hash_span(name, 0)) : NULL;
}

static bool define(Module *module, Map *map, Span name, Span text)
{
    const Span *known = lookup(map, name);
    if (!known)
        map_entry(map, hash_span(name, 0))->pointer =
            arena_copy(&module->tables, &text, sizeof text);
    return !known || span_equal(*known, text);
}

/* An alias of an alias takes its meaning at once, so that a chain of any length is one look-up. */
bool alias_define(Scope *input, Span name, Span text)
{
    return define(input->module, &input->aliases, name, alias_resolve(input, text));
}

Span alias_resolve(const Scope *scope, Span text)
{
    for (int depth = 0; depth < MAX_ALIAS_DEPTH; depth++) {
        const bool named = span_starts_with(text, "#") || span_starts_with(text, "!");
        const Span *meaning = named ? lookup(&scope->input->aliases, text) : NULL;
        if (!meaning)
            break;
        text = *meaning;
    }
    return text;
}

static void expand(const Scope *scope, Span text, Buffer *out, int depth, int *expansions)
{
    const char *const end = span_end(text);
    for (const char *at = skip_trivia(text.data, end), *after; at < end;
         at = skip_trivia(after, end)) {
        const bool named = *at == '#' || *at == '!';
        after = named                 ? skip_sigil_name(at, end)
                : continues_word(*at) ? skip_word(at, end)
                : *at == '"'          ? skip_string(at, end)
                                      : NULL;
        after = after ? after : at + 1;
        const Span token = span_between(at, after);
        const Span *meaning = named ? lookup(&scope->input->aliases, token) : NULL;
        if (meaning && depth < MAX_ALIAS_DEPTH && ++*expansions < MAX_EXPANSIONS) {
            expand(scope, *meaning, out, depth + 1, expansions);
            continue;
        }
        if (out->length && continues_word(out->data[out->length - 1]) && continues_word(*at))
            buffer_add_char(out, ' ');
        buffer_add(out, token);
    }
}

void alias_expand(const Scope *scope, Span text, Buffer *out)
{
    int expansions = 0;
    expand(scope, text, out, 0, &expansions);
}

/* Takes `key: value` off `rest`. */
static bool next_member(Span *rest, Span *key, Span *value)
{
    Span item;
    Span colon;
    while (next_item(rest, &item))
        if (next_token(&item, key) && next_token(&item, &colon) && next_token(&item, value))
            return true;
    return false;
}

static bool find_member(Span members, const char *name, Span *contents)
{
    Span key;
    while (next_member(&members, &key, contents))
        if (span_is(unquoted(key), name)) {
            *contents = group_contents(*contents);
            return true;
        }
    return false;
}

bool resources_define(Scope *input, Span section)
{
    const size_t fence = strlen("{-#");
    Span members = {section.data + fence, section.length - 2 * fence};
    if (!find_member(members, "dialect_resources", &members) ||
        !find_member(members, "builtin", &members))
        return true;
    Span key;
    Span blob;
    while (next_member(&members, &key, &blob))
        if (!define(input->module, &input->resources, unquoted(key), blob))
            return false;
    return true;
}

bool resource_find(const Scope *scope, Span key, Span *blob)
{
    const Span *found = lookup(&scope->input->resources, unquoted(span_trim(key)));
    if (found)
        *blob = *found;
    return found != NULL;
}
