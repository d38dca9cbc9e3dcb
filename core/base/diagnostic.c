#include "core/base/diagnostic.h"

/* Lines can be megabytes long; this much is shown on each side of the caret. */
enum { CONTEXT_BYTES = 100 };

size_t locator_line(Locator *locator, size_t offset)
{
    if (offset < locator->offset)
        locator->offset = locator->line_start = locator->lines_before = 0;
    const char *const text = locator->text.data;
    while (locator->offset < offset) {
        const char *end = memchr(text + locator->offset, '\n', offset - locator->offset);
        locator->offset = end ? (size_t)(end - text) + 1 : offset;
        if (end) {
            locator->line_start = locator->offset;
            locator->lines_before++;
        }
    }
    return locator->lines_before + 1;
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

static void add_excerpt(Buffer *out, Span text, size_t line_start, size_t offset)
{
    size_t first = offset - line_start > CONTEXT_BYTES ? offset - CONTEXT_BYTES : line_start;
    while (first < offset && continues_character(text.data[first]))
        first++;
    size_t last = offset;
    while (last < text.length && text.data[last] != '\n' && text.data[last] != '\r' &&
           (last - offset < CONTEXT_BYTES || continues_character(text.data[last])))
        last++;
    const bool cut = last < text.length && text.data[last] != '\n' && text.data[last] != '\r';

    const size_t shown_from = out->length;
    buffer_add_text(out, first > line_start ? "..." : "");
    buffer_add_inert(out, (Span){text.data + first, offset - first});
    const size_t shown_to = out->length;
    buffer_add_inert(out, (Span){text.data + offset, last - offset});
    buffer_add_text(out, cut ? "...\n" : "\n");
    for (size_t i = shown_from; i < shown_to; i++)
        if (!continues_character(out->data[i]))
            buffer_add_char(out, out->data[i] == '\t' ? '\t' : ' ');
    buffer_add_text(out, "^\n");
}

void diagnostic_add(Buffer *out, Locator *locator, size_t offset, Severity severity,
                    const char *message)
{
    if (offset > locator->text.length)
        offset = locator->text.length;
    const size_t line = locator_line(locator, offset);
    size_t line_start = locator->line_start;
    if (line_start == 0 && offset >= 3 && span_starts_with(locator->text, "\xEF\xBB\xBF"))
        line_start = 3;
    buffer_add_inert(out, span_of(locator->path));
    buffer_printf(out, ":%zu:%zu: %s: ", line, offset - line_start + 1,
                  severity == SEVERITY_ERROR ? "error" : "warning");
    buffer_add_inert(out, span_of(message));
    buffer_add_char(out, '\n');
    add_excerpt(out, locator->text, line_start, offset);
}
