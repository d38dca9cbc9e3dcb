#include "tui/screen/layout.h"

#include "tui/screen/panes/graph.h"
#include "tui/screen/panes/history.h"
#include "tui/screen/panes/overview.h"
#include "tui/screen/panes/preview.h"
#include "tui/screen/panes/question.h"
#include "tui/screen/panes/rewrites.h"
#include "tui/screen/panes/text.h"
#include "tui/screen/panes/tool.h"

enum {
    /* From these sizes on, the graph and the text are both in sight. */
    WIDE_COLUMNS = 150,
    WIDE_ROWS = 32,
    STACKED_ROWS = 44,
    /* Below these, only the pane that has the focus is. */
    LEAST_COLUMNS = 60,
    LEAST_ROWS = 12,
    BORDERS = 2,
    /* Heights of frames: of one row, of the cursor's box with its edges, of a few boxes, and of the
     * axes of rank 4. */
    ONE_ROW = 3,
    ONE_BOX = 7,
    FEW_BOXES = 14,
    RANK_4_PREVIEW = 9,
    FOLDED_HISTORY_COLUMNS = 15,
};

const Pane *pane_of(const Screen *screen, PaneId id)
{
    static const Pane *const panes[PANE_COUNT] = {&graph_pane,   &text_pane,    &rewrites_pane,
                                                  &preview_pane, &history_pane, &overview_pane};
    static const Pane *const asking[PANE_COUNT] = {
        [PANE_REWRITES] = &hidden_rewrites_pane, [PANE_PREVIEW] = &question_pane};
    static const Pane *const attached[PANE_COUNT] = {
        [PANE_REWRITES] = &tool_rewrites_pane, [PANE_PREVIEW] = &tool_preview_pane};
    if (!screen_catalogue(screen) && attached[id])
        return attached[id];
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

/* Of the frame that would show all that matters in the pane. */
static int wanted_height(Screen *screen, PaneId id, int width)
{
    const Pane *pane = pane_of(screen, id);
    return pane->wanted_rows
               ? int_max(pane->wanted_rows(screen, width - BORDERS) + BORDERS, ONE_ROW)
               : RANK_4_PREVIEW;
}

static int side_width(int width)
{
    return int_clamp(width * 2 / 5, 28, 52);
}

static int right_width(int width)
{
    return width * 11 / 20;
}

static bool is_wide(Rect area)
{
    return area.width >= WIDE_COLUMNS && area.height >= WIDE_ROWS;
}

static void arrange_side(Screen *screen, Rect side)
{
    const int most = side.height * (is_grown(screen, PANE_HISTORY) ? 7 : 4) / 10;
    const int spare = side.height - wanted_height(screen, PANE_REWRITES, side.width);
    const int history =
        int_min(wanted_height(screen, PANE_HISTORY, side.width), int_max(most, spare));
    screen->frames[PANE_HISTORY] =
        cut_bottom(&side, int_clamp(history, ONE_ROW, side.height - ONE_ROW));
    screen->frames[PANE_REWRITES] = side;
}

/* The graph gets the whole height, as a graph is mostly tall. The text is above the panes that grow
 * and shrink, so that its lines stay where they are. */
static void arrange_wide(Screen *screen, Rect area)
{
    Rect right = cut_right(&area, right_width(area.width));
    screen->frames[PANE_GRAPH] = area;
    const int history = right.width * (is_grown(screen, PANE_HISTORY) ? 6 : 5) / 10;
    const int lists = int_max(
        int_min(wanted_height(screen, PANE_REWRITES, right.width - history), right.height / 4),
        int_min(wanted_height(screen, PANE_HISTORY, history),
                right.height / (is_grown(screen, PANE_HISTORY) ? 3 : 6)));
    const int most = right.height - lists - ONE_BOX;
    const int preview = screen->focus == PANE_HISTORY
                            ? most
                            : int_min(wanted_height(screen, PANE_PREVIEW, right.width), most);
    screen->frames[PANE_PREVIEW] = cut_bottom(&right, preview);
    screen->frames[PANE_REWRITES] = cut_bottom(&right, lists);
    screen->frames[PANE_HISTORY] = cut_right(&screen->frames[PANE_REWRITES], history);
    screen->frames[PANE_TEXT] = right;
}

/* One that cannot be shown whole anyway takes no more than its usual share, and neither does any
 * while the graph has an axis to show. */
static int preview_height(Screen *screen, Rect area)
{
    const int wanted = wanted_height(screen, PANE_PREVIEW, area.width);
    const int most = area.height - ONE_BOX;
    const int usual = int_min(int_max(area.height * 5 / 12, RANK_4_PREVIEW), most);
    if (is_grown(screen, PANE_PREVIEW))
        return most + 1;
    /* History's rows hold still while its selection moves through small diffs. */
    if (screen->focus == PANE_HISTORY)
        return int_min(int_max(wanted <= most ? wanted : 0, area.height / 2), most);
    if (wanted <= (screen->axis.path.stops.count ? usual : most))
        return wanted;
    return usual;
}

/* With no rewrite to list, Rewrites and History shrink to a line if the graph can use their room.
 */
static bool folds_side(Screen *screen, Rect area)
{
    /* A question may be about the steps so far. */
    const bool is_empty =
        screen_question(screen)
            ? screen->session->history.steps.count == 1
            : pane_of(screen, PANE_REWRITES) == &rewrites_pane && rewrites_is_empty(screen);
    return is_empty && screen->focus != PANE_REWRITES && screen->focus != PANE_HISTORY &&
           (screen->main_pane == PANE_TEXT ||
            graph_wanted_columns(screen) + BORDERS > area.width - side_width(area.width));
}

static void arrange_narrow(Screen *screen, Rect area)
{
    screen->frames[PANE_PREVIEW] = cut_bottom(&area, preview_height(screen, area));
    const bool stacks = area.height + screen->frames[PANE_PREVIEW].height >= STACKED_ROWS;
    if (folds_side(screen, area)) {
        screen->frames[PANE_REWRITES] = cut_bottom(&area, 1);
        screen->frames[PANE_HISTORY] =
            cut_right(&screen->frames[PANE_REWRITES], FOLDED_HISTORY_COLUMNS);
    } else {
        arrange_side(screen, cut_right(&area, side_width(area.width)));
    }
    if (stacks && area.height >= FEW_BOXES + ONE_BOX) {
        screen->frames[PANE_TEXT] = cut_bottom(&area, area.height / 3);
        screen->frames[PANE_GRAPH] = area;
    } else {
        screen->frames[screen->main_pane] = area;
    }
}

/* What the list leaves free shows the selected transpose in its place. */
static void arrange_overview(Screen *screen, Rect area)
{
    const int wanted = wanted_height(screen, PANE_OVERVIEW, area.width);
    const int spare =
        is_wide(area) ? int_max(area.height - wanted, FEW_BOXES) : area.height - wanted;
    if (spare >= ONE_BOX) {
        Rect below = cut_bottom(&area, spare);
        if (below.width >= WIDE_COLUMNS)
            screen->frames[PANE_TEXT] = cut_right(&below, right_width(below.width));
        screen->frames[PANE_GRAPH] = below;
    }
    screen->frames[PANE_OVERVIEW] = area;
}

static bool may_stay(const Screen *screen, Rect area)
{
    return screen->by_mouse && memcmp(&area, &screen->area, sizeof area) == 0 &&
           screen->frames[screen->focus].height > 1 &&
           (screen->focus == PANE_OVERVIEW || !screen->frames[PANE_OVERVIEW].width);
}

void layout_arrange(Screen *screen, Rect area)
{
    if (may_stay(screen, area))
        return;
    screen->area = area;
    const bool is_small = area.width < LEAST_COLUMNS || area.height < LEAST_ROWS;
    const int beside = is_small        ? 0
                       : is_wide(area) ? right_width(area.width)
                                       : side_width(area.width);
    graph_set_room(screen, area.width - beside - BORDERS, area.height - BORDERS);
    memset(screen->frames, 0, sizeof screen->frames);
    if (screen->zoomed || is_small)
        screen->frames[screen->focus] = area;
    else if (screen->focus == PANE_OVERVIEW)
        arrange_overview(screen, area);
    else if (is_wide(area))
        arrange_wide(screen, area);
    else
        arrange_narrow(screen, area);
}
