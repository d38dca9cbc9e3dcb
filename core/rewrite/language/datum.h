/* What rules compute with: integers, and lists of integers or of such lists. */
#pragma once

#include "core/base/arena.h"
#include "core/base/permutation.h"

/* The first three count how deep the lists go. */
typedef enum Sort { SORT_INTEGER, SORT_LIST, SORT_LISTS, SORT_VALUE, SORT_CONDITION } Sort;

/* "an integer" */
const char *sort_title(Sort sort);

/* It never changes, and lives in an arena. A condition is 0 or 1. */
typedef struct Datum Datum;
struct Datum {
    Datum *items;   /* NULL for an integer */
    int64_t number; /* the integer, or how many items there are */
};

Datum *datum_integer(Arena *arena, int64_t number);
/* The caller fills its items, which start as 0. */
Datum *datum_list(Arena *arena, int64_t count);
Datum *datum_of_ints(Arena *arena, const Ints *ints);
Datum *datum_of_lists(Arena *arena, const Ints *lists, int count);
Datum *datum_of_perm(Arena *arena, const Perm *perm);
/* An integer gives a list of one. False for a list that is too long. */
bool datum_to_ints(const Datum *datum, Ints *ints);
bool datum_to_perm(const Datum *list, Perm *perm);
bool datum_equal(const Datum *a, const Datum *b);
/* "3", "[1, 2, 0]" */
void datum_print(Buffer *out, const Datum *datum);
