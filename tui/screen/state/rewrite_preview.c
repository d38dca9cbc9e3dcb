#include "tui/screen/state/rewrite_preview.h"

#include "core/view/graph/draw.h"
#include "core/view/preview.h"
#include "tui/screen/state/offers.h"

enum { MOST_MARKED_EDITS = 400, NARROWEST = 20 };

void rewrite_preview_free(RewritePreview *preview)
{
    canvas_free(&preview->body);
    canvas_free(&preview->after);
    map_free(&preview->marks);
    *preview = (RewritePreview){0};
}

static void mark_ops(Map *marks, const Change *change)
{
    for (size_t i = 0; i < change->count && i < MOST_MARKED_EDITS; i++) {
        const Edit *edit = &change->edits[i];
        if (edit->kind == EDIT_INSERT || edit->kind == EDIT_ERASE)
            map_entry(marks, POINTER_KEY(edit->op))->number =
                change_renews(change, edit->op) ? MARK_GOES | MARK_COMES
                : edit->kind == EDIT_INSERT     ? MARK_COMES
                                                : MARK_GOES;
    }
}

void rewrite_preview_draw_after(Screen *screen, Op *centre)
{
    RewritePreview *preview = &screen->preview;
    if (!centre)
        return;
    Graph graph = graph_around(centre, screen->graph.options);
    unsigned *marks = graph_mark_matches(&graph, screen_catalogue(screen));
    for (size_t i = 0; i < graph.nodes.count; i++) {
        const MapEntry *changed = map_find(&preview->marks, POINTER_KEY(graph.nodes.at[i].op));
        marks[i] |= changed && graph.nodes.at[i].kind == NODE_OP ? (unsigned)changed->number : 0;
    }
    graph_draw(&preview->after, &graph, marks);
    preview->after_focus = graph_find(&graph, centre)->box;
    free(marks);
    graph_free(&graph);
}

void rewrite_preview_update(Screen *screen, int width)
{
    if (!screen_catalogue(screen))
        return;
    RewritePreview *preview = &screen->preview;
    const Offer *offer = screen->focus == PANE_HISTORY || screen->focus == PANE_OVERVIEW
                             ? NULL
                             : rewrites_selected(screen);
    const Candidate candidate = offer && !offer->reason ? offer->candidate : (Candidate){0};
    width = int_max(width, NARROWEST);
    const bool same = preview->epoch == screen->epoch &&
                      preview->candidate.root == candidate.root &&
                      preview->candidate.pattern == candidate.pattern;
    if (same && preview->width == width)
        return;
    rewrite_preview_free(preview);
    *preview = (RewritePreview){.epoch = screen->epoch, .width = width};
    screen->preview_top = 0;
    const RewriteOptions *options = &screen->session->options;
    Change change;
    if (!candidate.pattern ||
        !pattern_apply(candidate.pattern, candidate.root, options, &change, NULL))
        return;
    preview->candidate = candidate;
    preview->diff_end = preview_draw(&preview->body, &candidate, &change, options,
                                     screen->session->history.current->cost, width);
    mark_ops(&preview->marks, &change);
    if (screen->graph.shows_after)
        rewrite_preview_draw_after(screen, change_place(&change, candidate.root));
    change_discard(session_module(screen->session), &change);
}

void rewrite_preview_check(Screen *screen, const Progress *progress)
{
    RewritePreview *preview = &screen->preview;
    const Candidate *candidate = &preview->candidate;
    Change change;
    preview->has_verdict = true;
    if (!pattern_apply(candidate->pattern, candidate->root, &screen->session->options, &change,
                       NULL))
        return;
    preview->verdict = check_change(&change, CHECK_QUICK, progress);
    preview->has_verdict = !preview->verdict.interrupted;
    change_discard(session_module(screen->session), &change);
}
