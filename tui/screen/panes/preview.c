#include "tui/screen/panes/preview.h"

#include "core/analysis/driver_view.h"
#include "core/ir/names.h"
#include "core/text/location.h"
#include "core/view/axes_draw.h"
#include "core/view/preview.h"
#include "core/view/syntax.h"
#include "tui/screen/panes/history.h"
#include "tui/screen/state/offers.h"
#include "tui/screen/state/rewrite_preview.h"

enum { QUEUED_OPS = 20, LONGEST_OP = 1000, HINT_ROOM = 36, ROWS_OF_AN_OP = 8 };
enum { TALL_ROWS = 32, VERDICT_COLUMNS = 22, MORE_COLUMNS = 9 };

/* In a short terminal the cost goes on the lower border if it fits there, which saves a row. */
static bool cost_is_on_border(const Screen *screen, Cost cost, int width)
{
    Canvas text = {0};
    preview_draw_cost(&text, cost);
    const bool fits = VERDICT_COLUMNS + text.x + MORE_COLUMNS <= width;
    canvas_free(&text);
    return fits && screen->terminal.height < TALL_ROWS;
}

/* Returns how many rows matter: through the diff, or in a tall terminal through the verdict. */
static int draw_rewrite(Screen *screen, Canvas *page, const Offer *offer, int width)
{
    const RewritePreview *preview = &screen->preview;
    if (!cost_is_on_border(screen, offer->cost, width)) {
        preview_draw_cost(page, offer->cost);
        canvas_text(page, INK_PLAIN, "\n");
    }
    const int diff_end = page->y + preview->diff_end;
    canvas_append(page, &preview->body);
    canvas_text(page, INK_PLAIN, "\n");
    canvas_wrap(page, INK_FAINT, span_of(offer->candidate.pattern->rule->formula), 2, width);
    canvas_text(page, INK_PLAIN, "\n");
    const int end = page->y + 1;
    if (preview->has_verdict)
        preview_draw_verdict(page, &preview->verdict, true, width);
    return screen->terminal.height < TALL_ROWS
               ? diff_end
               : int_max(diff_end, int_min(end, screen->terminal.height * 2 / 5));
}

void preview_draw_verdict_on_border(const Screen *screen, Canvas *canvas, Rect frame)
{
    canvas_move(canvas, frame.x + 1, frame.y + frame.height - 1);
    canvas_text(canvas, INK_PLAIN, " ");
    if (screen->preview.has_verdict)
        preview_draw_verdict(canvas, &screen->preview.verdict, false, 0);
    else
        canvas_text(canvas, INK_FAINT, "values: …");
    canvas_text(canvas, INK_PLAIN, " ");
}

static void draw_verdict(const Screen *screen, Canvas *canvas, Rect frame, Cost cost)
{
    preview_draw_verdict_on_border(screen, canvas, frame);
    if (cost_is_on_border(screen, cost, frame.width - 3)) {
        canvas->x = frame.x + VERDICT_COLUMNS;
        canvas_text(canvas, INK_PLAIN, " ");
        preview_draw_cost(canvas, cost);
        canvas_text(canvas, INK_PLAIN, " ");
    }
}

static void draw_op_text(Screen *screen, Canvas *page, const Op *op, int width)
{
    Buffer text = {0};
    listing_print_op(&screen->listing, &text, op);
    Canvas line = {0};
    syntax_draw(&line,
                (Span){buffer_text(&text), text.length < LONGEST_OP ? text.length : LONGEST_OP},
                SPAN(""));
    canvas_fold(page, &line, 0, 2, width);
    canvas_free(&line);
    buffer_free(&text);
}

static void draw_location(Canvas *page, const Op *op, int width)
{
    Buffer text = {0};
    buffer_add_text(&text, "from ");
    if (location_print_all(&text, op)) {
        canvas_wrap(page, INK_LITERAL, buffer_span(&text), 2, width);
        canvas_text(page, INK_PLAIN, "\n");
    }
    buffer_free(&text);
}

static void draw_op(Screen *screen, Canvas *page, const Op *op, int width)
{
    if (op->fault) {
        canvas_text(page, INK_REMOVED | STYLE_BOLD, "not valid: ");
        canvas_wrap(page, INK_REMOVED, span_of(op->fault), 2, width);
        canvas_text(page, INK_PLAIN, "\n");
    }
    axes_draw_op(page, op, width);
    draw_op_text(screen, page, op, width);
    draw_location(page, op, width);
    const Step *maker = op->is_new ? step_maker(screen->session->history.current, op) : NULL;
    if (maker)
        canvas_printf(page, INK_FAINT, "made by step %zu, %s\n", maker->number, maker->label);
    if (!op->def && !op->region_count && !op->is_outputs)
        canvas_text(page, INK_FAINT, "opaque: it is kept as it is, and no pattern touches it\n");
}

