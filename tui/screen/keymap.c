#include "tui/screen/keymap.h"

#include "tui/screen/actions.h"
#include "tui/screen/dialogs/guide.h"
#include "tui/screen/dialogs/lesson.h"
#include "tui/screen/dialogs/panels.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/panes/overview.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/match_search.h"
#include "tui/screen/state/message.h"
#include "tui/screen/state/tool_preview.h"

typedef enum Need { NEED_NOTHING, NEED_LESSON, NEED_SURVEY, NEED_SCRIPT } Need;

/* A row has one of the five ways to act, or is a heading. */
typedef struct Binding {
    int keys[2];
    const char *help; /* NULL to join the row before */
    const char *command;
    const char *command_at_cursor;
    const char *prompt; /* the start of a command, for the user to finish */
    void (*act)(Screen *screen);
    void (*act_by)(Screen *screen, int amount);
    int amount;
    Need need;
} Binding;

static void show_help(Screen *screen);
static void redraw(Screen *screen);
static void explain_cancel(Screen *screen);

#define HEADING(title)                                                                             \
    {                                                                                              \
        {0}, .help = (title)                                                                       \
    }
#define BY(action, by) .act_by = (action), .amount = (by)

static const Binding bindings[] = {
    HEADING("Survey"),
    {{'O', '6'},
     "overview: the costliest transposes, and why they stay",
     .act = overview_toggle,
     .need = NEED_SURVEY},
    {{'F'}, "follow an axis: mark it in every shape up and down", .act = action_follow_axis},
    {{'}'}, "next, previous op with that axis", BY(action_along_axis, 1)},
    {{'{'}, BY(action_along_axis, -1)},

    HEADING("Rewrite"),
    {{INPUT_ENTER},
     "apply the selected rewrite; in Overview or History, go there",
     .act = action_accept},
    {{'*'}, "apply it to all alike transposes, as one step", .act = action_apply_alike},
    {{'n'}, "next, previous op where a rewrite applies", BY(action_next_match, 1)},
    {{'N'}, BY(action_next_match, -1)},
    {{'J'}, "select the next, previous rewrite", BY(action_select_rewrite, 1)},
    {{'K'}, BY(action_select_rewrite, -1)},
    {{'s'}, "make the driver's next rewrite", .command = "step"},
    {{'r'}, "run to a fixed point, cycle or breakpoint", .command = "run"},
    {{'u'}, "go back a step", .command = "undo"},
    {{'U', CONTROL('R')}, "go forward a step", .command = "redo"},
    {{'p'}, "choose patterns, benefits and the order", .act = panel_patterns},

    HEADING("Ask"),
    {{'w'}, "why patterns match here or not", .command_at_cursor = "why"},
    {{'o'}, "which step made this op", .command_at_cursor = "origin"},
    {{'c'}, "whether the last step kept the values", .command = "check"},
    {{'e'}, "try every order, and adopt an outcome", .command = "explore"},
    {{'B'}, "find the fewest transposed bytes", .command = "best"},
    {{'b'},
     "set or delete a breakpoint on the op; in Rewrites, on the pattern",
     .act = action_toggle_breakpoint},
    {{'D'}, "show the driver's next step and worklist", BY(action_switch, SWITCH_DRIVER)},

    HEADING("Move"),
    {{'j', INPUT_DOWN}, "down, up; in Graph, along an edge", BY(action_move_down, 1)},
    {{'k', INPUT_UP}, BY(action_move_down, -1)},
    {{'h', INPUT_LEFT},
     "to a neighbour; in Text, sideways; in Overview, within the group",
     BY(action_move_right, -1)},
    {{'l', INPUT_RIGHT}, BY(action_move_right, 1)},
    {{INPUT_PAGE_DOWN, CONTROL('F')}, "a page down", BY(action_page, 1)},
    {{INPUT_PAGE_UP, CONTROL('B')}, "a page up", BY(action_page, -1)},
    {{'g', INPUT_HOME}, "first, last", BY(action_move_down, -ALL_THE_WAY)},
    {{'G', INPUT_END}, BY(action_move_down, ALL_THE_WAY)},
    {{'t'}, "next, previous transpose", BY(action_next_transpose, 1)},
    {{'T'}, BY(action_next_transpose, -1)},
    {{'/'}, "search for a text or a source location, or go to an address", BY(action_search, 0)},
    {{';'}, "next, previous op with that text", BY(action_search, 1)},
    {{','}, BY(action_search, -1)},
    {{'>'}, "enter a region or a call", .act = cursor_enter},
    {{'<', INPUT_BACKSPACE}, "leave it", .act = cursor_leave},
    {{'f'}, "choose a function", .act = panel_functions},

    HEADING("View"),
    {{INPUT_TAB}, "next, previous pane", BY(action_next_pane, 1)},
    {{INPUT_BACK_TAB}, BY(action_next_pane, -1)},
    {{'1'}, "Graph, Text, Rewrites, Preview, History", BY(action_focus, PANE_GRAPH)},
    {{'2'}, BY(action_focus, PANE_TEXT)},
    {{'3'}, BY(action_focus, PANE_REWRITES)},
    {{'4'}, BY(action_focus, PANE_PREVIEW)},
    {{'5'}, BY(action_focus, PANE_HISTORY)},
    {{'z'}, "zoom on the pane", BY(action_switch, SWITCH_ZOOM)},
    {{']'}, "scroll the preview down, up", BY(action_scroll_preview, 1)},
    {{'['}, BY(action_scroll_preview, -1)},
    {{'a'}, "show the graph as the rewrite would leave it", BY(action_switch, SWITCH_AFTER)},
    {{'v'}, "compact or boxed graph", BY(action_switch, SWITCH_COMPACT)},
    {{'x'}, "hide or show constants", BY(action_switch, SWITCH_CONSTANTS)},
    {{'W'}, "wrap the text", BY(action_switch, SWITCH_WRAP)},
    {{INPUT_ESCAPE}, "back to the plain view", .act = action_back},
    {{CONTROL('L')}, "draw the screen afresh", .act = redraw},

    HEADING("History"),
    {{'d'}, "show what the selected step changed, or all since the base", .act = action_diff},
    {{'='}, "make the selected step the base, or no longer", .act = action_set_base},
    {{'m'}, "name the current step", .prompt = "mark "},
    {{'#'}, "add a note to it", .prompt = "note "},

    HEADING("Session"),
    {{':'}, "type a command; tab completes, and `help` lists them", .prompt = ""},
    {{'S'}, "save the module to a file", .prompt = "write "},
    {{'A'}, "in a lesson, answer its question", .prompt = "answer ", .need = NEED_LESSON},
    {{'L'}, "in a lesson, read it again", .act = lesson_show, .need = NEED_LESSON},
    {{'H'}, "in a lesson, get a hint", .act = lesson_hint, .need = NEED_LESSON},
    {{' '}, "under replay --watch, play the next line", .act = guide_play, .need = NEED_SCRIPT},
    {{INPUT_CANCEL}, "stop a long command", .act = explain_cancel},
    {{'?'}, "this list", .act = show_help},
    {{'q'}, "quit; `permscope resume` comes back", .act = action_quit},
};

