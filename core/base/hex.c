#include "core/base/hex.h"

/* The loops are branch-free and run over blocks of a fixed size, so that the compiler makes vector
 * code of them for any processor. */
enum { BLOCK = 64 };

static inline uint8_t is_no_digit(uint8_t c)
{
    return ((uint8_t)(c - '0') > 9) & ((uint8_t)((c | 0x20) - 'a') > 5);
}

static inline uint8_t value_of(uint8_t digit)
{
    return (uint8_t)((digit & 0xF) + (digit > '9' ? 9 : 0));
}

static inline char digit_of(uint8_t value)
{
    return (char)(value + (value > 9 ? 'A' - 10 : '0'));
}

static inline uint8_t any_no_digit(const uint8_t *digits, size_t count)
{
    uint8_t found = 0;
    for (size_t i = 0; i < count; i++)
        found |= is_no_digit(digits[i]);
    return found;
}

static inline void decode(const uint8_t *restrict digits, uint8_t *restrict bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value_of(digits[2 * i]) << 4 | value_of(digits[2 * i + 1]));
}

static inline void encode(const uint8_t *restrict bytes, char *restrict digits, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        digits[2 * i] = digit_of(bytes[i] >> 4);
        digits[2 * i + 1] = digit_of(bytes[i] & 0xF);
    }
}

bool hex_is_valid(Span digits)
{
    enum { STRETCH = 16 * BLOCK };
    for (; digits.length >= STRETCH; digits = span_after(digits, STRETCH))
        if (any_no_digit((const uint8_t *)digits.data, STRETCH))
            return false;
    return digits.length % 2 == 0 && !any_no_digit((const uint8_t *)digits.data, digits.length);
}

void hex_decode(Span digits, uint8_t *bytes)
{
    const uint8_t *at = (const uint8_t *)digits.data;
    size_t size = digits.length / 2;
    for (; size >= BLOCK; size -= BLOCK, at += 2 * BLOCK, bytes += BLOCK)
        decode(at, bytes, BLOCK);
    decode(at, bytes, size);
}

void hex_print(Buffer *out, const uint8_t *bytes, size_t size)
{
    char *digits = buffer_extend(out, 2 * size);
    for (; size >= BLOCK; size -= BLOCK, digits += 2 * BLOCK, bytes += BLOCK)
        encode(bytes, digits, BLOCK);
    encode(bytes, digits, size);
}
