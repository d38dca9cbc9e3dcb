#include "tui/screen/terminal/popup.h"

enum { LEAST_WIDTH = 44, MARGIN = 2, WHEEL_ROWS = 3, SIDEWAYS_COLUMNS = 16, FAR = 1 << 24 };

void frame_draw(Canvas *canvas, Rect frame, const char *title, bool focused)
{
    const Style style = focused ? INK_ACCENT : INK_FAINT;
    const int right = frame.x + frame.width - 1, bottom = frame.y + frame.height - 1;
    canvas_fill(canvas, (Rect){frame.x, frame.y, frame.width, 1}, U'─', style);
    canvas_fill(canvas, (Rect){frame.x, bottom, frame.width, 1}, U'─', style);
    canvas_fill(canvas, (Rect){frame.x, frame.y, 1, frame.height}, U'│', style);
    canvas_fill(canvas, (Rect){right, frame.y, 1, frame.height}, U'│', style);
    canvas_put(canvas, frame.x, frame.y, U'┌', style);
    canvas_put(canvas, right, frame.y, U'┐', style);
    canvas_put(canvas, frame.x, bottom, frame.height > 1 ? U'└' : U'─', style);
    canvas_put(canvas, right, bottom, frame.height > 1 ? U'┘' : U'─', style);
    Canvas label = {0};
    canvas_printf(&label, STYLE_BOLD | (focused ? INK_ACCENT | STYLE_REVERSE : 0), " %s ", title);
    canvas_clip_row(&label, 0, frame.width - 2);
    canvas_move(canvas, frame.x + 1, frame.y);
    canvas_append(canvas, &label);
    canvas_free(&label);
}

void frame_draw_ends(Canvas *canvas, Rect frame, bool more_above, bool more_below)
{
    const Rect inside = rect_inside(frame);
    const int x = frame.x + frame.width - 1;
    if (more_above && inside.height)
        canvas_put(canvas, x, inside.y, U'↑', STYLE_BOLD);
    if (more_below && inside.height)
        canvas_put(canvas, x, inside.y + inside.height - 1, U'↓', STYLE_BOLD);
}

void frame_draw_scroll(Canvas *canvas, Rect frame, int top, int total)
{
    frame_draw_ends(canvas, frame, top > 0, top + rect_inside(frame).height < total);
}

void hints_draw(Canvas *canvas, const char *hints, int width)
{
    for (Span rest = span_of(hints); rest.length;) {
        const char *gap = span_find(rest, "  ");
        Span pair = gap ? span_between(rest.data, gap) : rest, key;
        rest = span_trim(span_after(rest, pair.length));
        if (canvas->x + text_width(pair) + 1 > width || !span_split(&pair, ' ', &key))
            continue;
        canvas_printf(canvas, INK_ACCENT | STYLE_BOLD, " %.*s", SPAN_ARG(key));
        canvas_printf(canvas, INK_PLAIN, " %.*s ", SPAN_ARG(pair));
    }
}

int popup_room(const Terminal *terminal)
{
    return int_max(terminal->width - 2 * MARGIN, 1);
}

void popup_end_row(Popup *popup, int item)
{
    while ((int)popup->items.count < popup->rows.y)
        VEC_PUSH(popup->items, NO_ITEM);
    VEC_PUSH(popup->items, item);
    canvas_text(&popup->rows, INK_PLAIN, "\n");
}

void popup_clear(Popup *popup)
{
    canvas_free(&popup->rows);
    VEC_FREE(popup->items);
}

void popup_free(Popup *popup)
{
    popup_clear(popup);
    buffer_free(&popup->filter);
}

/* A popup while it runs. */
typedef struct Showing {
    Terminal *terminal;
    Popup *popup;
    VEC(int) rows; /* those that the filter lets through */
    int selected;  /* among them; NO_ITEM for none */
    int width;     /* of the widest row */
    bool filtering;
    Rect frame;
} Showing;

static int item_at(const Showing *showing, int index)
{
    if (index < 0 || index >= (int)showing->rows.count)
        return NO_ITEM;
    const size_t row = (size_t)showing->rows.at[index];
    return row < showing->popup->items.count ? showing->popup->items.at[row] : NO_ITEM;
}

