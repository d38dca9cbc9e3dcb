#include "tui/screen/state/offers.h"

#include "core/ops/transposing.h"
#include "core/view/graph/neighbours.h"

enum { MOST_USERS = 4 };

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
    if (!cursor->result_count || (!op_is_transpose(cursor) && !op_is_literal(cursor)))
        return count;
    Users users;
    value_users(cursor->results, cursor->block->region, &users);
    for (int i = 0; i < users.count && count <= MOST_USERS; i++)
        if (op_is_transpose(cursor) || op_is_transpose(users.at[i]))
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

void offers_update(Screen *screen)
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
    for (OfferKind kind = 0; screen->cursor && !screen_question(screen) &&
                             screen_catalogue(screen) && kind < OFFER_KINDS;
         kind++)
        gather_offers(screen, kind);
    view->selected = int_clamp(view->selected, 0, (int)view->offers.count - 1);
    /* In a lesson they would give the answer away. */
    view->has_blockers = screen->cursor && op_counts_as_transpose(screen->cursor) &&
                         !screen->setup->attempt && screen_catalogue(screen) &&
                         (!view->offers.count || view->offers.at[0].kind == OFFER_DECLINED);
    if (view->has_blockers)
        view->blockers =
            blockers_find(screen->cursor, &screen->session->options, NULL, &view->arena);
}

const Offer *rewrites_selected(Screen *screen)
{
    offers_update(screen);
    const RewritesView *view = &screen->rewrites;
    return view->offers.count ? &view->offers.at[view->selected] : NULL;
}

void rewrites_select(Screen *screen, const Candidate *candidate)
{
    offers_update(screen);
    RewritesView *view = &screen->rewrites;
    for (size_t i = 0; i < view->offers.count; i++)
        if (view->offers.at[i].candidate.pattern == candidate->pattern &&
            view->offers.at[i].candidate.root == candidate->root)
            view->selected = (int)i;
}
