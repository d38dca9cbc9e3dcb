#include "tui/screen/panes/text.h"

#include "core/ir/names.h"
#include "core/view/axis_path_draw.h"
#include "core/view/graph/draw.h"
#include "core/view/listing.h"
#include "tui/screen/state/cursor.h"

enum { GUTTER = 3, WRAP_INDENT = 6, SIDEWAYS_COLUMNS = 16, FARTHEST_LEFT = 1000, MARGIN_ROWS = 2 };

typedef struct Page {
    Screen *screen;
    int width;
    Canvas rows;
    VEC(Op *) ops; /* by row */
    Canvas search;
} Page;

static void draw_gutter(Page *page, Op *op, int y)
{
    Screen *screen = page->screen;
    const MapEntry *changed = map_find(&screen->preview.marks, POINTER_KEY(op));
    if (op == screen->cursor)
        canvas_put(&page->rows, 0, y, U'▸', INK_ACCENT | STYLE_BOLD | STYLE_REVERSE);
    if (changed)
        canvas_put(&page->rows, 1, y, changed->number & MARK_COMES ? U'±' : U'−',
                   changed->number & MARK_COMES ? INK_WARNING : INK_REMOVED);
    else if (op->fault)
        canvas_put(&page->rows, 1, y, '!', INK_REMOVED | STYLE_BOLD);
    else if (breakpoints_on_op(&screen->session->breakpoints, op))
        canvas_put(&page->rows, 1, y, U'●', INK_REMOVED);
    else if (cursor_test_match(screen, op))
        canvas_put(&page->rows, 1, y, U'◆', INK_MATCH);
}

static void add_line(Page *page, Canvas *lines, int y, Op *op)
{
    const TextView *view = &page->screen->text;
    const int length = canvas_row_width(&page->search, 0), end = canvas_row_width(lines, y);
    for (int x = 0; (x = canvas_find(lines, x, y, &page->search)) >= 0; x += length)
        canvas_emphasise(lines, (Rect){x, y, length, 1}, STYLE_REVERSE);
    Canvas *rows = &page->rows;
    const int room = page->width - GUTTER;
    canvas_move(rows, GUTTER, (int)page->ops.count);
    if (view->wraps)
        canvas_fold(rows, lines, y, GUTTER + WRAP_INDENT, page->width);
    else
        canvas_copy(rows, (Rect){GUTTER, rows->y++, room, 1}, lines, view->left, y);
    if (!view->wraps && view->left + room < end)
        canvas_put(rows, page->width - 1, rows->y - 1, U'…', INK_FAINT);
    while ((int)page->ops.count < rows->y)
        VEC_PUSH(page->ops, op);
}

static void add_entry(Page *page, Entry entry)
{
    const Op *cursor = page->screen->cursor;
    const Name *name = cursor->result_count ? cursor->results[0].name : NULL;
    const bool marks = name && entry.op->block && op_scope(entry.op) == op_scope(cursor);
    Op *op = entry.op->is_note || !entry.op->block ? NULL : entry.op;
    Canvas lines = {0};
    entry_draw_label(&lines, entry);
    const int labels = canvas_height(&lines);
    entry_draw(&lines, &page->screen->listing, entry, marks ? name_text(name) : SPAN(""));
    for (int y = 0; y < canvas_height(&lines); y++) {
        const int row = (int)page->ops.count;
        if (op)
            axis_marks_light_types(&lines, y, op, &page->screen->axis.path.marks);
        add_line(page, &lines, y, y < labels ? NULL : op);
        if (op && !entry.piece && y == labels)
            draw_gutter(page, op, row);
    }
    canvas_free(&lines);
}

/* Returns the cursor's row. */
static int fill_page(Page *page, int height)
{
    Entry entry = {page->screen->cursor, 0};
    for (int i = 0; i < height && entry_before(entry).op; i++)
        entry = entry_before(entry);
    int row = -1;
    for (; entry.op && (row < 0 || (int)page->ops.count < row + height);
         entry = entry_after(entry)) {
        if (entry.op == page->screen->cursor && !entry.piece)
            row = (int)page->ops.count;
        add_entry(page, entry);
    }
    while (row + 1 < (int)page->ops.count && page->ops.at[row] != page->screen->cursor)
        row++;
    return row;
}

/* The cursor's line stays where it is if it is in sight, or if it has only just taken the place of
 * another; after a jump it goes to the middle. */
static int wanted_row(const Screen *screen, int height)
{
    const TextView *view = &screen->text;
    for (size_t i = 0; i < view->rows.count; i++)
        if (view->rows.at[i] == screen->cursor)
            return (int)i;
    return screen->came_from || !view->rows.count ? height / 2 : view->row;
}

static void draw(Screen *screen, Canvas *canvas, Rect frame)
{
    TextView *view = &screen->text;
    const Rect inside = rect_inside(frame);
    screen_draw_frame(screen, canvas, PANE_TEXT, "Text");
    Page page = {.screen = screen, .width = inside.width};
    canvas_write(&page.search, INK_PLAIN, buffer_span(&screen->search));
    const int row = screen->cursor ? fill_page(&page, inside.height) : 0;
    const int margin = int_min(MARGIN_ROWS, (inside.height - 1) / 2);
    const int wanted =
        int_clamp(wanted_row(screen, inside.height), margin, inside.height - 1 - margin);
    const int top = int_clamp(row - wanted, 0, (int)page.ops.count - inside.height);
    canvas_copy(canvas, inside, &page.rows, 0, top);
    view->row = row - top;
    view->rows.count = 0;
    for (int y = top; y < (int)page.ops.count && y < top + inside.height; y++)
        VEC_PUSH(view->rows, page.ops.at[y]);
    canvas_free(&page.rows);
    canvas_free(&page.search);
    VEC_FREE(page.ops);
}

static void move(Screen *screen, int right, int down)
{
    screen->text.left = int_clamp(screen->text.left + right * SIDEWAYS_COLUMNS, 0, FARTHEST_LEFT);
    if (abs(down) == ALL_THE_WAY) {
        cursor_set(screen, op_beside(screen, NULL, -down));
        return;
    }
    for (int count = abs(down); count > 0 && op_beside(screen, screen->cursor, down); count--)
        cursor_set(screen, op_beside(screen, screen->cursor, down));
}

static void click(Screen *screen, __attribute__((unused)) int x, int y)
{
    if (y < (int)screen->text.rows.count && screen->text.rows.at[y])
        cursor_set(screen, screen->text.rows.at[y]);
}

const Pane text_pane = {.draw = draw, .move = move, .click = click};
