#include "tui/screen/paint.h"

#include "core/text/location.h"
#include "tui/screen/dialogs/guide.h"
#include "tui/screen/dialogs/lesson.h"
#include "tui/screen/header.h"
#include "tui/screen/keymap.h"
#include "tui/screen/layout.h"
#include "tui/screen/panes/overview.h"
#include "tui/screen/state/rewrite_preview.h"
#include "tui/screen/state/tool_preview.h"
#include "tui/screen/strip.h"

static void draw_last_line(Screen *screen, Canvas *canvas)
{
    const Terminal *terminal = &screen->terminal;
    canvas_move(canvas, 0, terminal->height - 1);
    if (screen->message.length)
        canvas_printf(canvas, STYLE_BOLD | (screen->message_warns ? INK_REMOVED : INK_PLAIN),
                      " %s ", buffer_text(&screen->message));
    canvas_clip_row(canvas, terminal->height - 1, terminal->width);
    keymap_draw_hints(screen, canvas);
}

/* On the lower border of the graph, or else of the text. */
static void draw_location(const Screen *screen, Canvas *canvas)
{
    const Rect frame = screen->frames[screen->frames[PANE_GRAPH].width ? PANE_GRAPH : PANE_TEXT];
    Buffer text = {0};
    if (frame.width > 4 && screen->cursor && location_print_short(&text, screen->cursor)) {
        Canvas label = {0};
        canvas_printf(&label, INK_LITERAL, " %s ", buffer_text(&text));
        canvas_clip_row(&label, 0, frame.width - 2);
        canvas_move(canvas, frame.x + 1, frame.y + frame.height - 1);
        canvas_append(canvas, &label);
        canvas_free(&label);
    }
    buffer_free(&text);
}

void screen_paint(void *context, Canvas *canvas)
{
    Screen *screen = context;
    Rect area = {0, 1, screen->terminal.width, screen->terminal.height - 2};
    if (screen->focus == PANE_OVERVIEW)
        overview_update(screen);
    header_draw(screen, canvas);
    screen->strip = (Rect){0};
    if (strip_is_shown(screen)) {
        strip_draw(screen, canvas, area.y++);
        area.height--;
    }
    Canvas strip = {0};
    lesson_draw_strip(screen, &strip, area.width - 2);
    guide_draw(screen, &strip, area.width - 2);
    const int rows = int_min(canvas_height(&strip), area.height / 3);
    canvas_copy(canvas, (Rect){1, area.y, area.width - 1, rows}, &strip, 0, 0);
    canvas_free(&strip);
    area.y += rows;
    area.height -= rows;
    layout_arrange(screen, area);
    /* The graph and the text show its marks, whether or not its own pane is in sight. */
    const int preview_width = screen->frames[PANE_PREVIEW].width;
    (screen_catalogue(screen) ? rewrite_preview_update : tool_preview_update)(
        screen, (preview_width ? preview_width : area.width) - 3);
    for (PaneId id = 0; id < PANE_COUNT && area.height > 2; id++)
        if (screen->frames[id].width > 4 && screen->frames[id].height > 0)
            pane_of(screen, id)->draw(screen, canvas, screen->frames[id]);
    draw_location(screen, canvas);
    draw_last_line(screen, canvas);
}