static const char legend[] = "  ┏━┓ the cursor    ╔═╗ a transpose, with its permutation\n"
                             "  ◆ a rewrite applies    ● a breakpoint    ! not valid\n"
                             "  The selected rewrite:  − erases    ± replaces    + adds\n"
                             "  ↑ %0 and ↓ %0 stand for ops that are far away.\n"
                             "  On the border, « » mark boxes and ← → wires that lie beyond it.\n"
                             "  1x‹3›x8 marks the axis that is followed.\n"
                             "  A click selects, one more click applies, and the wheel moves.\n";

/* The overview tells what the command `transposes` does, which a lesson may keep back. */
static bool may_survey(const Screen *screen)
{
    const LessonAttempt *attempt = screen->setup->attempt;
    Span rest;
    return !attempt || attempt->passed ||
           (!attempt->asking && !command_list_holds(attempt->lesson->forbidden,
                                                    command_find(SPAN("transposes"), &rest), ""));
}

static bool is_available(const Screen *screen, const Binding *binding)
{
    return binding->need == NEED_LESSON   ? screen->setup->attempt != NULL
           : binding->need == NEED_SURVEY ? may_survey(screen)
           : binding->need == NEED_SCRIPT ? screen->setup->watch != NULL
                                          : true;
}

void keymap_press(Screen *screen, int key)
{
    const Binding *binding = bindings, *const end = bindings + COUNT_OF(bindings);
    while (binding < end && (!key || (binding->keys[0] != key && binding->keys[1] != key)))
        binding++;
    if (binding == end || !is_available(screen, binding))
        screen_say(screen, "that key does nothing here; ? lists the keys");
    else if (binding->command)
        screen_command(screen, "%s", binding->command);
    else if (binding->command_at_cursor)
        screen_command_at(screen, binding->command_at_cursor, screen->cursor);
    else if (binding->prompt)
        action_prompt(screen, binding->prompt);
    else if (binding->act)
        binding->act(screen);
    else
        binding->act_by(screen, binding->amount);
}

