/* Bytes as pairs of hex digits, in bulk. */
#pragma once

#include "core/base/buffer.h"

/* From 0 to 15, or -1. */
static inline int hex_digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* Whether it is an even number of digits, of either case. */
bool hex_is_valid(Span digits);
/* `digits` must be valid. */
void hex_decode(Span digits, uint8_t *bytes);
/* In upper case. */
void hex_print(Buffer *out, const uint8_t *bytes, size_t size);
