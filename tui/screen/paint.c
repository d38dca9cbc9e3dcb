#include "tui/screen/paint.h"

#include "tui/screen/dialogs/guide.h"
#include "tui/screen/dialogs/lesson.h"
#include "tui/screen/header.h"
#include "tui/screen/keymap.h"
#include "tui/screen/layout.h"
#include "tui/screen/state/rewrite_preview.h"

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

void screen_paint(void *context, Canvas *canvas)
{
    Screen *screen = context;
    Rect area = {0, 1, screen->terminal.width, screen->terminal.height - 2};
    header_draw(screen, canvas);
    Canvas strip = {0};
    lesson_draw_strip(screen, &strip, area.width - 2);
    guide_draw(screen, &strip, area.width - 2);
    const int rows = int_min(canvas_height(&strip), area.height / 3);
    canvas_copy(canvas, (Rect){1, 1, area.width - 1, rows}, &strip, 0, 0);
    canvas_free(&strip);
    area.y += rows;
    area.height -= rows;
    layout_arrange(screen, area);
    rewrite_preview_update(screen);
    for (PaneId id = 0; id < PANE_COUNT; id++)
        if (screen->frames[id].width > 4 && screen->frames[id].height > 2)
            pane_of(screen, id)->draw(screen, canvas, screen->frames[id]);
    draw_last_line(screen, canvas);
}