static void print_key(Buffer *out, int key)
{
    static const struct {
        int key;
        const char *name;
    } names[] = {
        {INPUT_ENTER, "enter"}, {INPUT_TAB, "tab"},      {INPUT_BACK_TAB, "shift-tab"},
        {INPUT_ESCAPE, "esc"},  {' ', "space"},          {INPUT_BACKSPACE, "backspace"},
        {INPUT_UP, "up"},       {INPUT_DOWN, "down"},    {INPUT_LEFT, "left"},
        {INPUT_RIGHT, "right"}, {INPUT_PAGE_UP, "pgup"}, {INPUT_PAGE_DOWN, "pgdn"},
        {INPUT_HOME, "home"},   {INPUT_END, "end"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].key == key) {
            buffer_add_text(out, names[i].name);
            return;
        }
    buffer_printf(out, "%s%c", key < ' ' ? "ctrl-" : "", key < ' ' ? key + 'a' - 1 : key);
}

/* The keys of a row and of those that join it: the first of each, then the second. */
static void print_keys(Buffer *out, size_t row)
{
    const size_t start = out->length;
    for (size_t column = 0; column < COUNT_OF(bindings[0].keys); column++)
        for (size_t i = row; i < COUNT_OF(bindings) && (i == row || !bindings[i].help); i++)
            if (bindings[i].keys[column]) {
                buffer_add_text(out, out->length > start ? " " : "");
                print_key(out, bindings[i].keys[column]);
            }
}

static void print_help(Buffer *out, const Binding *binding)
{
    buffer_add_text(out, binding->help);
    if (binding->command)
        buffer_printf(out, " (`%s`)", binding->command);
    if (binding->command_at_cursor)
        buffer_printf(out, " (`%s ADDR`)", binding->command_at_cursor);
}

void keymap_print(Buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        const Binding *binding = &bindings[i];
        if (!binding->keys[0]) {
            buffer_printf(out, "\n### %s\n\n| keys | what they do |\n| --- | --- |\n",
                          binding->help);
        } else if (binding->help) {
            buffer_add_text(out, "| `");
            print_keys(out, i);
            buffer_add_text(out, "` | ");
            print_help(out, binding);
            buffer_add_text(out, " |\n");
        }
    }
}

