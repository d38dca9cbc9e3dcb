#include "tui/screen/actions.h"

#include "core/ir/address.h"
#include "core/ir/names.h"
#include "core/ops/transposing.h"
#include "core/text/location.h"
#include "tui/screen/dialogs/axis_choice.h"
#include "tui/screen/dialogs/input_line.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/layout.h"
#include "tui/screen/panes/history.h"
#include "tui/screen/panes/overview.h"
#include "tui/screen/panes/preview.h"
#include "tui/screen/panes/rewrites.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/followed_axis.h"
#include "tui/screen/state/match_search.h"
#include "tui/screen/state/message.h"
#include "tui/screen/state/offers.h"
#include "tui/screen/state/rewrite_preview.h"
#include "tui/screen/state/tool_preview.h"

void action_move_down(Screen *screen, int amount)
{
    pane_of(screen, screen->focus)->move(screen, 0, amount);
}

void action_move_right(Screen *screen, int amount)
{
    pane_of(screen, screen->focus)->move(screen, amount, 0);
}

void action_page(Screen *screen, int amount)
{
    action_move_down(screen, amount * int_max(screen->frames[screen->focus].height - 3, 1));
}

static void leave_lists(Screen *screen)
{
    if (screen->focus == PANE_HISTORY || screen->focus == PANE_OVERVIEW)
        screen_focus(screen, screen->main_pane);
}

void action_select_rewrite(Screen *screen, int amount)
{
    leave_lists(screen);
    rewrites_pane.move(screen, 0, amount);
}

void action_scroll_preview(Screen *screen, int amount)
{
    preview_pane.move(screen, 0, amount * int_max(screen->frames[PANE_PREVIEW].height / 2, 1));
}

static void seek(Screen *screen, int direction, bool (*test)(Screen *screen, Op *op),
                 const char *failure)
{
    leave_lists(screen);
    if (!cursor_seek(screen, direction, test))
        screen_say(screen, "%s", terminal_take_interrupt() ? "the search was stopped" : failure);
}

void action_next_match(Screen *screen, int amount)
{
    if (!screen_catalogue(screen)) {
        leave_lists(screen);
        cursor_set(screen, tool_next_root(screen) ? tool_next_root(screen) : screen->cursor);
        return;
    }
    screen_start_progress(screen);
    match_search_finish(screen, &screen->progress);
    if (match_search_answer(screen) != MATCH_NOWHERE) {
        seek(screen, amount, cursor_test_match, "");
        return;
    }
    Buffer advice = {0};
    match_search_advise(screen, &advice);
    screen_say(screen, "no enabled pattern matches; %s", buffer_text(&advice));
    buffer_free(&advice);
}

static bool test_transpose(__attribute__((unused)) Screen *screen, Op *op)
{
    return op_counts_as_transpose(op);
}

void action_next_transpose(Screen *screen, int amount)
{
    seek(screen, amount, test_transpose, "there are no transposes");
}

void action_follow_axis(Screen *screen)
{
    leave_lists(screen);
    axis_choose(screen);
}

/* Says what becomes of the axis at an op where it ends. */
void action_along_axis(Screen *screen, int amount)
{
    const AxisPath *path = &screen->axis.path;
    if (!path->stops.count) {
        screen_say(screen, "no axis is being followed; F picks one");
        return;
    }
    seek(screen, amount, followed_axis_touches, "no op has that axis");
    for (const AxisStop *stop = path->stops.at; stop < path->stops.at + path->stops.count; stop++)
        if (stop->op == screen->cursor && stop->note)
            screen_say(screen, "at %s the axis is %s", op_text(stop->op).text, stop->note);
}

static bool test_text(Screen *screen, Op *op)
{
    Buffer line = {0};
    listing_print_op(&screen->listing, &line, op);
    buffer_add_char(&line, '\n');
    location_print_all(&line, op);
    const bool found = span_find(buffer_span(&line), buffer_text(&screen->search));
    buffer_free(&line);
    return found;
}

/* An address goes to its definition, not to the next longer name. */
void action_search(Screen *screen, int amount)
{
    Buffer text = {0}, error = {0};
    const bool goes_on = amount || screen_ask(screen, "/", "", &text);
    const bool is_address = strchr("%@", buffer_text(&text)[0]) && text.length;
    Op *op = is_address ? address_find(session_module(screen->session), buffer_span(&text),
                                       screen->session->near, &error)
                        : NULL;
    if (text.length) {
        buffer_truncate(&screen->search, 0);
        buffer_add(&screen->search, buffer_span(&text));
    }
    if (op) {
        leave_lists(screen);
        cursor_set(screen, op);
    } else if (goes_on && screen->search.length) {
        seek(screen, amount < 0 ? -1 : 1, test_text, "no op has that text or location");
    }
    buffer_free(&text);
    buffer_free(&error);
}

