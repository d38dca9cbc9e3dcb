/* The loops of an op that is named for one layout of them, as linalg's products, convolutions and
 * poolings are. Its formula has a letter for each loop: "n w+x c, x c f -> n w f". There `w+x` is
 * w times a stride plus x times a dilation. Loops are numbered in the alphabet's order. */
#pragma once

#include "core/ops/fields/formula.h"

enum { NO_WINDOW = -1 };

typedef struct NamedLoops {
    int count;
    Ints terms[TERM_COUNT]; /* the loop that walks each axis */
    Ints windows;           /* for each axis of the left term: the loop added to it, or NO_WINDOW */
} NamedLoops;

/* From the description's formula. */
bool named_loops_of_def(const OpDef *def, NamedLoops *loops);
/* From the op's indexing maps, if it has any. */
bool named_loops_read(const Op *op, NamedLoops *loops);
/* The formula's letter for a loop, or i, j, k and so on if it has none. */
char named_loops_letter(const OpDef *def, int64_t loop);
/* Whether the op is one of these. */
bool op_has_named_loops(const Op *op);
/* The operand that a term is of; zero points lie between the right one and the result's. */
size_t named_loops_operand(const Op *op, int term);
/* The term's operand becomes T(itself, perm). */
void named_loops_permute(NamedLoops *loops, int term, const Perm *perm);
/* Whether the terms in `terms` (bit i for term i) are the same but for the loops' numbers.
 * `renaming` then has, for each loop of `named`, that of `wanted`, or -1 if they do not tell. */
bool named_loops_match(const NamedLoops *named, const NamedLoops *wanted, unsigned terms,
                       Ints *renaming);

enum { ALL_TERMS = (1 << TERM_COUNT) - 1 };

/* Goes through the descriptions that differ from the op's own in layout alone, that one first.
 * Start with `*cursor` at 0. NULL at the end. */
const OpDef *named_loops_next_kin(const Op *op, size_t *cursor);
/* The convolution or pooling that reads its operands in the layout. NULL if there is none. */
const OpDef *named_window_in_layout(const Op *op, const Perm *data, const Perm *filter);
/* The order of its strides and dilations once its data is transposed. */
Perm named_window_order(const Op *op, const Perm *data);
