/* The data that the parts of the screen share. The screen only looks at the session: whatever
 * changes it is a line given to screen_command. No key costs more than what is in sight, unless its
 * command does.
 */
#pragma once

#include "core/analysis/axis_path.h"
#include "core/analysis/transposes.h"
#include "core/eval/check/check.h"
#include "core/view/graph/graph.h"
#include "core/view/listing.h"
#include "tui/screen/state/setup.h"
#include "tui/screen/terminal/editor.h"
#include "tui/screen/terminal/popup.h"

typedef struct Screen Screen;

/* In the order of Tab, which passes over the overview. */
typedef enum PaneId {
    PANE_GRAPH,
    PANE_TEXT,
    PANE_REWRITES,
    PANE_PREVIEW,
    PANE_HISTORY,
    PANE_OVERVIEW,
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
    bool moved;         /* to another op since */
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
    bool has_blockers; /* it is a transpose, and no enabled pattern applies */
    Blockers blockers;
    uint64_t epoch;
    Arena arena;
} RewritesView;

/* What the selected offer would do. */
typedef struct RewritePreview {
    Candidate candidate; /* its pattern is NULL when there is nothing to show */
    uint64_t epoch;
    int width;
    Canvas body;
    int diff_end; /* the row of it that follows the diff */
    Map marks;    /* by op: a set of OpMark */
    bool has_verdict;
    CheckResult verdict;
    Canvas after; /* the graph that it would leave, if that is asked for */
    Rect after_focus;
    const Op *cursor; /* where that was when a tool's rewrite was asked for */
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

typedef struct OverviewView {
    TransposeGroups found;
    int widths[GROUP_COLUMNS];
    Buffer possible; /* what is said of ops that may be transposes */
    uint64_t epoch;
    int selected, top; /* groups */
    int member;        /* of the selected one, under the cursor */
    VEC(int) rows;     /* the group on each row in sight */
    Buffer return_to;  /* the cursor's address when it was opened */
} OverviewView;

typedef struct SlotCounts {
    int32_t ops, transposes;
} SlotCounts;

typedef struct Positions {
    const Step *step;      /* the state that is counted; NULL for none */
    VEC(uint32_t) offsets; /* by slot */
    SlotCounts *trees;     /* by slot, from 1 */
    VEC(uint8_t) counted;  /* by Op.id */
} Positions;

typedef struct FollowedAxis {
    Buffer anchors;   /* "ADDR N" for each of the nearest values that have it; empty for none */
    uint64_t version; /* of the session, when `path` was found */
    AxisPath path;
} FollowedAxis;

typedef enum MatchAnswer { MATCH_UNKNOWN, MATCH_SOMEWHERE, MATCH_NOWHERE } MatchAnswer;

typedef struct MatchSearch {
    uint64_t epoch;
    MatchAnswer answer;
    Op *start, *next;
    const char *set; /* one that would match if it were enabled, or NULL */
} MatchSearch;

typedef struct Guide {
    int64_t attempt_id;
    size_t saved_length;   /* of the attempt's commands */
    const Question *asked; /* the last one that was put to the learner */
    bool concluded;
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
    bool by_mouse;           /* the last event was; then no pane moves from under the pointer */
    Rect area;               /* that the frames fill */
    Rect frames[PANE_COUNT]; /* empty for a pane that is not in sight */
    Rect strip;

    Listing listing;
    Positions positions;
    FollowedAxis axis;
    MatchSearch match_search;
    OverviewView overview;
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

/* The patterns on offer; NULL while an attached tool makes the steps. */
static inline const RewriteOptions *screen_catalogue(const Screen *screen)
{
    return screen->session->debuggee ? NULL : &screen->session->options;
}