static void show_help(Screen *screen)
{
    enum { KEY_COLUMNS = 18 };
    Popup popup = {.title = "Keys"};
    Canvas *rows = &popup.rows;
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        const Binding *binding = &bindings[i];
        if (!binding->keys[0]) {
            canvas_printf(rows, STYLE_BOLD, "%s%s\n", i ? "\n" : "", binding->help);
        } else if (binding->help && is_available(screen, binding)) {
            print_keys(&text, i);
            canvas_printf(rows, INK_ACCENT | STYLE_BOLD, "  %-*s", KEY_COLUMNS - 2,
                          buffer_text(&text));
            buffer_truncate(&text, 0);
            print_help(&text, binding);
            canvas_wrap(rows, INK_PLAIN, buffer_span(&text), KEY_COLUMNS,
                        popup_room(&screen->terminal));
            canvas_text(rows, INK_PLAIN, "\n");
            buffer_truncate(&text, 0);
        }
    }
    canvas_text(rows, STYLE_BOLD, "\nIn the graph\n");
    canvas_text(rows, INK_PLAIN, legend);
    popup_run(&screen->terminal, &popup, "?");
    popup_free(&popup);
    buffer_free(&text);
}

static void redraw(__attribute__((unused)) Screen *screen)
{
    terminal_forget();
}

static void explain_cancel(Screen *screen)
{
    screen_say(screen, "nothing is running; q quits");
}

static const char *hints_of_pane(Screen *screen)
{
    if (screen_question(screen))
        return "j/k move  tab pane";
    if (screen->focus == PANE_HISTORY)
        return "enter go there  d diff  = base  m mark  # note  esc back";
    if (screen->focus == PANE_OVERVIEW) {
        const TransposeGroup *group = overview_selected(screen);
        return !group                               ? "esc back  u undo"
               : blockers_way_out(&group->blockers) ? "enter go there  * apply to all  u undo  esc "
                                                      "back  B best  h/l in the group  w why"
                                                    : "enter go there  j/k select  u undo  esc "
                                                      "back  B best  h/l in the group  w why";
    }
    const Next *next = screen_catalogue(screen) ? NULL : tool_next(screen);
    if (next && next->kind == NEXT_END)
        return "u undo  :bisect culprit  :reduce shrink  :detach catalogue  o origin  tab pane";
    if (!screen_catalogue(screen))
        return "s step  r run  u undo  :bisect culprit  b break  n go to next  a after  tab pane";
    if (screen->shows_driver)
        return "s step  r run  u undo  b break  D close";
    if (screen->preview.candidate.pattern && match_search_answer(screen) == MATCH_NOWHERE)
        return "enter apply  u undo  O overview  p patterns  w why  tab pane  J/K select  "
               "F follow axis  a after  / search  z zoom";
    if (screen->preview.candidate.pattern)
        return "enter apply  n next match  u undo  * all alike  O overview  s step  w why  "
               "tab pane  J/K select  F follow axis  a after  r run  p patterns  e explore  "
               "B best  / search  z zoom";
    if (match_search_answer(screen) == MATCH_SOMEWHERE)
        return "n next match  O overview  u undo  s step  r run  w why  tab pane  t transpose  "
               "F follow axis  p patterns";
    if (screen->session->history.current->cost.transposes && !screen->setup->attempt)
        return "B best  O overview  p patterns  u undo  w why  F follow axis  t transpose";
    return "u undo  w why  tab pane  F follow axis  p patterns";
}

void keymap_draw_hints(Screen *screen, Canvas *canvas)
{
    const char *last = screen->message.length ? "? help" : ": command  ? help  q quit";
    const int width = screen->terminal.width, room = width - (int)strlen(last) - 2;
    hints_draw(canvas, guide_has_more(screen) ? "space play next" : "", room);
    hints_draw(canvas, screen_question(screen) ? "A answer" : "", room);
    const LessonAttempt *attempt = screen->setup->attempt;
    hints_draw(canvas, !attempt ? "" : attempt->passed ? "L lesson" : "H hint  L lesson", room);
    const bool marks_axis = screen->axis.path.stops.count && screen->focus != PANE_OVERVIEW;
    hints_draw(canvas, marks_axis ? "} along the axis  esc unmark" : "", room);
    hints_draw(canvas, hints_of_pane(screen), room);
    hints_draw(canvas, last, width);
}