static void select_row(Showing *showing, int index)
{
    showing->selected = index;
    showing->popup->item = item_at(showing, index);
}

static void apply_filter(Showing *showing)
{
    Popup *popup = showing->popup;
    Canvas wanted = {0};
    canvas_write(&wanted, INK_PLAIN, buffer_span(&popup->filter));
    showing->rows.count = 0;
    int selected = NO_ITEM;
    for (int y = 0; y < canvas_height(&popup->rows); y++) {
        if (popup->filter.length && canvas_find(&popup->rows, 0, y, &wanted) < 0)
            continue;
        VEC_PUSH(showing->rows, y);
        const int index = (int)showing->rows.count - 1, item = item_at(showing, index);
        if (item != NO_ITEM && (selected == NO_ITEM || item == popup->item))
            selected = index;
    }
    select_row(showing, selected);
    canvas_free(&wanted);
}

static void place(Showing *showing)
{
    const Terminal *terminal = showing->terminal;
    Popup *popup = showing->popup;
    const int width = int_min(int_max(showing->width + 2 * MARGIN, LEAST_WIDTH), terminal->width);
    const int height = int_min(canvas_height(&popup->rows) + 2, int_max(terminal->height - 2, 3));
    showing->frame =
        (Rect){(terminal->width - width) / 2, (terminal->height - height) / 2, width, height};
    const int selected = showing->selected;
    if (selected != NO_ITEM)
        popup->top = scrolled_to(popup->top, selected - (height > 4), selected, height - 2);
    popup->top = int_clamp(popup->top, 0, (int)showing->rows.count - (height - 2));
    popup->left = int_clamp(popup->left, 0, showing->width - (width - 2 * MARGIN));
}

static void draw_last_line(const Showing *showing, Canvas *frame)
{
    const Terminal *terminal = showing->terminal;
    canvas_fill(frame, (Rect){0, terminal->height - 1, terminal->width, 1}, ' ', INK_PLAIN);
    canvas_move(frame, 0, terminal->height - 1);
    if (showing->filtering || showing->popup->filter.length)
        canvas_printf(frame, STYLE_BOLD, "/%s", buffer_text(&showing->popup->filter));
    if (showing->filtering)
        return;
    hints_draw(frame, showing->popup->hint ? showing->popup->hint : "", terminal->width);
    hints_draw(frame, "esc close  j/k move  / filter", terminal->width);
    if (showing->width > popup_room(terminal))
        hints_draw(frame, "h/l sideways", terminal->width);
    hints_draw(frame, terminal->paint ? ": command" : "", terminal->width);
}

static void draw(Showing *showing)
{
    const Popup *popup = showing->popup;
    Canvas frame = terminal_backdrop(showing->terminal);
    place(showing);
    const Rect inside = rect_inside(showing->frame);
    canvas_fill(&frame, inside, ' ', INK_PLAIN);
    frame_draw(&frame, showing->frame, popup->title, true);
    frame_draw_scroll(&frame, showing->frame, popup->top, (int)showing->rows.count);
    for (int y = 0; y < inside.height && popup->top + y < (int)showing->rows.count; y++) {
        const Rect row = {inside.x + 1, inside.y + y, inside.width - 2, 1};
        canvas_copy(&frame, row, &popup->rows, popup->left, showing->rows.at[popup->top + y]);
        if (popup->top + y == showing->selected)
            canvas_select(&frame, (Rect){inside.x, row.y, inside.width, 1});
    }
    draw_last_line(showing, &frame);
    terminal_show(showing->terminal, &frame, showing->filtering);
}

static void move_by(Showing *showing, int rows)
{
    if (showing->selected == NO_ITEM) {
        showing->popup->top = int_clamp(showing->popup->top + rows, 0, (int)showing->rows.count);
        return;
    }
    const int step = rows < 0 ? -1 : 1, from = showing->selected;
    for (int at = from + step; at >= 0 && at < (int)showing->rows.count; at += step)
        if (item_at(showing, at) != NO_ITEM) {
            select_row(showing, at);
            if (abs(at - from) >= abs(rows))
                break;
        }
}

