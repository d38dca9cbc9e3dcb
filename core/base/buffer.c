#include "core/base/buffer.h"

#include <math.h>
#include <stdio.h>

void buffer_grow(Buffer *buffer, size_t extra)
{
    const size_t needed = buffer->length + extra + 1;
    if (buffer->data && needed <= buffer->capacity)
        return;
    const size_t doubled = buffer->capacity ? buffer->capacity * 2 : 128;
    buffer->capacity = needed > doubled ? needed : doubled;
    buffer->data = buffer->data ? memory_resize(buffer->data, buffer->capacity, 1)
                                : memory_dense(buffer->capacity);
    memory_expect_dense_use(buffer->data, buffer->capacity);
    buffer->data[buffer->length] = '\0';
}

void buffer_add_int(Buffer *buffer, int64_t value)
{
    if (value >= 0 && value < 10) {
        buffer_add_char(buffer, (char)('0' + value));
        return;
    }
    char digits[24];
    char *const end = digits + sizeof digits;
    char *start = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        *--start = '-';
    buffer_add(buffer, span_between(start, end));
}

void buffer_add_count(Buffer *buffer, int64_t count, const char *noun)
{
    buffer_add_int(buffer, count);
    buffer_printf(buffer, " %s%s", noun, count == 1 ? "" : "s");
}

void buffer_add_size(Buffer *buffer, double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    buffer_printf(buffer, "%.*f %s", unit ? 1 : 0, bytes, units[unit]);
}

/* The length of the printable character that starts `text`, or 0. C1 controls are excluded. */
static size_t printable_length(Span text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (bytes[0] < 0x80)
        return (bytes[0] >= ' ' && bytes[0] != 0x7F) || bytes[0] == '\t' || bytes[0] == '\n';
    const size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > text.length)
        return 0;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    static const uint32_t least[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

void buffer_add_inert(Buffer *buffer, Span text)
{
    while (text.length) {
        const size_t length = printable_length(text);
        if (length)
            buffer_add(buffer, (Span){text.data, length});
        else
            buffer_printf(buffer, "\\x%02X", (unsigned char)text.data[0]);
        text = span_after(text, length ? length : 1);
    }
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char usual[256];
    const int length = vsnprintf(usual, sizeof usual, format, arguments);
    if (length > 0 && (size_t)length < sizeof usual)
        buffer_add(buffer, (Span){usual, (size_t)length});
    else if (length > 0)
        vsnprintf(buffer_extend(buffer, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
}

void buffer_add_indented(Buffer *buffer, Span lines, int indent)
{
    for (Span line; span_split(&lines, '\n', &line);)
        buffer_printf(buffer, "%*s%.*s\n", indent, "", SPAN_ARG(line));
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_truncate(Buffer *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->data)
        buffer->data[length] = '\0';
}

char *buffer_release(Buffer *buffer)
{
    char *text = buffer->data ? buffer->data : memory_string("");
    *buffer = (Buffer){0};
    return text;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}