static void draw_refusal(Screen *screen, Canvas *page, const Offer *offer, int width)
{
    canvas_text(page, INK_WARNING | STYLE_BOLD, "declines: ");
    canvas_wrap(page, INK_PLAIN, span_of(offer->reason), 2, width);
    canvas_text(page, INK_PLAIN, "\n");
    canvas_wrap(page, INK_FAINT, span_of(offer->candidate.pattern->rule->formula), 2, width);
    canvas_text(page, INK_PLAIN, "\n");
    draw_op(screen, page, screen->cursor, width);
}

static void draw_driver(Screen *screen, Canvas *page, int width)
{
    Buffer text = {0};
    driver_view_print(&text, session_driver(screen->session), &screen->session->options,
                      QUEUED_OPS);
    Span rest = buffer_span(&text);
    for (Span line; span_split(&rest, '\n', &line);) {
        canvas_wrap(page, span_starts_with(line, " ") ? INK_PLAIN : STYLE_BOLD, line, 6, width);
        canvas_text(page, INK_PLAIN, "\n");
    }
    buffer_free(&text);
}

/* Returns how many of its rows should need no scrolling. */
static int draw_page(Screen *screen, Canvas *page, int width)
{
    const Offer *offer = rewrites_selected(screen);
    const bool is_of_cursor = screen->focus != PANE_HISTORY && !screen->shows_driver;
    rewrite_preview_update(screen, width);
    if (is_of_cursor && screen->rewrites.has_blockers && !screen->rewrites.selected)
        blockers_draw(page, &screen->rewrites.blockers, 0, width);
    if (screen->focus == PANE_HISTORY)
        canvas_append(page, history_details(screen, width));
    else if (screen->shows_driver)
        draw_driver(screen, page, width);
    else if (offer && !offer->reason)
        return draw_rewrite(screen, page, offer, width);
    else if (offer)
        draw_refusal(screen, page, offer, width);
    else if (screen->cursor)
        draw_op(screen, page, screen->cursor, width);
    return is_of_cursor
               ? int_min(canvas_height(page), int_max(screen->terminal.height / 3, ROWS_OF_AN_OP))
               : canvas_height(page);
}

static int wanted_rows(Screen *screen, int width)
{
    Canvas page = {0};
    const int rows = draw_page(screen, &page, width - 1);
    canvas_free(&page);
    return rows;
}

static void draw_frame(Screen *screen, Canvas *canvas, Rect frame)
{
    const Offer *offer = rewrites_selected(screen);
    if (screen->focus == PANE_HISTORY) {
        screen_draw_frame(screen, canvas, PANE_PREVIEW, "Step %zu",
                          history_selected(screen)->number);
    } else if (screen->shows_driver || !offer) {
        screen_draw_frame(screen, canvas, PANE_PREVIEW,
                          screen->shows_driver ? "Driver" : "Preview");
    } else {
        screen_draw_frame(screen, canvas, PANE_PREVIEW, "Preview: %s at %s%s",
                          offer->candidate.pattern->name, op_text(offer->candidate.root).text,
                          offer->kind == OFFER_DISABLED ? " (not enabled)" : "");
        if (!offer->reason)
            draw_verdict(screen, canvas, frame, offer->cost);
    }
}

void preview_draw_scrolled(Screen *screen, Canvas *canvas, Rect frame, const Canvas *page)
{
    screen_draw_scrolled(canvas, frame, page, &screen->preview_top);
    if (screen->preview_top + frame.height - 2 < canvas_height(page) && frame.width > HINT_ROOM) {
        canvas_move(canvas, frame.x + frame.width - (int)sizeof " ] more  ",
                    frame.y + frame.height - 1);
        hints_draw(canvas, "] more", frame.x + frame.width);
    }
}

static void draw(Screen *screen, Canvas *canvas, Rect frame)
{
    Canvas page = {0};
    draw_page(screen, &page, frame.width - 3);
    draw_frame(screen, canvas, frame);
    preview_draw_scrolled(screen, canvas, frame, &page);
    canvas_free(&page);
}

static void move(Screen *screen, __attribute__((unused)) int right, int down)
{
    screen->preview_top = int_clamp(screen->preview_top + down, 0, ALL_THE_WAY);
}

const Pane preview_pane = {.draw = draw, .move = move, .wanted_rows = wanted_rows};
