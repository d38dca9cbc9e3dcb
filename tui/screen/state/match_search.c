#include "tui/screen/state/match_search.h"

#include "core/session/report.h"
#include "tui/screen/state/cursor.h"

enum { OPS_AT_A_TIME = 200 };

static void advance(Screen *screen)
{
    MatchSearch *search = &screen->match_search;
    const RewriteOptions *options = &screen->session->options;
    for (int i = 0; i < OPS_AT_A_TIME && search->answer == MATCH_UNKNOWN; i++) {
        Op *op = search->next;
        if (!search->set && op_touches_transpose(op))
            search->set = set_that_would_match(op, options);
        search->next = op_beside(screen, op, 1);
        search->next = search->next ? search->next : op_beside(screen, NULL, 1);
        search->answer = op_has_match(op, options)       ? MATCH_SOMEWHERE
                         : search->next == search->start ? MATCH_NOWHERE
                                                         : MATCH_UNKNOWN;
    }
}

MatchAnswer match_search_answer(Screen *screen)
{
    MatchSearch *search = &screen->match_search;
    if (search->epoch != screen->epoch) {
        *search = (MatchSearch){.epoch = screen->epoch,
                                .answer = screen->cursor ? MATCH_UNKNOWN : MATCH_NOWHERE,
                                .start = screen->cursor,
                                .next = screen->cursor};
        advance(screen);
    }
    return search->answer;
}

bool match_search_is_open(const Screen *screen)
{
    const MatchSearch *search = &screen->match_search;
    return search->epoch == screen->epoch && search->answer == MATCH_UNKNOWN;
}

void match_search_finish(Screen *screen, const Progress *progress)
{
    while (match_search_answer(screen) == MATCH_UNKNOWN &&
           progress_continues(progress, "searching", 0, 0))
        advance(screen);
}

/* A lesson chooses its patterns on purpose, and has hints of its own. */
void match_search_advise(const Screen *screen, Buffer *out)
{
    const Cost cost = screen->session->history.current->cost;
    if (screen->setup->attempt && !screen->setup->attempt->passed)
        buffer_add_text(out, "H gives a hint");
    else if (cost.possible_transposes)
        buffer_add_text(out, "O shows the ops that may be transposes");
    else if (!cost.transposes)
        buffer_add_text(out, "there are no transposes");
    else if (screen->match_search.set)
        buffer_printf(out, "try :use %s, B (best) or O (why)", screen->match_search.set);
    else
        buffer_add_text(out, "try B (best) or O (why)");
}
