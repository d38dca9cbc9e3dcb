#include "core/attr/affine_map.h"

#include "core/text/alias.h"
#include "core/text/lexer.h"

static int count_items(Span group, Span names[MAX_RANK])
{
    int count = 0;
    Span item;
    for (Span rest = group_contents(group); next_item(&rest, &item); count++) {
        if (count == MAX_RANK)
            return -1;
        names[count] = item;
    }
    return count;
}

static int64_t classify(const AffineMap *map, Span expression)
{
    for (int i = 0; i < map->dimension_count; i++)
        if (span_equal(expression, map->dimension_names[i]))
            return i;
    return span_is(expression, "0") ? MAP_ZERO : MAP_EXPRESSION;
}

bool affine_map_read(const Scope *scope, Span text, AffineMap *map)
{
    text = alias_resolve(scope, text);
    Span rest = group_contents(text);
    Span token;
    if (!span_starts_with(text, "affine_map") || !next_token(&rest, &map->head) ||
        !next_token(&rest, &token))
        return false;
    map->dimension_count = count_items(map->head, map->dimension_names);
    map->symbol_count = 0;
    if (token.data[0] == '[') {
        map->symbol_count = count_items(token, map->result_texts);
        map->head = span_between(map->head.data, span_end(token));
        next_token(&rest, &token);
    }
    if (!span_is(token, "->") || !next_token(&rest, &token) || token.data[0] != '(')
        return false;
    map->results.count = count_items(token, map->result_texts);
    for (int i = 0; i < map->results.count; i++)
        map->results.at[i] = classify(map, map->result_texts[i]);
    return map->dimension_count >= 0 && map->symbol_count >= 0 && map->results.count >= 0;
}
