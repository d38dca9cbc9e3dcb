#include "tui/screen/panes/overview.h"

#include <math.h>

#include "core/ir/address.h"
#include "core/ops/trips/trips.h"
#include "core/session/report.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/message.h"

/* The first frame of a huge module does not wait for the blockers of all its transposes. */
enum { MOST_LOOKED_INTO = 1000, INDENT = 4, SHORT_BAR = 8, LONG_BAR = 24, ROOMY_COLUMNS = 120 };
/* The selected group has this many rows more than the others' two, or about. */
enum { ROWS_PER_GROUP = 2, SELECTED_ROWS = 3 };

static void select_place_of(OverviewView *view, const Op *op)
{
    for (size_t i = 0; i < view->found.groups.count; i++)
        for (size_t k = 0; k < view->found.groups.at[i].count; k++)
            if (view->found.groups.at[i].members[k] == op) {
                view->selected = (int)i;
                view->member = (int)k;
            }
}

static void find_groups(Screen *screen)
{
    OverviewView *view = &screen->overview;
    const Session *session = screen->session;
    const bool is_first = !view->epoch;
    transpose_groups_free(&view->found);
    screen_start_progress(screen);
    view->found = transpose_groups_find(session_module(session), &session->options,
                                        MOST_LOOKED_INTO, &screen->progress);
    terminal_take_interrupt();
    transpose_groups_measure(&view->found, view->widths);
    buffer_truncate(&view->possible, 0);
    report_possible_transposes(&view->possible, session->history.current);
    view->epoch = screen->epoch;
    /* No key has opened it, so it is being resumed. */
    if (is_first && !view->return_to.length)
        select_place_of(view, screen->cursor);
    view->selected = int_clamp(view->selected, 0, (int)view->found.groups.count - 1);
}

const TransposeGroup *overview_selected(Screen *screen)
{
    const OverviewView *view = &screen->overview;
    if (view->epoch != screen->epoch)
        find_groups(screen);
    return view->found.groups.count ? &view->found.groups.at[view->selected] : NULL;
}

void overview_update(Screen *screen)
{
    const TransposeGroup *group = overview_selected(screen);
    int *member = &screen->overview.member;
    if (!group)
        return;
    *member = int_clamp(*member, 0, (int)group->count - 1);
    cursor_set(screen, group->members[*member]);
}

void overview_toggle(Screen *screen)
{
    Buffer *address = &screen->overview.return_to;
    const bool closes = screen->focus == PANE_OVERVIEW;
    Op *former = closes && address->length ? op_at_address(screen, buffer_span(address)) : NULL;
    if (former)
        cursor_set(screen, former);
    buffer_truncate(address, 0);
    if (!closes && screen->cursor)
        address_print(address, screen->cursor);
    screen_focus(screen, closes ? screen->main_pane : PANE_OVERVIEW);
}

static void draw_bar(Canvas *list, double share, int width)
{
    static const char32_t eighths[] = U" ▏▎▍▌▋▊▉█";
    const int length = int_max((int)(share * width * 8 + 0.5), 1);
    for (int x = 0; x < width; x++)
        canvas_put(list, list->x++, list->y, eighths[int_clamp(length - 8 * x, 0, 8)],
                   INK_TRANSPOSE);
    list->x++;
}

static bool runs_repeatedly(const OverviewView *view)
{
    for (size_t i = 0; i < view->found.groups.count; i++)
        if (trips_of_block(view->found.groups.at[i].members[0]->block).assumed != 1)
            return true;
    return false;
}

/* What is the same for all the rows of one frame. */
typedef struct Table {
    const OverviewView *view;
    int width, bar;
    bool shows_trips;
} Table;

