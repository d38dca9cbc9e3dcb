/* What the selected rewrite would do: it is made, drawn and discarded. */
#include "core/view/graph/draw.h"
#include "core/view/preview.h"
#include "tui/screen/state.h"

enum { MOST_MARKED_EDITS = 400 };

void outlook_free(Outlook *outlook)
{
    canvas_free(&outlook->body);
    canvas_free(&outlook->after);
    map_free(&outlook->marks);
    *outlook = (Outlook){0};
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

static void draw_after(Screen *screen, const Change *change)
{
    Outlook *outlook = &screen->outlook;
    Op *centre = change_place(change, outlook->candidate.root);
    if (!centre)
        return;
    Graph graph = graph_around(centre, screen->graph.options);
    unsigned *marks = graph_mark_matches(&graph, &screen->session->options);
    for (size_t i = 0; i < graph.nodes.count; i++) {
        const MapEntry *changed = map_find(&outlook->marks, POINTER_KEY(graph.nodes.at[i].op));
        marks[i] |= changed && graph.nodes.at[i].kind == NODE_OP ? (unsigned)changed->number : 0;
    }
    graph_draw(&outlook->after, &graph, marks);
    outlook->after_focus = graph_find(&graph, centre)->box;
    free(marks);
    graph_free(&graph);
}

void outlook_update(Screen *screen)
{
    Outlook *outlook = &screen->outlook;
    const Offer *offer = screen->focus == PANE_HISTORY ? NULL : rewrites_selected(screen);
    const Candidate candidate = offer && !offer->reason ? offer->candidate : (Candidate){0};
    const int width = int_max(screen->frames[PANE_PREVIEW].width - 3, 20);
    const bool same = outlook->epoch == screen->epoch &&
                      outlook->candidate.root == candidate.root &&
                      outlook->candidate.pattern == candidate.pattern;
    if (same && outlook->width == width)
        return;
    outlook_free(outlook);
    *outlook = (Outlook){.epoch = screen->epoch, .width = width};
    screen->preview_top = 0;
    const RewriteOptions *options = &screen->session->options;
    Change change;
    if (!candidate.pattern ||
        !pattern_apply(candidate.pattern, candidate.root, options, &change, NULL))
        return;
    outlook->candidate = candidate;
    preview_draw(&outlook->body, &candidate, &change, options,
                 screen->session->history.current->cost, width);
    mark_ops(&outlook->marks, &change);
    if (screen->graph.shows_after)
        draw_after(screen, &change);
    change_discard(session_module(screen->session), &change);
}

/* It looks for a key once a millisecond. */
static bool no_key_waits(void *context, __attribute__((unused)) const char *activity,
                         __attribute__((unused)) int64_t done,
                         __attribute__((unused)) int64_t total)
{
    Screen *screen = context;
    const int64_t now = terminal_milliseconds();
    if (now == screen->progress_due)
        return true;
    screen->progress_due = now;
    return !terminal_has_input(&screen->terminal);
}

void outlook_check(Screen *screen)
{
    Outlook *outlook = &screen->outlook;
    const Candidate *candidate = &outlook->candidate;
    Change change;
    outlook->has_verdict = true;
    if (!pattern_apply(candidate->pattern, candidate->root, &screen->session->options, &change,
                       NULL))
        return;
    outlook->verdict = check_change(&change, CHECK_QUICK, &(Progress){no_key_waits, screen});
    outlook->has_verdict = !outlook->verdict.interrupted;
    change_discard(session_module(screen->session), &change);
}
