/* One element of a constant as text: `-1.5`, `0x7FC00000`, `true`, `(1.0, 2.0)` or a string. */
#pragma once

#include "core/attr/number_format.h"

typedef struct NumberText {
    bool negative;
    Span token;
} NumberText;

typedef struct ElementText {
    NumberText numbers[2];
    int count; /* 2 for a pair in parentheses */
} ElementText;

/* Returns what follows the element at `at`, or NULL if there is none. */
const char *element_scan(const char *at, const char *end, ElementText *element);
/* As it was spelled, without comments. */
void element_print_text(Buffer *out, const ElementText *element);
/* Why MLIR's parser refuses it for this layout, or NULL. Unless `bytes` is NULL, the value goes
 * there. */
const char *element_parse(const ElementLayout *layout, const ElementText *element, uint8_t *bytes);
/* In decimal where that reads back as the same bits, and else as the bits. */
void element_print(Buffer *out, const ElementLayout *layout, const uint8_t *bytes);
/* Zeroes the bits above the width of each of `count` numbers; any true boolean becomes 1. */
void numbers_normalise(const ElementLayout *layout, uint8_t *bytes, size_t count);