void action_next_pane(Screen *screen, int amount)
{
    if (screen->focus == PANE_OVERVIEW)
        screen_focus(screen, screen->main_pane);
    else
        screen_focus(screen,
                     (PaneId)(((int)screen->focus + PANE_OVERVIEW + amount) % PANE_OVERVIEW));
}

void action_focus(Screen *screen, int amount)
{
    screen_focus(screen, (PaneId)amount);
}

void action_switch(Screen *screen, int amount)
{
    bool *const switches[] = {
        [SWITCH_ZOOM] = &screen->zoomed,
        [SWITCH_COMPACT] = &screen->graph.options.compact,
        [SWITCH_CONSTANTS] = &screen->graph.options.hide_constants,
        [SWITCH_AFTER] = &screen->graph.shows_after,
        [SWITCH_WRAP] = &screen->text.wraps,
        [SWITCH_DRIVER] = &screen->shows_driver,
    };
    *switches[amount] = !*switches[amount];
    rewrite_preview_free(&screen->preview);
    if (amount == SWITCH_DRIVER || amount == SWITCH_AFTER)
        leave_lists(screen);
}

void action_accept(Screen *screen)
{
    if (screen->focus == PANE_HISTORY)
        screen_command(screen, "goto %zu", history_selected(screen)->number);
    else if (screen_question(screen))
        screen_say(screen, "press A to answer the question");
    else if (screen->focus == PANE_OVERVIEW)
        screen_focus(screen, screen->main_pane);
    else if (screen->shows_driver || !screen_catalogue(screen))
        screen_command(screen, "step");
    else
        rewrites_apply(screen);
}

void action_apply_alike(Screen *screen)
{
    const TransposeGroup *group = screen->focus == PANE_OVERVIEW ? overview_selected(screen) : NULL;
    const Offer *offer = screen->focus == PANE_OVERVIEW ? NULL : rewrites_selected(screen);
    const Candidate *step = group   ? blockers_way_out(&group->blockers)
                            : offer ? &offer->candidate
                                    : NULL;
    if (!step) {
        screen_say(screen, group ? "no single rewrite gains on this group; B tries longer ways"
                                 : "no rewrite is selected; O lists the groups of transposes");
        return;
    }
    const bool names_cursor =
        !op_counts_as_transpose(step->root) && op_counts_as_transpose(screen->cursor);
    Buffer words = {0};
    buffer_printf(&words, "repeat %s", step->pattern->name);
    screen_command_at(screen, buffer_text(&words), names_cursor ? screen->cursor : step->root);
    buffer_free(&words);
}

void action_toggle_breakpoint(Screen *screen)
{
    const Breakpoints *breakpoints = &screen->session->breakpoints;
    const Offer *offer = screen->focus == PANE_REWRITES ? rewrites_selected(screen) : NULL;
    const Breakpoint *set = offer ? breakpoints_on_pattern(breakpoints, offer->candidate.pattern)
                            : screen->cursor ? breakpoints_on_op(breakpoints, screen->cursor)
                                             : NULL;
    if (set)
        screen_command(screen, "delete %d", set->number);
    else if (offer)
        screen_command(screen, "break %s", offer->candidate.pattern->name);
    else
        screen_command_at(screen, "break", screen->cursor);
}

void action_diff(Screen *screen)
{
    const Step *to = history_selected(screen);
    const Step *from = screen->history.base ? screen->history.base : to->parent;
    screen_command(screen, "diff %zu %zu", from ? from->number : 0, to->number);
}

void action_set_base(Screen *screen)
{
    const Step *step = history_selected(screen);
    screen->history.base = screen->history.base == step ? NULL : step;
    screen_say(screen, "d now compares with %s",
               screen->history.base ? "this step" : "the step before");
}

void action_back(Screen *screen)
{
    buffer_truncate(&screen->search, 0);
    screen->zoomed = screen->shows_driver = screen->graph.shows_after = false;
    rewrite_preview_free(&screen->preview);
    if (screen->focus == PANE_OVERVIEW)
        overview_toggle(screen);
    else if (screen->axis.path.stops.count)
        followed_axis_stop(screen);
    screen_focus(screen, screen->main_pane);
}

void action_quit(Screen *screen)
{
    Buffer status = {0};
    const Log *log = screen->setup->log;
    if (log && !log_status(log, &status) && !screen->quit_warned &&
        screen->session->history.steps.count > 1) {
        screen_say(screen, "not saved: `:export script FILE` keeps your work; q again quits");
        screen->message_warns = screen->quit_warned = true;
    } else {
        screen_command(screen, "quit");
    }
    buffer_free(&status);
}

void action_prompt(Screen *screen, const char *start)
{
    Buffer line = {0};
    if (screen_ask(screen, ":", start, &line) && line.length) {
        editor_remember(screen->editor, buffer_text(&line));
        screen_run_line(screen, &(CommandLine){.text = buffer_span(&line)});
    }
    buffer_free(&line);
}
