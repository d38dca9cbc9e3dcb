/* What the files of the screen share. The screen only looks at the session: whatever changes it is
 * a line given to screen_command. No key costs more than what is in sight, unless its command does.
 */
#pragma once

#include "core/eval/check/check.h"
#include "core/view/graph/graph.h"
#include "core/view/listing.h"
#include "tui/screen/editor.h"
#include "tui/screen/popup.h"
#include "tui/screen/screen.h"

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

typedef struct Pane {
    /* Draws the frame, with screen_draw_frame, and what is in it. */
    void (*draw)(Screen *screen, Canvas *canvas, Rect frame);
    /* One of the two is 0. */
    void (*move)(Screen *screen, int right, int down);
    /* From the corner of its inside; may be NULL. */
    void (*click)(Screen *screen, int x, int y);
} Pane;

extern const Pane graph_pane, text_pane, rewrites_pane, preview_pane, history_pane;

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
typedef struct Outlook {
    Candidate candidate; /* its pattern is NULL when there is nothing to show */
    uint64_t epoch;
    int width;
    Canvas body;
    Map marks; /* by op: a set of OpMark */
    bool has_verdict;
    CheckResult verdict;
    Canvas after; /* the graph that it would leave, if that is asked for */
    Rect after_focus;
} Outlook;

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
    size_t hints_shown;
    bool goal_met, concluded;
    Buffer unmet;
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
    Outlook outlook;
    int preview_top;
    bool shows_driver;
    HistoryView history;
    Guide guide;
};

/* layout.c */
const Pane *pane_of(PaneId id);
/* `context` is the screen. */
void screen_paint(void *context, Canvas *canvas);
PRINTF_LIKE(4, 5)
void screen_draw_frame(const Screen *screen, Canvas *canvas, PaneId id, const char *format, ...);
/* Fills the frame's inside from `content`, less a margin, keeping `*top` within it. */
void screen_draw_scrolled(Canvas *canvas, Rect frame, const Canvas *content, int *top);
void screen_focus(Screen *screen, PaneId id);

/* run.c */
PRINTF_LIKE(2, 3) void screen_say(Screen *screen, const char *format, ...);
/* Runs a line as if it were typed, moves the cursor to what it changed, and shows its output. */
Status screen_run_line(Screen *screen, const CommandLine *line);
PRINTF_LIKE(2, 3) Status screen_command(Screen *screen, const char *format, ...);
/* The same for `words` followed by the op's address. */
Status screen_command_at(Screen *screen, const char *words, const Op *op);
/* Shows a title and a text, until it is closed. */
void screen_show_text(Screen *screen, const char *title, Span text);
/* Starts the clock after which Screen.progress shows itself. */
void screen_start_progress(Screen *screen);

/* input_line.c */
Editor *screen_open_editor(Screen *screen);
/* Lets the user edit a line that starts as `start`. False if they give up. */
bool screen_ask(Screen *screen, const char *sigil, const char *start, Buffer *line);

/* cursor.c */
void cursor_set(Screen *screen, Op *op);
/* To the place of the current step, or else the first rewrite on offer. */
void cursor_start(Screen *screen);
/* After the session has gone from `former` to another state. `address` was the cursor's. */
void cursor_follow(Screen *screen, const Step *former, Span address);
/* In source order, through regions; NULL past either end. */
Op *op_beside(const Screen *screen, const Op *op, int direction);
/* Moves to the nearest op that passes the test, going round the module. False if none does. */
bool cursor_seek(Screen *screen, int direction, bool (*test)(Screen *screen, Op *op));
bool cursor_test_match(Screen *screen, Op *op);
void cursor_enter(Screen *screen);
void cursor_leave(Screen *screen);

/* pane_rewrites.c */
/* In a narrow pane a pattern goes without its dialect. */
const char *pattern_name_for(const char *name, int width);
/* NULL if there is no offer. */
const Offer *rewrites_selected(Screen *screen);
void rewrites_select(Screen *screen, const Candidate *candidate);
void rewrites_apply(Screen *screen);

/* outlook.c */
void outlook_update(Screen *screen);
/* Gives up, without a verdict, as soon as a key is pressed. */
void outlook_check(Screen *screen);
void outlook_free(Outlook *outlook);

/* pane_history.c */
const Step *history_selected(Screen *screen);
/* What the selected step did. */
const Canvas *history_details(Screen *screen, int width);
void history_view_free(HistoryView *view);

/* panels.c */
void panel_patterns(Screen *screen);
void panel_functions(Screen *screen);

/* guide.c: the strip of a lesson, or of a script that is watched. It draws nothing without one. */
void guide_draw(const Screen *screen, Canvas *strip, int width);
void guide_start(Screen *screen);
void guide_after_command(Screen *screen);
void guide_show_lesson(Screen *screen);
void guide_hint(Screen *screen);
void guide_play(Screen *screen);