static int rows_of_key(int key, int page)
{
    const int moves[][3] = {
        {'k', INPUT_UP, -1},
        {'j', INPUT_DOWN, 1},
        {CONTROL('B'), INPUT_PAGE_UP, -page},
        {' ', INPUT_PAGE_DOWN, page},
        {CONTROL('F'), CONTROL('F'), page},
        {'g', INPUT_HOME, -FAR},
        {'G', INPUT_END, FAR},
        {INPUT_WHEEL_UP, INPUT_WHEEL_UP, -WHEEL_ROWS},
        {INPUT_WHEEL_DOWN, INPUT_WHEEL_DOWN, WHEEL_ROWS},
    };
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        if (key == moves[i][0] || key == moves[i][1])
            return moves[i][2];
    return 0;
}

/* False for a key that is not the filter's. */
static bool edit_filter(Showing *showing, int key)
{
    Buffer *filter = &showing->popup->filter;
    if (key >= ' ' && key <= '~')
        buffer_add_char(filter, (char)key);
    else if (key == INPUT_BACKSPACE && filter->length)
        buffer_truncate(filter, filter->length - 1);
    else if (key == INPUT_ESCAPE)
        buffer_truncate(filter, 0);
    else if (key != INPUT_ENTER)
        return false;
    showing->filtering = key != INPUT_ENTER && key != INPUT_ESCAPE;
    apply_filter(showing);
    return true;
}

enum { GOES_ON = -1 };

/* A click selects a row, and one on the selected row chooses it. */
static int click(Showing *showing, Event event)
{
    const Rect inside = rect_inside(showing->frame);
    const int index = showing->popup->top + event.y - inside.y;
    if (!rect_holds(showing->frame, event.x, event.y))
        return 0;
    if (!rect_holds(inside, event.x, event.y) || item_at(showing, index) == NO_ITEM)
        return GOES_ON;
    const bool again = index == showing->selected;
    select_row(showing, index);
    return again ? INPUT_ENTER : GOES_ON;
}

/* Such a key closes the popup and acts. Over a text, that is any that the text has no use for. */
static bool is_for_screen(const Showing *showing, int key)
{
    const bool yields = !showing->popup->items.count && !showing->popup->is_unasked;
    const bool is_spare = key > ' ' && key <= '~' && !strchr("jkhlgG/", key);
    return showing->terminal->paint && (key == ':' || key == '?' || (yields && is_spare));
}

static int handle(Showing *showing, Event event, const char *keys)
{
    const int key = event.key;
    if (showing->filtering && edit_filter(showing, key))
        return GOES_ON;
    if (key == INPUT_ENTER || (key >= ' ' && key <= '~' && strchr(keys, key)))
        return showing->popup->items.count && showing->selected == NO_ITEM ? GOES_ON : key;
    if (key == 'q' || key == INPUT_ESCAPE || key == INPUT_CANCEL || key == INPUT_CLOSED)
        return 0;
    if (is_for_screen(showing, key)) {
        terminal_unread(showing->terminal, event);
        return 0;
    }
    if (key == INPUT_CLICK)
        return click(showing, event);
    const int rows = rows_of_key(key, int_max(showing->frame.height - 3, 1));
    if (rows)
        move_by(showing, rows);
    showing->filtering |= key == '/';
    showing->popup->left +=
        SIDEWAYS_COLUMNS * ((key == 'l' || key == INPUT_RIGHT) - (key == 'h' || key == INPUT_LEFT));
    return GOES_ON;
}

int popup_run(Terminal *terminal, Popup *popup, const char *keys)
{
    Showing showing = {.terminal = terminal, .popup = popup, .width = canvas_width(&popup->rows)};
    apply_filter(&showing);
    int result = GOES_ON;
    while (result == GOES_ON) {
        draw(&showing);
        result = handle(&showing, terminal_read(terminal, WAIT_FOREVER), keys);
    }
    VEC_FREE(showing.rows);
    return result;
}
