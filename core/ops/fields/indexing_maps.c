/* The maps and loops of the ops that have them; dimensions.h declares these. */
#include "core/ops/fields/dimensions.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"
#include "core/text/type_reader.h"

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
    if (transfer->def->traits & WRITES_MEMORY)
        return op_operand_type(transfer, 0);
    return transfer->result_count ? transfer->results[0].type : NULL;
}

bool transfer_map_read(const Op *transfer, AffineMap *map)
{
    Span text;
    if (op_field(transfer, FIELD_PERMUTATION_MAP, &text))
        return affine_map_read(op_scope(transfer), text, map);
    const Type *memory = op_operand_type(transfer, transfer->def->traits & WRITES_MEMORY ? 1 : 0);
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
