/* A view of bytes that someone else owns. It is not NUL-terminated. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Span {
    const char *data;
    size_t length;
} Span;

#define SPAN(literal) ((Span){"" literal, sizeof(literal) - 1})
/* The two arguments that "%.*s" takes. */
#define SPAN_ARG(span) (int)(span).length, (span).data ? (span).data : ""
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

static inline Span span_between(const char *start, const char *end)
{
    return (Span){start, (size_t)(end - start)};
}

static inline const char *span_end(Span span)
{
    return span.length ? span.data + span.length : span.data;
}

static inline bool span_equal(Span a, Span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool span_is(Span span, const char *text)
{
    const size_t length = strlen(text);
    return span.length == length && (length == 0 || memcmp(span.data, text, length) == 0);
}

static inline bool span_starts_with(Span span, const char *prefix)
{
    const size_t length = strlen(prefix);
    return span.length >= length && span_is((Span){span.data, length}, prefix);
}

static inline Span span_after(Span span, size_t count)
{
    return count == 0 ? span : (Span){span.data + count, span.length - count};
}

static inline bool span_ends_with(Span span, const char *suffix)
{
    const size_t length = strlen(suffix);
    return span.length >= length && span_is(span_after(span, span.length - length), suffix);
}

/* The first occurrence of `text`, or NULL. */
const char *span_find(Span span, const char *text);
/* Whether `span` is one of the words in "a|b|c". */
bool span_is_any(Span span, const char *words);
/* Whether a short text has none of them anywhere, which is quicker to tell than its tokens are.
 * False for a long one, such as a constant's data, which is not searched. */
bool span_lacks_all(Span span, const char *words);
/* Whether `inner` lies in the memory that `outer` views. */
bool span_holds(Span outer, Span inner);
Span span_trim(Span span);
/* Takes the text up to the next `separator` off `rest`. False once `rest` is empty. */
bool span_split(Span *rest, char separator, Span *piece);
/* A whole decimal integer with an optional sign. False on anything else and on overflow. */
bool span_to_int(Span span, int64_t *value);
