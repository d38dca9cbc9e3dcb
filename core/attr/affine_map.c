/* Indexing maps, as far as rewrites need them: which loop each result is. */
#include "core/ops/dimensions.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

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

bool indexing_map_read(const Op *op, size_t index, AffineMap *map)
{
    Span maps;
    Span item;
    if (!op_field(op, FIELD_INDEXING_MAPS, &maps))
        return false;
    for (Span rest = group_contents(maps); next_item(&rest, &item); index--)
        if (index == 0)
            return affine_map_read(op_scope(op), item, map);
    return false;
}

static const Type *transferred_vector(const Op *transfer)
{
    if (transfer->def->kind == OP_TRANSFER_WRITE)
        return op_operand_type(transfer, 0);
    return transfer->result_count ? transfer->results[0].type : NULL;
}

bool transfer_map_read(const Op *transfer, AffineMap *map)
{
    Span text;
    if (op_field(transfer, FIELD_PERMUTATION_MAP, &text))
        return affine_map_read(op_scope(transfer), text, map);
    const Type *memory = op_operand_type(transfer, transfer->def->kind == OP_TRANSFER_WRITE);
    const Type *vector = transferred_vector(transfer);
    const int rank = vector ? vector->rank - memory->element->rank : -1;
    if (rank < 0 || (rank > memory->rank && (memory->rank || rank > 1)))
        return false;
    Buffer spelled = {0};
    buffer_add_text(&spelled, "affine_map<(");
    for (int i = 0; i < memory->rank; i++)
        buffer_printf(&spelled, "%sd%d", i ? ", " : "", i);
    /* Old releases read a vector of one element from a source of rank 0. */
    buffer_add_text(&spelled, rank > memory->rank ? ") -> (0" : ") -> (");
    for (int i = 0; i < rank && memory->rank; i++)
        buffer_printf(&spelled, "%sd%d", i ? ", " : "", memory->rank - rank + i);
    buffer_add_text(&spelled, ")>");
    /* The map's spans must outlive this call; the type table keeps one copy of any spelling. */
    text = type_read(op_scope(transfer), buffer_span(&spelled))->spelling;
    buffer_free(&spelled);
    return affine_map_read(op_scope(transfer), text, map);
}

bool iterator_types_read(const Op *op, Ints *is_reduction)
{
    Span list;
    Span item;
    if (!op_field(op, FIELD_ITERATOR_TYPES, &list))
        return false;
    is_reduction->count = 0;
    for (Span rest = group_contents(list); next_item(&rest, &item);) {
        item = alias_resolve(op_scope(op), item);
        item = span_starts_with(item, "#") ? span_trim(group_contents(item)) : unquoted(item);
        if (is_reduction->count == MAX_RANK || !span_is_any(item, "parallel|reduction|window"))
            return false;
        is_reduction->at[is_reduction->count++] = span_is(item, "reduction");
    }
    return true;
}
