#include "tui/screen/layout.h"

#include "tui/screen/panes/graph.h"
#include "tui/screen/panes/history.h"
#include "tui/screen/panes/preview.h"
#include "tui/screen/panes/question.h"
#include "tui/screen/panes/rewrites.h"
#include "tui/screen/panes/text.h"

enum {
    /* From these sizes on, the graph and the text are both in sight. */
    WIDE_COLUMNS = 150,
    TALL_ROWS = 48,
    /* Below these, only the pane that has the focus is. */
    LEAST_COLUMNS = 60,
    LEAST_ROWS = 12,
    RANK_4_PREVIEW_ROWS = 9,
};

const Pane *pane_of(const Screen *screen, PaneId id)
{
    static const Pane *const panes[PANE_COUNT] = {&graph_pane, &text_pane, &rewrites_pane,
                                                  &preview_pane, &history_pane};
    static const Pane *const asking[PANE_COUNT] = {
        [PANE_REWRITES] = &hidden_rewrites_pane, [PANE_PREVIEW] = &question_pane};
    return screen_question(screen) && asking[id] ? asking[id] : panes[id];
}

static Rect cut_bottom(Rect *area, int height)
{
    area->height -= height;
    return (Rect){area->x, area->y + area->height, area->width, height};
}

static Rect cut_right(Rect *area, int width)
{
    area->width -= width;
    return (Rect){area->x + area->width, area->y, width, area->height};
}

static bool is_grown(const Screen *screen, PaneId id)
{
    return screen->focus == id && screen->focus_grows;
}

static void arrange_side(Screen *screen, Rect side)
{
    const int history = side.height * (is_grown(screen, PANE_HISTORY) ? 7 : 4) / 10;
    screen->frames[PANE_HISTORY] = cut_bottom(&side, int_clamp(history, 3, side.height - 3));
    screen->frames[PANE_REWRITES] = side;
}

/* The graph gets the whole height, as a graph is mostly tall. */
static void arrange_wide(Screen *screen, Rect area)
{
    Rect right = cut_right(&area, area.width * 11 / 20);
    screen->frames[PANE_GRAPH] = area;
    screen->frames[PANE_TEXT] = cut_bottom(&right, right.height * 9 / 20);
    screen->frames[PANE_PREVIEW] = cut_bottom(&right, right.height * 2 / 3);
    const int history = right.width * (is_grown(screen, PANE_HISTORY) ? 6 : 5) / 10;
    screen->frames[PANE_HISTORY] = cut_right(&right, history);
    screen->frames[PANE_REWRITES] = right;
}

void layout_arrange(Screen *screen, Rect area)
{
    memset(screen->frames, 0, sizeof screen->frames);
    if (screen->zoomed || area.width < LEAST_COLUMNS || area.height < LEAST_ROWS) {
        screen->frames[screen->focus] = area;
        return;
    }
    if (area.width >= WIDE_COLUMNS && area.height >= TALL_ROWS * 2 / 3) {
        arrange_wide(screen, area);
        return;
    }
    const int preview = is_grown(screen, PANE_PREVIEW)
                            ? area.height - 6
                            : int_max(area.height * 5 / 12, RANK_4_PREVIEW_ROWS);
    screen->frames[PANE_PREVIEW] = cut_bottom(&area, int_min(preview, area.height - 6));
    arrange_side(screen, cut_right(&area, int_clamp(area.width * 2 / 5, 28, 52)));
    if (area.height >= TALL_ROWS / 2 + 4) {
        screen->frames[PANE_TEXT] = cut_bottom(&area, area.height / 3);
        screen->frames[PANE_GRAPH] = area;
    } else {
        screen->frames[screen->main_pane] = area;
    }
}
