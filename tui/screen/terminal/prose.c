#include "tui/screen/terminal/prose.h"

void prose_draw(Canvas *canvas, const char *text, int width)
{
    Span rest = span_of(text);
    for (Span line; span_split(&rest, '\n', &line);) {
        if (span_trim(line).length && line.data[0] != ' ' && line.data[0] != '\t') {
            canvas_text(canvas, INK_PLAIN, canvas->x && canvas->x < width ? " " : "");
            canvas_wrap(canvas, INK_PLAIN, span_trim(line), 0, width);
            continue;
        }
        canvas_text(canvas, INK_PLAIN, canvas->x ? "\n" : "");
        canvas_printf(canvas, INK_VALUE, "%.*s\n", SPAN_ARG(line));
    }
    canvas_text(canvas, INK_PLAIN, canvas->x ? "\n" : "");
}

void prose_draw_section(Canvas *canvas, Style style, const char *heading, const char *text,
                        int width)
{
    canvas_text(canvas, style | STYLE_BOLD, heading);
    prose_draw(canvas, text, width);
}
