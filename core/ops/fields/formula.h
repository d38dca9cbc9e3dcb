/* A product's formula, such as "... m k, ... k n -> ... m n": one label for each axis. A label
 * that the result lacks is summed over, and `...` stands for leading axes, which broadcast. */
#pragma once

#include "core/ops/fields/fields.h"

enum { LEFT_TERM, RIGHT_TERM, RESULT_TERM, TERM_COUNT };

/* The labels of the leading axes count up from here, from the last of them to the first. */
enum { FIRST_LEADING_LABEL = 4 * MAX_RANK };

typedef struct Formula {
    Ints terms[TERM_COUNT];
    bool has_leading[TERM_COUNT];
    Span names[TERM_COUNT * MAX_RANK]; /* by label */
} Formula;

/* Why the text is no formula, or NULL. */
const char *formula_parse(Span text, Formula *formula);
/* The formula of a product with ranked operands, with the leading axes and any transposed operand
 * written out. Returns why it does not fit their ranks, or NULL. */
const char *formula_of(const Op *product, Formula *formula);
/* The term has at least two axes. */
void term_swap_last_two(Ints *term);
