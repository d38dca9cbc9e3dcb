#include "core/rewrite/language/datum.h"

const char *sort_title(Sort sort)
{
    static const char *const titles[] = {[SORT_INTEGER] = "an integer",
                                         [SORT_LIST] = "a list",
                                         [SORT_LISTS] = "a list of lists",
                                         [SORT_VALUE] = "an op's operand or result",
                                         [SORT_CONDITION] = "a condition"};
    return titles[sort];
}

Datum *datum_integer(Arena *arena, int64_t number)
{
    Datum *datum = ARENA_NEW(arena, Datum, 1);
    datum->number = number;
    return datum;
}

Datum *datum_list(Arena *arena, int64_t count)
{
    Datum *list = ARENA_NEW(arena, Datum, count + 1);
    *list = (Datum){list + 1, count};
    return list;
}

Datum *datum_of_ints(Arena *arena, const Ints *ints)
{
    Datum *list = datum_list(arena, ints->count);
    for (int i = 0; i < ints->count; i++)
        list->items[i].number = ints->at[i];
    return list;
}

Datum *datum_of_perm(Arena *arena, const Perm *perm)
{
    Datum *list = datum_list(arena, perm->rank);
    for (int i = 0; i < perm->rank; i++)
        list->items[i].number = perm->axis[i];
    return list;
}

Datum *datum_of_lists(Arena *arena, const Ints *lists, int count)
{
    Datum *datum = datum_list(arena, count);
    for (int i = 0; i < count; i++)
        datum->items[i] = *datum_of_ints(arena, &lists[i]);
    return datum;
}

bool datum_to_ints(const Datum *datum, Ints *ints)
{
    const Datum *items = datum->items ? datum->items : datum;
    const int64_t count = datum->items ? datum->number : 1;
    if (count > (int64_t)COUNT_OF(ints->at))
        return false;
    ints->count = (int)count;
    for (int i = 0; i < ints->count; i++)
        ints->at[i] = items[i].number;
    return true;
}

bool datum_to_perm(const Datum *list, Perm *perm)
{
    Ints ints;
    return datum_to_ints(list, &ints) && perm_from_ints(&ints, perm);
}

bool datum_equal(const Datum *a, const Datum *b)
{
    if (a->number != b->number)
        return false;
    for (int64_t i = 0; a->items && i < a->number; i++)
        if (!datum_equal(&a->items[i], &b->items[i]))
            return false;
    return true;
}

void datum_print(Buffer *out, const Datum *datum)
{
    if (!datum->items) {
        buffer_add_int(out, datum->number);
        return;
    }
    buffer_add_char(out, '[');
    for (int64_t i = 0; i < datum->number; i++) {
        buffer_add_text(out, i ? ", " : "");
        datum_print(out, &datum->items[i]);
    }
    buffer_add_char(out, ']');
}
