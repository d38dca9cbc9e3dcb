#include "core/ops/verify/loops.h"

#include <inttypes.h>

#include "core/text/lexer.h"

static size_t count_maps(const Op *op)
{
    Span list;
    size_t count = 0;
    if (!op_field(op, FIELD_INDEXING_MAPS, &list))
        return 0;
    Span item;
    for (Span rest = group_contents(list); next_item(&rest, &item);)
        count++;
    return count;
}

bool read_loops(Verifier *verifier, size_t map_count, Loops *loops)
{
    if (!iterator_types_read(verifier->op, &loops->is_reduction))
        return refuse(verifier, "its iterator types are missing or malformed");
    loops->extents.count = loops->is_reduction.count;
    for (int i = 0; i < loops->extents.count; i++)
        loops->extents.at[i] = DYNAMIC_EXTENT;
    const size_t count = count_maps(verifier->op);
    return count == map_count ||
           refuse(verifier, "its number of indexing maps is %zu and should be %zu", count,
                  map_count);
}

bool bind_loops(Verifier *verifier, size_t operand, Loops *loops, AffineMap *map)
{
    const Type *type = operand_type(verifier, operand);
    /* To linalg, a vector is one element. */
    const bool is_element = verifier->op->def->kind == OP_GENERIC && type->kind == TYPE_VECTOR;
    const int rank = is_element ? 0 : type->rank;
    if (!indexing_map_read(verifier->op, operand, map))
        return refuse(verifier, "indexing map %zu is malformed", operand);
    if (map->symbol_count || map->dimension_count != loops->extents.count)
        return refuse(verifier, "indexing map %zu should take the %d loops and nothing else",
                      operand, loops->extents.count);
    if (!type->ranked || map->results.count != rank)
        return refuse(verifier, "indexing map %zu gives %d indices for %s", operand,
                      map->results.count, shown_type(type).text);
    for (int i = 0; i < rank; i++) {
        const int64_t loop = map->results.at[i];
        if (loop < 0 || type->extents[i] == DYNAMIC_EXTENT)
            continue;
        if (!extents_agree(loops->extents.at[loop], type->extents[i]))
            return refuse(verifier,
                          "axis %d of %s follows loop %" PRId64 ", whose extent is %" PRId64, i,
                          shown_type(type).text, loop, loops->extents.at[loop]);
        loops->extents.at[loop] = type->extents[i];
    }
    return true;
}

bool is_projected_permutation(const AffineMap *map, bool zeros)
{
    for (int i = 0; i < map->results.count; i++) {
        const int64_t result = map->results.at[i];
        if (result < 0 ? !zeros || result != MAP_ZERO : ints_find(&map->results, result) != i)
            return false;
    }
    return true;
}
