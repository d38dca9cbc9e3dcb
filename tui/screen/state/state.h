/* The data that the parts of the screen share. The screen only looks at the session: whatever
 * changes it is a line given to screen_command. No key costs more than what is in sight, unless its
 * command does.
 */
#pragma once

#include "core/eval/check/check.h"
#include "core/view/graph/graph.h"
#include "core/view/listing.h"
#include "tui/screen/state/setup.h"
#include "tui/screen/terminal/editor.h"
#include "tui/screen/terminal/popup.h"

typedef struct Screen Screen;

/* In the order of Tab. */
typedef enum PaneId {
    PANE_GRAPH,
    PANE_TEXT,
    PANE_REWRITES,
    PANE_PREVIEW,
    PANE_HISTORY,
    PANE_COUNT,
} PaneId;

/* A move of this size goes to the first or last. */
enum { ALL_THE_WAY = 1 << 24 };

typedef struct GraphView {
    Graph graph;
    GraphOptions options;
    uint64_t epoch;     /* in which it was laid out */
    int left, top;      /* the part of it that is in sight */
    Rect held;          /* where the cursor's box was last seen, from the pane's corner */
    Rect inside;        /* of the pane, then */
    const Op *followed; /* the cursor, then */
    bool shows_after;
} GraphView;

typedef struct TextView {
    VEC(Op *) rows; /* the op on each row in sight; NULL for a comment */
    int row;        /* of the cursor */
    int left;
    bool wraps;
} TextView;

typedef enum OfferKind { OFFER_ENABLED, OFFER_DISABLED, OFFER_DECLINED, OFFER_KINDS } OfferKind;

typedef struct Offer {
    OfferKind kind;
    Candidate candidate;
    Cost cost;          /* of one that matches: after minus before */
    const char *reason; /* of one that declines */
    int row, end_row;   /* in the pane */
} Offer;

typedef struct RewritesView {
    VEC(Offer) offers; /* sorted by kind */
    int selected, top;
    const Op *cursor;
    uint64_t epoch;
    Arena arena;
} RewritesView;

/* What the selected offer would do. */
typedef struct RewritePreview {
    Candidate candidate; /* its pattern is NULL when there is nothing to show */
    uint64_t epoch;
    int width;
    Canvas body;
    Map marks; /* by op: a set of OpMark */
    bool has_verdict;
    CheckResult verdict;
    Canvas after; /* the graph that it would leave, if that is asked for */
    Rect after_focus;
} RewritePreview;

typedef struct HistoryView {
    HistoryRow *rows;
    size_t count;
    int selected, top;
    const Step *current; /* when the selection was last put on it */
    const Step *base;    /* what `d` compares with; NULL for the step's parent */
    uint64_t epoch;
    const Step *shown; /* the step that `details` is about */
    int details_width;
    Canvas details;
} HistoryView;

typedef struct Guide {
    int64_t attempt_id;
    size_t saved_length;   /* of the attempt's commands */
    const Question *asked; /* the last one that was put to the learner */
    bool concluded;
    size_t next_line; /* of the script that is watched */
} Guide;

struct Screen {
    const ScreenSetup *setup;
    Session *session;
    Terminal terminal;
    Editor *editor;    /* may be NULL */
    const char *sigil; /* before the line that is being typed */
    uint64_t epoch;    /* grows with each command, which makes all that is cached stale */
    Buffer message;    /* in place of the hints, until the next key */
    bool message_warns;
    bool quit_warned;
    Progress progress;
    int64_t progress_due;

    Op *cursor; /* NULL only in a module without ops */
    const Op *came_from;
    VEC(char *) callers; /* the addresses of the calls that were entered */
    Buffer search;

    PaneId focus;
    PaneId main_pane; /* graph or text, where there is room for only one */
    bool focus_grows; /* not after a click, or the pane would move from under the pointer */
    bool zoomed;
    Rect frames[PANE_COUNT]; /* empty for a pane that is not in sight */

    Listing listing;
    GraphView graph;
    TextView text;
    RewritesView rewrites;
    RewritePreview preview;
    int preview_top;
    bool shows_driver;
    HistoryView history;
    Guide guide;
};

void history_view_free(HistoryView *view);

/* The lesson's open question, which hides every preview; or NULL. */
static inline const Question *screen_question(const Screen *screen)
{
    return screen->setup->attempt ? screen->setup->attempt->asking : NULL;
}
