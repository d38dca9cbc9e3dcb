/* Indexing maps, as far as rewrites need them: which loop each result is. */
#pragma once

#include "core/ir/ir.h"

enum { MAP_ZERO = -1, MAP_EXPRESSION = -2 };

typedef struct AffineMap {
    int dimension_count, symbol_count;
    Ints results; /* a dimension's number, MAP_ZERO or MAP_EXPRESSION */
    Span head;    /* "(d0, d1)", with the symbols if any */
    Span dimension_names[MAX_RANK];
    Span result_texts[MAX_RANK];
} AffineMap;

bool affine_map_read(const Scope *scope, Span text, AffineMap *map);
