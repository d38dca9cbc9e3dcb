/* Lists such as `[0, %i, 2]`, whose entries are numbers or index operands. The generic form has
 * the numbers in an attribute with a mark for each operand, and those operands after all others. */
#pragma once

#include "core/ops/fields/fields.h"

#define MIXED_OPERAND INT64_MIN

typedef struct MixedList {
    Ints numbers;               /* MIXED_OPERAND where an operand gives the entry */
    uint32_t operand[MAX_RANK]; /* the index of that operand */
} MixedList;

/* False if the field is absent or malformed. */
bool mixed_list_read(const Op *op, Field field, MixedList *list);
/* The operand that gives an entry, or NULL. */
Value *mixed_list_value(const Op *op, const MixedList *list, int entry);
/* The entry as an extent. */
int64_t mixed_list_extent(const MixedList *list, int entry);
/* A list of all the operands from `first` on. False if they are too many. */
bool mixed_list_of_operands(const Op *op, size_t first, MixedList *list);