/* `group` is NULL for the titles. */
static void draw_row(Canvas *list, const Table *table, const TransposeGroup *group)
{
    static const Style inks[GROUP_COLUMNS] = {
        [COLUMN_BYTES] = STYLE_BOLD,          [COLUMN_ADDRESS] = INK_VALUE,
        [COLUMN_PERMUTATION] = INK_TRANSPOSE, [COLUMN_SHAPE] = INK_TYPE,
        [COLUMN_LOCATION] = INK_LITERAL,
    };
    const OverviewView *view = table->view;
    Buffer cell = {0};
    list->x = 1;
    for (GroupColumn column = 0; column < GROUP_COLUMNS; column++) {
        if (column == COLUMN_TRIPS && group)
            draw_bar(list, group->cost.weight / fmax(view->found.groups.at[0].cost.weight, 1),
                     table->bar);
        else if (column == COLUMN_TRIPS)
            list->x += table->bar + 1;
        if (column == COLUMN_TRIPS && !table->shows_trips)
            continue;
        buffer_truncate(&cell, 0);
        if (group)
            transpose_group_print_column(&cell, group, column);
        canvas_printf(list, group ? inks[column] : INK_FAINT, "%*s%s",
                      column == COLUMN_LOCATION ? 0
                      : column <= COLUMN_TRIPS  ? view->widths[column]
                                                : -view->widths[column],
                      group ? buffer_text(&cell) : group_column_titles[column],
                      column == COLUMN_LOCATION ? ""
                      : column == COLUMN_BYTES  ? " "
                                                : "  ");
    }
    canvas_clip_row(list, list->y, table->width);
    canvas_text(list, INK_PLAIN, "\n");
    buffer_free(&cell);
}

static void draw_brief_blockers(Canvas *list, const TransposeGroup *group, int width)
{
    Buffer text = {0};
    const Blockers *blockers = &group->blockers;
    const bool down_is_open = blockers->ways[WAY_DOWN].is_open,
               up_is_open = blockers->ways[WAY_UP].is_open;
    blockers_print(&text, blockers);
    /* Where the two do not fit, a way out matters more than a blocker. */
    if (down_is_open && !up_is_open && INDENT + (int)text.length > width) {
        buffer_truncate(&text, 0);
        buffer_printf(&text, "down, %s", blockers->ways[WAY_DOWN].text);
    }
    list->x = INDENT;
    canvas_write(list, up_is_open || down_is_open ? INK_ADDED : INK_FAINT, buffer_span(&text));
    canvas_clip_row(list, list->y, width);
    canvas_text(list, INK_PLAIN, "\n");
    buffer_free(&text);
}

static void draw_whole_blockers(Canvas *list, const TransposeGroup *group, int width)
{
    const Blockers *blockers = &group->blockers;
    blockers_draw(list, blockers, INDENT, width);
    const Candidate *step = blockers_way_out(blockers);
    list->x = INDENT - 1;
    if (step) {
        Buffer hint = {0};
        buffer_printf(&hint, "* applies %s to %s%zu", step->pattern->name,
                      group->count > 1 ? "all " : "this ", group->count);
        hints_draw(list, buffer_text(&hint), width);
        buffer_free(&hint);
    } else if (blockers->ways[WAY_UP].is_open || blockers->ways[WAY_DOWN].is_open) {
        hints_draw(list, "B takes such steps", width);
    }
    canvas_move(list, 0, canvas_height(list));
}

static void draw_ending(Canvas *list, const OverviewView *view, int width)
{
    Buffer text = {0};
    if (view->found.rest.transposes) {
        buffer_add_text(&text, "and ");
        report_cost(&text, view->found.rest);
        buffer_add_text(&text, ", which :transposes lists too\n");
    } else if (!view->found.groups.count) {
        buffer_add_text(&text, "0 transposes\n");
    }
    buffer_add(&text, buffer_span(&view->possible));
    Span rest = buffer_span(&text);
    for (Span line; span_split(&rest, '\n', &line); canvas_text(list, INK_PLAIN, "\n"))
        canvas_wrap(list, view->possible.length ? INK_WARNING : INK_PLAIN, line, INDENT, width);
    buffer_free(&text);
}

