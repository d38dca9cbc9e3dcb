#include "core/session/record/signed_lines.h"

#define NO_LINE_END "! no line end"

void signed_lines_print(Buffer *out, const char *sign, Span text)
{
    const bool lacks_line_end = text.length && !span_ends_with(text, "\n");
    for (Span line; span_split(&text, '\n', &line);) {
        buffer_add_text(out, sign);
        buffer_add(out, line);
        buffer_add_char(out, '\n');
    }
    buffer_add_text(out, lacks_line_end ? NO_LINE_END "\n" : "");
}

void signed_lines_take(Span *record, const char *sign, Buffer *out)
{
    Span line;
    while (span_starts_with(*record, sign) && span_split(record, '\n', &line)) {
        buffer_add(out, span_after(line, strlen(sign)));
        if (span_starts_with(*record, NO_LINE_END))
            span_split(record, '\n', &line);
        else
            buffer_add_char(out, '\n');
    }
}
