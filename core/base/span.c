#include "core/base/span.h"

const char *span_find(Span span, const char *text)
{
    return span.length ? memmem(span.data, span.length, text, strlen(text)) : NULL;
}

bool span_is_any(Span span, const char *words)
{
    for (;;) {
        const char *end = strchrnul(words, '|');
        if (span_equal(span, span_between(words, end)))
            return true;
        if (!*end)
            return false;
        words = end + 1;
    }
}

bool span_lacks_all(Span span, const char *words)
{
    enum { LONGEST_SEARCHED = 4096 };
    if (span.length > LONGEST_SEARCHED)
        return false;
    for (Span rest = span_of(words), word; span.length && span_split(&rest, '|', &word);)
        if (memmem(span.data, span.length, word.data, word.length))
            return false;
    return true;
}

bool span_holds(Span outer, Span inner)
{
    const uintptr_t start = (uintptr_t)outer.data;
    const uintptr_t at = (uintptr_t)inner.data;
    return at >= start && at + inner.length <= start + outer.length;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

Span span_trim(Span span)
{
    while (span.length && is_space(span.data[0]))
        span = span_after(span, 1);
    while (span.length && is_space(span.data[span.length - 1]))
        span.length--;
    return span;
}

bool span_split(Span *rest, char separator, Span *piece)
{
    if (rest->length == 0)
        return false;
    const char *found = memchr(rest->data, separator, rest->length);
    *piece = found ? span_between(rest->data, found) : *rest;
    *rest = span_after(*rest, piece->length + (found ? 1 : 0));
    return true;
}

bool span_to_int(Span span, int64_t *value)
{
    const bool negative = span.length && span.data[0] == '-';
    size_t i = negative || (span.length && span.data[0] == '+') ? 1 : 0;
    if (i == span.length)
        return false;
    int64_t total = 0;
    for (; i < span.length; i++) {
        const int digit = span.data[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, negative ? -digit : digit, &total))
            return false;
    }
    *value = total;
    return true;
}
