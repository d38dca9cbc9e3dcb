#include "tui/screen/panes/pane.h"

enum { ROOM_FOR_DIALECTS = 42 };

void screen_draw_frame(const Screen *screen, Canvas *canvas, PaneId id, const char *format, ...)
{
    Buffer title = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_printf(&title, "%d ", id + 1);
    buffer_vprintf(&title, format, arguments);
    va_end(arguments);
    frame_draw(canvas, screen->frames[id], buffer_text(&title), screen->focus == id);
    buffer_free(&title);
}

void screen_draw_scrolled(Canvas *canvas, Rect frame, const Canvas *content, int *top)
{
    const Rect inside = rect_inside(frame);
    *top = int_clamp(*top, 0, canvas_height(content) - inside.height);
    canvas_copy(canvas, inside, content, -1, *top);
    frame_draw_scroll(canvas, frame, *top, canvas_height(content));
}

const char *pattern_name_for(const Screen *screen, const char *name, int width)
{
    const Pattern *pattern = pattern_find(screen->session->options.context, span_of(name), NULL);
    const char *dot = pattern && pattern->file ? NULL : strchr(name, '.');
    return width < ROOM_FOR_DIALECTS && dot ? dot + 1 : name;
}

void blockers_draw(Canvas *canvas, const Blockers *blockers, int indent, int width)
{
    for (Way way = 0; way < WAYS; way++) {
        const Blocker *blocker = &blockers->ways[way];
        canvas->x = indent;
        canvas_text(canvas, STYLE_BOLD, way == WAY_UP ? "up,   " : "down, ");
        canvas_wrap(canvas, blocker->is_open ? INK_ADDED : INK_PLAIN, span_of(blocker->text),
                    canvas->x, width);
        canvas_text(canvas, INK_PLAIN, "\n");
    }
}
