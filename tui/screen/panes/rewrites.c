#include "tui/screen/panes/rewrites.h"

#include "core/ir/names.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/state/match_search.h"
#include "tui/screen/state/message.h"
#include "tui/screen/state/offers.h"

enum { REASON_INDENT = 4 };

/* What to do instead, when no enabled pattern applies here. */
static void print_way_on(Screen *screen, Buffer *out)
{
    const MatchAnswer answer = match_search_answer(screen);
    if (answer == MATCH_NOWHERE) {
        buffer_add_text(out, "None anywhere; ");
        match_search_advise(screen, out);
    } else {
        buffer_add_text(out,
                        answer == MATCH_SOMEWHERE ? "None here; n finds the next" : "None here");
    }
}

void rewrites_apply(Screen *screen)
{
    const Offer *offer = rewrites_selected(screen);
    if (!offer) {
        Buffer text = {0};
        print_way_on(screen, &text);
        screen_say(screen, "no rewrite to apply. %s", buffer_text(&text));
        buffer_free(&text);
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
                pattern_name_for(screen, candidate->pattern->name, width));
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

static void draw_list(Screen *screen, Canvas *list, int width)
{
    static const char *const headings[OFFER_KINDS] = {[OFFER_ENABLED] = "",
                                                      [OFFER_DISABLED] = "not enabled:\n",
                                                      [OFFER_DECLINED] = "declined:\n"};
    offers_update(screen);
    RewritesView *view = &screen->rewrites;
    for (size_t i = 0; i < view->offers.count; i++) {
        Offer *offer = &view->offers.at[i];
        if (!i || offer[-1].kind != offer->kind)
            canvas_text(list, INK_FAINT, headings[offer->kind]);
        draw_offer(screen, list, offer, (int)i == view->selected, width);
    }
    if (view->offers.count &&
        (view->offers.at[0].kind != OFFER_DECLINED || match_search_answer(screen) != MATCH_NOWHERE))
        return;
    Buffer text = {0};
    print_way_on(screen, &text);
    buffer_add_char(&text, '.');
    canvas_wrap(list, INK_FAINT, buffer_span(&text), 0, width);
    buffer_free(&text);
}

static void draw_folded(Screen *screen, Canvas *canvas)
{
    Buffer text = {0};
    print_way_on(screen, &text);
    screen_draw_frame(screen, canvas, PANE_REWRITES, "Rewrites: %s", buffer_text(&text));
    buffer_free(&text);
}

bool rewrites_is_empty(Screen *screen)
{
    return !rewrites_selected(screen);
}

static int wanted_rows(Screen *screen, int width)
{
    Canvas list = {0};
    draw_list(screen, &list, width - 1);
    const int rows = canvas_height(&list);
    canvas_free(&list);
    return rows;
}

static void draw(Screen *screen, Canvas *canvas, Rect frame)
{
    if (frame.height == 1) {
        draw_folded(screen, canvas);
        return;
    }
    RewritesView *view = &screen->rewrites;
    const Rect inside = rect_inside(frame);
    screen_draw_frame(screen, canvas, PANE_REWRITES, "Rewrites");
    Canvas list = {0};
    draw_list(screen, &list, inside.width - 1);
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

const Pane rewrites_pane = {.draw = draw, .move = move, .click = click, .wanted_rows = wanted_rows};
