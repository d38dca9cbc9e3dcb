#include "tui/screen/strip.h"

#include "core/ir/address.h"
#include "core/view/label.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/positions.h"

enum { LEAST_OPS = 100, LEAST_ROWS = 16, LONGEST_NAME = 16, MOST_PARTS = 400 };

bool strip_is_shown(const Screen *screen)
{
    /* By the first state, so that no step makes the panes jump. */
    return screen->cursor && screen->session->history.steps.at[0]->cost.ops >= LEAST_OPS &&
           screen->terminal.height >= LEAST_ROWS;
}

void strip_draw(Screen *screen, Canvas *canvas, int y)
{
    static const char32_t heights[] = U"·▁▃▅▇";
    const int levels = (int)COUNT_OF(heights) - 2;
    Buffer name = {0};
    scope_print(&name, op_scope(screen->cursor));
    label_fit(&name, LONGEST_NAME);
    canvas_move(canvas, 0, y);
    canvas_printf(canvas, INK_FAINT, " %s ", buffer_text(&name));
    buffer_free(&name);
    int counts[MOST_PARTS], here = 0, most = 1;
    const int parts = positions_spread(
        screen, int_clamp(screen->terminal.width - canvas->x - 1, 1, MOST_PARTS), counts, &here);
    screen->strip = (Rect){canvas->x, y, parts, 1};
    for (int i = 0; i < parts; i++)
        most = int_max(most, counts[i]);
    for (int i = 0; i < parts; i++)
        canvas_put(canvas, screen->strip.x + i, y, heights[(counts[i] * levels + most - 1) / most],
                   counts[i] ? INK_TRANSPOSE : INK_FAINT);
    canvas_put(canvas, screen->strip.x + here, y, U'▼', INK_ACCENT | STYLE_BOLD | STYLE_REVERSE);
}

void strip_click(Screen *screen, int x)
{
    if (screen->focus == PANE_OVERVIEW)
        screen_focus(screen, screen->main_pane);
    cursor_set(screen, positions_first_in(screen, x - screen->strip.x, screen->strip.width));
}
