/* Growable text. Zero-initialise it; its owner calls buffer_free. */
#pragma once

#include <stdarg.h>

#include "core/base/memory.h"
#include "core/base/span.h"

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef struct Buffer {
    char *data;
    size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);

/* Lengthens the text by `count` bytes, which the caller fills. */
static inline char *buffer_extend(Buffer *buffer, size_t count)
{
    if (!buffer->data || buffer->capacity - buffer->length <= count)
        buffer_grow(buffer, count);
    char *start = buffer->data + buffer->length;
    buffer->length += count;
    start[count] = '\0';
    return start;
}

static inline void buffer_add(Buffer *buffer, Span text)
{
    if (text.length)
        memcpy(buffer_extend(buffer, text.length), text.data, text.length);
}

static inline void buffer_add_text(Buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

static inline void buffer_add_char(Buffer *buffer, char c)
{
    *buffer_extend(buffer, 1) = c;
}

/* Always NUL-terminated; valid until the buffer changes. */
static inline const char *buffer_text(const Buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

static inline Span buffer_span(const Buffer *buffer)
{
    return buffer->data ? (Span){buffer->data, buffer->length} : SPAN("");
}

void buffer_add_int(Buffer *buffer, int64_t value);
/* "1 user", "2 users". */
void buffer_add_count(Buffer *buffer, int64_t count, const char *noun);
/* "512 B", "2.9 MiB", "-2.9 MiB". */
void buffer_add_size(Buffer *buffer, double bytes);
/* Text from a file, safe to show on a terminal: control characters other than tab and line feed,
 * and bytes that are not UTF-8, become \xNN. */
void buffer_add_inert(Buffer *buffer, Span text);
/* Each line after `indent` spaces. */
void buffer_add_indented(Buffer *buffer, Span lines, int indent);
PRINTF_LIKE(2, 3) void buffer_printf(Buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments);
void buffer_truncate(Buffer *buffer, size_t length);
/* Hands the text to the caller, who frees it, and leaves the buffer empty. */
NEVER_NULL char *buffer_release(Buffer *buffer);
void buffer_free(Buffer *buffer);
