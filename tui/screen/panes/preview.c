#include "tui/screen/panes/preview.h"

#include "core/analysis/driver_view.h"
#include "core/ir/names.h"
#include "core/view/axes_draw.h"
#include "core/view/preview.h"
#include "core/view/syntax.h"
#include "tui/screen/panes/history.h"
#include "tui/screen/state/offers.h"

enum { QUEUED_OPS = 20, LONGEST_OP = 1000, HINT_ROOM = 36 };

static void draw_rewrite(Screen *screen, Canvas *page, const Offer *offer, int width)
{
    const RewritePreview *preview = &screen->preview;
    preview_draw_cost(page, offer->cost);
    canvas_text(page, INK_PLAIN, "\n");
    canvas_append(page, &preview->body);
    canvas_text(page, INK_PLAIN, "\n");
    canvas_wrap(page, INK_FAINT, span_of(offer->candidate.pattern->rule->formula), 2, width);
    canvas_text(page, INK_PLAIN, "\n");
    if (preview->has_verdict)
        preview_draw_verdict(page, &preview->verdict, true, width);
}

/* On the lower border, where it is always in sight and moves nothing when it comes. */
static void draw_verdict(const RewritePreview *preview, Canvas *canvas, Rect frame)
{
    canvas_move(canvas, frame.x + 1, frame.y + frame.height - 1);
    canvas_text(canvas, INK_PLAIN, " ");
    if (preview->has_verdict)
        preview_draw_verdict(canvas, &preview->verdict, false, 0);
    else
        canvas_text(canvas, INK_FAINT, "values: …");
    canvas_text(canvas, INK_PLAIN, " ");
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

static void draw_op(Screen *screen, Canvas *page, const Op *op, int width)
{
    if (op->fault) {
        canvas_text(page, INK_REMOVED | STYLE_BOLD, "not valid: ");
        canvas_wrap(page, INK_REMOVED, span_of(op->fault), 2, width);
        canvas_text(page, INK_PLAIN, "\n");
    }
    axes_draw_op(page, op, width);
    draw_op_text(screen, page, op, width);
    const Step *maker = op->is_new ? history_maker(&screen->session->history, op) : NULL;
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

static void draw(Screen *screen, Canvas *canvas, Rect frame)
{
    const int width = frame.width - 3;
    const Offer *offer = screen->focus == PANE_HISTORY ? NULL : rewrites_selected(screen);
    Canvas page = {0};
    if (screen->focus == PANE_HISTORY) {
        screen_draw_frame(screen, canvas, PANE_PREVIEW, "Step %zu",
                          history_selected(screen)->number);
        canvas_append(&page, history_details(screen, width));
    } else if (screen->shows_driver) {
        screen_draw_frame(screen, canvas, PANE_PREVIEW, "Driver");
        draw_driver(screen, &page, width);
    } else if (offer) {
        screen_draw_frame(screen, canvas, PANE_PREVIEW, "Preview: %s at %s%s",
                          offer->candidate.pattern->name, op_text(offer->candidate.root).text,
                          offer->kind == OFFER_DISABLED ? " (not enabled)" : "");
        (offer->reason ? draw_refusal : draw_rewrite)(screen, &page, offer, width);
        if (!offer->reason)
            draw_verdict(&screen->preview, canvas, frame);
    } else {
        screen_draw_frame(screen, canvas, PANE_PREVIEW, "Preview");
        if (screen->cursor)
            draw_op(screen, &page, screen->cursor, width);
    }
    screen_draw_scrolled(canvas, frame, &page, &screen->preview_top);
    if (screen->preview_top + frame.height - 2 < canvas_height(&page) && frame.width > HINT_ROOM) {
        canvas_move(canvas, frame.x + frame.width - (int)sizeof " ] more  ",
                    frame.y + frame.height - 1);
        hints_draw(canvas, "] more", frame.x + frame.width);
    }
    canvas_free(&page);
}

static void move(Screen *screen, __attribute__((unused)) int right, int down)
{
    screen->preview_top = int_clamp(screen->preview_top + down, 0, ALL_THE_WAY);
}

const Pane preview_pane = {draw, move, NULL};
