#include "tui/screen/panes/rewrites.h"

#include "core/ir/names.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/state/message.h"
#include "tui/screen/state/offers.h"

enum { REASON_INDENT = 4 };

void rewrites_apply(Screen *screen)
{
    const Offer *offer = rewrites_selected(screen);
    if (!offer) {
        screen_say(screen, "no rewrite here; n goes to the next one");
        return;
    }
    Buffer words = {0};
    buffer_printf(&words, "apply %s", offer->candidate.pattern->name);
    screen_command_at(screen, buffer_text(&words), offer->candidate.root);
    buffer_free(&words);
}

static void draw_saving(Canvas *list, Cost cost, int width)
{
    Buffer text = {0};
    buffer_add_text(&text, cost.transposed_bytes > 0 ? "+" : "");
    buffer_add_size(&text, cost.transposed_bytes);
    if (cost.transposed_bytes != 0 && list->x + (int)text.length < width) {
        list->x = width - (int)text.length;
        canvas_write(list, cost.transposed_bytes < 0 ? INK_ADDED : INK_WARNING, buffer_span(&text));
    }
    buffer_free(&text);
}

static void draw_offer(const Screen *screen, Canvas *list, Offer *offer, bool selected, int width)
{
    const Candidate *candidate = &offer->candidate;
    const bool breaks = breakpoints_on_pattern(&screen->session->breakpoints, candidate->pattern);
    offer->row = list->y;
    canvas_text(list, INK_ACCENT | STYLE_BOLD, selected ? "▸" : " ");
    canvas_text(list, INK_REMOVED, breaks ? "●" : " ");
    canvas_text(list, offer->kind == OFFER_ENABLED ? INK_MATCH | STYLE_BOLD : INK_PLAIN,
                pattern_name_for(candidate->pattern->name, width));
    canvas_printf(list, INK_VALUE, " %s", op_text(candidate->root).text);
    draw_saving(list, offer->cost, width);
    canvas_clip_row(list, list->y, width);
    if (selected && screen->focus == PANE_REWRITES)
        canvas_select(list, (Rect){0, list->y, width, 1});
    if (offer->reason) {
        canvas_move(list, REASON_INDENT, list->y + 1);
        canvas_wrap(list, INK_FAINT, span_of(offer->reason), REASON_INDENT, width);
    }
    offer->end_row = list->y;
    canvas_text(list, INK_PLAIN, "\n");
}

static void draw(Screen *screen, Canvas *canvas, Rect frame)
{
    static const char *const headings[OFFER_KINDS] = {[OFFER_ENABLED] = "",
                                                      [OFFER_DISABLED] = "not enabled:\n",
                                                      [OFFER_DECLINED] = "declined:\n"};
    offers_update(screen);
    RewritesView *view = &screen->rewrites;
    const Rect inside = rect_inside(frame);
    screen_draw_frame(screen, canvas, PANE_REWRITES, "Rewrites");
    Canvas list = {0};
    if (!view->offers.count)
        canvas_wrap(&list, INK_FAINT, SPAN("None here; n finds the next."), 0, inside.width - 1);
    for (size_t i = 0; i < view->offers.count; i++) {
        Offer *offer = &view->offers.at[i];
        if (!i || offer[-1].kind != offer->kind)
            canvas_text(&list, INK_FAINT, headings[offer->kind]);
        draw_offer(screen, &list, offer, (int)i == view->selected, inside.width - 1);
    }
    const Offer *selected = rewrites_selected(screen);
    if (selected)
        view->top = scrolled_to(view->top, int_max(selected->row - (inside.height > 1), 0),
                                selected->end_row, inside.height);
    screen_draw_scrolled(canvas, frame, &list, &view->top);
    canvas_free(&list);
}

static void move(Screen *screen, __attribute__((unused)) int right, int down)
{
    offers_update(screen);
    RewritesView *view = &screen->rewrites;
    view->selected = int_clamp(view->selected + down, 0, (int)view->offers.count - 1);
}

/* The first click selects, and one more applies. */
static void click(Screen *screen, __attribute__((unused)) int x, int y)
{
    RewritesView *view = &screen->rewrites;
    int hit = 0;
    while (hit < (int)view->offers.count && view->offers.at[hit].end_row < view->top + y)
        hit++;
    if (hit == (int)view->offers.count || view->offers.at[hit].row > view->top + y)
        return;
    if (hit == view->selected && screen->focus == PANE_REWRITES)
        rewrites_apply(screen);
    else
        view->selected = hit;
}

const Pane rewrites_pane = {draw, move, click};