/* Draws the groups from view->top on until `height` rows are full. Returns the first one that is
 * not in sight whole. */
static int draw_groups(Canvas *list, const Table *table, OverviewView *view, int height)
{
    const int count = (int)view->found.groups.count;
    view->rows.count = 0;
    if (count)
        draw_row(list, table, NULL);
    int next = view->top;
    for (; next < count && list->y < height; next += list->y <= height) {
        const TransposeGroup *group = &view->found.groups.at[next];
        const int y = list->y;
        draw_row(list, table, group);
        (next == view->selected ? draw_whole_blockers : draw_brief_blockers)(list, group,
                                                                             table->width);
        if (next == view->selected) {
            canvas_put(list, 0, y, U'▸', INK_ACCENT | STYLE_BOLD | STYLE_REVERSE);
            canvas_emphasise(list, (Rect){0, y, canvas_row_width(list, y), 1}, STYLE_BOLD);
        }
        while ((int)view->rows.count < list->y)
            VEC_PUSH(view->rows, next);
    }
    if (next == count)
        draw_ending(list, view, table->width);
    return next;
}

static void draw(Screen *screen, Canvas *canvas, Rect frame)
{
    OverviewView *view = &screen->overview;
    const TransposeGroup *group = overview_selected(screen);
    const Rect inside = rect_inside(frame);
    const Table table = {view, inside.width, inside.width < ROOMY_COLUMNS ? SHORT_BAR : LONG_BAR,
                         runs_repeatedly(view)};
    if (group)
        screen_draw_frame(screen, canvas, PANE_OVERVIEW,
                          "Overview: group %d of %zu, transpose %d of %zu", view->selected + 1,
                          view->found.groups.count, view->member + 1, group->count);
    else
        screen_draw_frame(screen, canvas, PANE_OVERVIEW, "Overview");
    view->top = int_clamp(view->top, int_max(view->selected - inside.height / ROWS_PER_GROUP, 0),
                          view->selected);
    Canvas list = {0};
    /* The last group is in sight only with what follows it. */
    const bool is_last = view->selected + 1 == (int)view->found.groups.count;
    int next = 0;
    while (((next = draw_groups(&list, &table, view, inside.height)) <= view->selected ||
            (is_last && list.y > inside.height)) &&
           view->top < view->selected) {
        canvas_free(&list);
        view->top++;
    }
    canvas_copy(canvas, inside, &list, 0, 0);
    frame_draw_ends(canvas, frame, view->top > 0,
                    next < (int)view->found.groups.count || list.y > inside.height);
    canvas_free(&list);
}

static void move(Screen *screen, int right, int down)
{
    OverviewView *view = &screen->overview;
    const int groups = abs(down) > 1 ? down / ROWS_PER_GROUP : down;
    view->selected = int_clamp(view->selected + groups, 0, (int)view->found.groups.count - 1);
    view->member = down ? 0 : view->member + right;
}

/* The first click selects, and one more goes there. */
static void click(Screen *screen, __attribute__((unused)) int x, int y)
{
    OverviewView *view = &screen->overview;
    if (y >= (int)view->rows.count)
        return;
    if (view->rows.at[y] == view->selected)
        screen_focus(screen, screen->main_pane);
    else
        view->member = 0;
    view->selected = view->rows.at[y];
}

static int wanted_rows(Screen *screen, __attribute__((unused)) int width)
{
    enum { ENDING_ROWS = 6 };
    const OverviewView *view = &screen->overview;
    overview_selected(screen);
    return 1 + ROWS_PER_GROUP * (int)view->found.groups.count +
           (view->found.groups.count ? SELECTED_ROWS : 0) +
           (view->possible.length ? ENDING_ROWS : 0);
}

const Pane overview_pane = {.draw = draw, .move = move, .click = click, .wanted_rows = wanted_rows};
