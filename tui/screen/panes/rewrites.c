/* What applies at the cursor, what would if it were enabled, and what nearly does. */
#include "core/ir/names.h"
#include "core/view/graph/neighbours.h"
#include "tui/screen/state.h"

enum { MOST_USERS = 4, REASON_INDENT = 4, ROOM_FOR_DIALECTS = 42 };

/* Where a plain sink or hoist applies, the forcing one does the same. */
static bool repeats_an_offer(const RewritesView *view, const Offer *offer)
{
    const unsigned traits = offer->candidate.pattern->rule->traits;
    for (size_t i = 0;
         offer->kind == OFFER_DISABLED && traits & TRAIT_FORCES && i < view->offers.count; i++) {
        const Offer *other = &view->offers.at[i];
        if (other->candidate.root == offer->candidate.root && other->cost.ops == offer->cost.ops &&
            other->cost.transposed_bytes == offer->cost.transposed_bytes &&
            other->candidate.pattern->rule->traits & traits & (TRAIT_SINKS | TRAIT_HOISTS))
            return true;
    }
    return false;
}

static void consider(Screen *screen, OfferKind kind, Candidate candidate)
{
    RewritesView *view = &screen->rewrites;
    const RewriteOptions *options = &screen->session->options;
    Buffer reason = {0};
    const Verdict verdict = pattern_match(candidate.pattern, candidate.root, options,
                                          kind == OFFER_DECLINED ? &reason : NULL);
    Offer offer = {.kind = kind, .candidate = candidate};
    Change change;
    if (kind == OFFER_DECLINED && verdict == VERDICT_DECLINED) {
        offer.reason = arena_span(&view->arena, buffer_span(&reason)).data;
        VEC_PUSH(view->offers, offer);
    } else if (kind != OFFER_DECLINED && verdict == VERDICT_MATCHED &&
               pattern_apply(candidate.pattern, candidate.root, options, &change, NULL)) {
        offer.cost = cost_of_change(&change);
        change_discard(session_module(screen->session), &change);
        if (!repeats_an_offer(view, &offer))
            VEC_PUSH(view->offers, offer);
    }
    buffer_free(&reason);
}

/* Many patterns that remove a transpose or a constant are rooted at its user. */
static int roots_at(Op *cursor, Op *roots[MOST_USERS + 1])
{
    int count = 0;
    roots[count++] = cursor;
    if (!cursor->result_count || (op_kind(cursor) != OP_TRANSPOSE && !op_is_constant(cursor)))
        return count;
    Users users;
    value_users(cursor->results, cursor->block->region, &users);
    for (int i = 0; i < users.count && count <= MOST_USERS; i++)
        if (op_kind(cursor) == OP_TRANSPOSE || op_kind(users.at[i]) == OP_TRANSPOSE)
            roots[count++] = users.at[i];
    return count;
}

static void gather_offers(Screen *screen, OfferKind kind)
{
    RewriteOptions listed = screen->session->options;
    if (kind == OFFER_DISABLED) {
        options_use(&listed, &listed.context->patterns);
        options_switch(&listed, &screen->session->options.choice->ordered, false);
    }
    const Patterns *patterns = &listed.choice->ordered;
    Op *roots[MOST_USERS + 1];
    const int root_count = roots_at(screen->cursor, roots);
    for (int i = 0; i < root_count; i++)
        for (size_t k = 0; k < patterns->count; k++)
            consider(screen, kind, (Candidate){patterns->at[k], roots[i]});
}

static void update(Screen *screen)
{
    RewritesView *view = &screen->rewrites;
    if (view->epoch == screen->epoch && view->cursor == screen->cursor)
        return;
    if (view->cursor != screen->cursor)
        view->selected = view->top = 0;
    view->epoch = screen->epoch;
    view->cursor = screen->cursor;
    view->offers.count = 0;
    arena_free(&view->arena);
    for (OfferKind kind = 0; screen->cursor && kind < OFFER_KINDS; kind++)
        gather_offers(screen, kind);
    view->selected = int_clamp(view->selected, 0, (int)view->offers.count - 1);
}

const Offer *rewrites_selected(Screen *screen)
{
    update(screen);
    const RewritesView *view = &screen->rewrites;
    return view->offers.count ? &view->offers.at[view->selected] : NULL;
}

void rewrites_select(Screen *screen, const Candidate *candidate)
{
    update(screen);
    RewritesView *view = &screen->rewrites;
    for (size_t i = 0; i < view->offers.count; i++)
        if (view->offers.at[i].candidate.pattern == candidate->pattern &&
            view->offers.at[i].candidate.root == candidate->root)
            view->selected = (int)i;
}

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

const char *pattern_name_for(const char *name, int width)
{
    return width < ROOM_FOR_DIALECTS && strchr(name, '.') ? strchr(name, '.') + 1 : name;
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
    update(screen);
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
    update(screen);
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
