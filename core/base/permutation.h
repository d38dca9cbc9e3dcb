/* Permutation algebra. In T(x, p), result axis i is operand axis p[i]. */
#pragma once

#include "core/base/buffer.h"

enum { MAX_RANK = 64 };

/* Axis numbers or per-axis values; twice the rank leaves room for low and high padding. */
typedef struct Ints {
    int count;
    int64_t at[2 * MAX_RANK];
} Ints;

typedef struct Perm {
    int rank;
    uint8_t axis[MAX_RANK];
} Perm;

/* The place of `value` in the list, or -1. */
int ints_find(const Ints *ints, int64_t value);
bool ints_equal(const Ints *a, const Ints *b);
/* "1, 2, 0" */
void ints_print(Buffer *out, const Ints *ints);

Perm perm_identity(int rank);
/* False unless `ints` holds each of 0 .. count-1 once. */
bool perm_from_ints(const Ints *ints, Perm *perm);
void perm_to_ints(const Perm *perm, Ints *ints);
Perm perm_inverse(const Perm *perm);
/* The c for which T(T(x, inner), outer) = T(x, c): c[i] = inner[outer[i]]. */
Perm perm_compose(const Perm *inner, const Perm *outer);
bool perm_is_identity(const Perm *perm);
bool perm_equal(const Perm *a, const Perm *b);

typedef struct PermText {
    char text[4 * MAX_RANK + 4];
} PermText;

/* "[1, 2, 0]", as a value, so that `perm_text(p).text` can be an argument to printf. */
PermText perm_text(const Perm *perm);

/* Per-axis values after a transpose: value i is taken from place perm->axis[i]. A list of twice
 * the rank moves in pairs. */
void ints_permute(Ints *ints, const Perm *perm);
/* Replaces each axis number a by perm->axis[a]. */
void ints_renumber(Ints *axes, const Perm *perm);
