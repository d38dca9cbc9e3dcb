#include "core/base/permutation.h"

#include <stdio.h>

int ints_find(const Ints *ints, int64_t value)
{
    for (int i = 0; i < ints->count; i++)
        if (ints->at[i] == value)
            return i;
    return -1;
}

bool ints_equal(const Ints *a, const Ints *b)
{
    return a->count == b->count && memcmp(a->at, b->at, (size_t)a->count * sizeof *a->at) == 0;
}

void ints_print(Buffer *out, const Ints *ints)
{
    for (int i = 0; i < ints->count; i++) {
        if (i)
            buffer_add(out, SPAN(", "));
        buffer_add_int(out, ints->at[i]);
    }
}

Perm perm_identity(int rank)
{
    Perm perm = {.rank = rank};
    for (int i = 0; i < rank; i++)
        perm.axis[i] = (uint8_t)i;
    return perm;
}

bool perm_from_ints(const Ints *ints, Perm *perm)
{
    if (ints->count > MAX_RANK)
        return false;
    uint64_t seen = 0;
    *perm = (Perm){.rank = ints->count};
    for (int i = 0; i < ints->count; i++) {
        const int64_t axis = ints->at[i];
        if (axis < 0 || axis >= ints->count || (seen >> axis & 1))
            return false;
        seen |= (uint64_t)1 << axis;
        perm->axis[i] = (uint8_t)axis;
    }
    return true;
}

void perm_to_ints(const Perm *perm, Ints *ints)
{
    ints->count = perm->rank;
    for (int i = 0; i < perm->rank; i++)
        ints->at[i] = perm->axis[i];
}

Perm perm_inverse(const Perm *perm)
{
    Perm inverse = {.rank = perm->rank};
    for (int i = 0; i < perm->rank; i++)
        inverse.axis[perm->axis[i]] = (uint8_t)i;
    return inverse;
}

Perm perm_compose(const Perm *inner, const Perm *outer)
{
    Perm composed = {.rank = outer->rank};
    for (int i = 0; i < outer->rank; i++)
        composed.axis[i] = inner->axis[outer->axis[i]];
    return composed;
}

bool perm_is_identity(const Perm *perm)
{
    for (int i = 0; i < perm->rank; i++)
        if (perm->axis[i] != i)
            return false;
    return true;
}

bool perm_equal(const Perm *a, const Perm *b)
{
    return a->rank == b->rank && memcmp(a->axis, b->axis, (size_t)a->rank) == 0;
}

PermText perm_text(const Perm *perm)
{
    PermText result = {"["};
    size_t length = 1;
    for (int i = 0; i < perm->rank; i++)
        length += (size_t)snprintf(result.text + length, sizeof result.text - length, "%s%d",
                                   i ? ", " : "", perm->axis[i]);
    result.text[length] = ']';
    return result;
}

void ints_permute(Ints *ints, const Perm *perm)
{
    const Ints old = *ints;
    const int width = old.count == 2 * perm->rank ? 2 : 1;
    for (int i = 0; i < perm->rank * width; i++)
        ints->at[i] = old.at[perm->axis[i / width] * width + i % width];
}

void ints_renumber(Ints *axes, const Perm *perm)
{
    for (int i = 0; i < axes->count; i++)
        axes->at[i] = perm->axis[axes->at[i]];
}
