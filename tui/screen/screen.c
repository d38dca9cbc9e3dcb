#include "tui/screen/screen.h"

#include "tui/console.h"
#include "tui/screen/dialogs/guide.h"
#include "tui/screen/dialogs/input_line.h"
#include "tui/screen/dialogs/lesson.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/keymap.h"
#include "tui/screen/layout.h"
#include "tui/screen/paint.h"
#include "tui/screen/panes/overview.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/followed_axis.h"
#include "tui/screen/state/match_search.h"
#include "tui/screen/state/message.h"
#include "tui/screen/state/positions.h"
#include "tui/screen/state/resume.h"
#include "tui/screen/state/rewrite_preview.h"
#include "tui/screen/state/tool_preview.h"
#include "tui/screen/strip.h"

/* A key that is held down repeats sooner than this, so no check starts between its repeats. */
enum { IDLE_MS = 60 };
enum { WHEEL_ROWS = 3, LARGE_MODULE_OPS = 300 };

static void handle_mouse(Screen *screen, Event event)
{
    if (event.key == INPUT_CLICK && rect_holds(screen->strip, event.x, event.y))
        strip_click(screen, event.x);
    for (PaneId id = 0; id < PANE_COUNT; id++) {
        if (!rect_holds(screen->frames[id], event.x, event.y))
            continue;
        const Pane *pane = pane_of(screen, id);
        const Rect inside = rect_inside(screen->frames[id]);
        const PaneId focus = screen->focus;
        const int rows = id == PANE_TEXT || id == PANE_PREVIEW ? WHEEL_ROWS : 1;
        if (event.key != INPUT_CLICK || !rect_holds(inside, event.x, event.y) || !pane->click)
            pane->move(screen, 0,
                       rows * ((event.key == INPUT_WHEEL_DOWN) - (event.key == INPUT_WHEEL_UP)));
        else
            pane->click(screen, event.x - inside.x, event.y - inside.y);
        if (focus != id && (event.key == INPUT_CLICK || id == PANE_HISTORY)) {
            screen_focus(screen, id);
            screen->focus_grows = false;
        }
        return;
    }
}

static void handle(Screen *screen, Event event)
{
    if (event.key == INPUT_REDRAW)
        return;
    buffer_truncate(&screen->message, 0);
    const uint64_t epoch = screen->epoch;
    screen->by_mouse =
        event.key == INPUT_CLICK || event.key == INPUT_WHEEL_UP || event.key == INPUT_WHEEL_DOWN;
    if (screen->by_mouse)
        handle_mouse(screen, event);
    else
        keymap_press(screen, event.key);
    screen->by_mouse &= screen->epoch == epoch;
    if (screen->epoch != epoch)
        lesson_after_command(screen);
    resume_keep(screen);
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

static void run_until_quit(Screen *screen)
{
    Terminal *terminal = &screen->terminal;
    const Progress until_a_key = {no_key_waits, screen};
    while (!screen->session->quit) {
        Canvas frame = terminal_backdrop(terminal);
        terminal_show(terminal, &frame, false);
        if (tool_work(screen, &until_a_key))
            continue;
        const bool owes_verdict = screen->preview.candidate.pattern && !screen->preview.has_verdict;
        const Event event = terminal_read(
            terminal, owes_verdict || match_search_is_open(screen) ? IDLE_MS : WAIT_FOREVER);
        if (event.key == INPUT_CLOSED)
            return;
        if (event.key != INPUT_TIMEOUT)
            handle(screen, event);
        else if (owes_verdict)
            rewrite_preview_check(screen, &until_a_key);
        else
            match_search_finish(screen, &until_a_key);
    }
}

static void screen_free(Screen *screen)
{
    for (size_t i = 0; i < screen->callers.count; i++)
        free(screen->callers.at[i]);
    VEC_FREE(screen->callers);
    buffer_free(&screen->message);
    buffer_free(&screen->search);
    listing_free(&screen->listing);
    followed_axis_stop(screen);
    positions_free(&screen->positions);
    transpose_groups_free(&screen->overview.found);
    buffer_free(&screen->overview.possible);
    buffer_free(&screen->overview.return_to);
    VEC_FREE(screen->overview.rows);
    graph_free(&screen->graph.graph);
    VEC_FREE(screen->text.rows);
    VEC_FREE(screen->rewrites.offers);
    arena_free(&screen->rewrites.arena);
    rewrite_preview_free(&screen->preview);
    history_view_free(&screen->history);
    if (screen->editor)
        editor_close(screen->editor);
}

/* The graph of a large module shows too little of it to start with. */
static bool starts_with_overview(const Screen *screen)
{
    const Cost cost = screen->session->history.current->cost;
    return cost.ops >= LARGE_MODULE_OPS && cost.transposes + cost.possible_transposes > 0 &&
           screen->focus == PANE_GRAPH && !screen->setup->attempt && !screen->setup->watch &&
           screen_catalogue(screen);
}

static void show(Screen *screen)
{
    Session *session = screen->session;
    const Progress *former_progress = session->progress;
    session->progress = &screen->progress;
    screen->terminal.paint = screen_paint;
    screen->terminal.context = screen;
    screen_start_progress(screen);
    cursor_start(screen);
    if (!resume_restore(screen) && starts_with_overview(screen))
        overview_toggle(screen);
    if (session->history.current->kind == STEP_TOOL && screen_catalogue(screen))
        screen_say(screen, "the tool is not attached, so s and r use the catalogue");
    if (screen->setup->messages && *screen->setup->messages)
        screen_show_text(screen, "On opening", span_of(screen->setup->messages));
    guide_start(screen);
    lesson_begin(screen);
    run_until_quit(screen);
    session->progress = former_progress;
}

Status screen_run(const ScreenSetup *setup)
{
    Screen screen = {.setup = setup, .session = setup->session, .epoch = 1};
    screen.graph.options.marked_axes = &screen.axis.path.marks;
    screen.editor = screen_open_editor(&screen);
    Buffer text = {0};
    Status status = STATUS_OK;
    if (terminal_open(&screen.terminal, &text)) {
        show(&screen);
        terminal_close(&screen.terminal);
    } else {
        status = console_fail(STATUS_BAD_INPUT, "%s", buffer_text(&text));
    }
    buffer_free(&text);
    screen_free(&screen);
    return status;
}
