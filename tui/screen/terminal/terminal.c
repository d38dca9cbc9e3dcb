#include "tui/screen/terminal/terminal.h"

#include <curses.h>
#include <poll.h>
#include <signal.h>
#include <termcap.h>
#include <time.h>
#include <unistd.h>

#include "tui/progress_line.h"

enum { ESCAPE_DELAY_MS = 25, MOST_AHEAD = 16 };

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};
static const int fatal_signals[] = {SIGALRM, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

typedef struct TerminalState {
    SCREEN *screen;
    Charset charset;
    bool coloured;
    Event ahead[MOST_AHEAD]; /* read and not yet given out, the next one last */
    int ahead_count;
    struct sigaction former[NSIG];
} TerminalState;

/* Signal handlers can reach nothing else. */
static volatile sig_atomic_t cancelled, closed;

static void note_signal(int number)
{
    if (number == SIGINT)
        cancelled = 1;
    else
        closed = 1;
    /* Work that does not ask whether to go on is ended after all; the log is safe from that. */
    if (closed)
        alarm(1);
}

static bool notices_closing(void)
{
    if (closed)
        alarm(0);
    return closed;
}

static void give_back_and_die(int number)
{
    endwin(); // NOLINT(bugprone-signal-handler): the program ends either way
    raise(number);
}

static void catch_signals(TerminalState *state)
{
    const struct sigaction stopping = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    const struct sigaction fatal = {.sa_handler = give_back_and_die, .sa_flags = (int)SA_RESETHAND};
    cancelled = 0;
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++)
        sigaction(stopping_signals[i], &stopping, &state->former[stopping_signals[i]]);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &fatal, &state->former[fatal_signals[i]]);
}

static void release_signals(const TerminalState *state)
{
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++)
        sigaction(stopping_signals[i], &state->former[stopping_signals[i]], NULL);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &state->former[fatal_signals[i]], NULL);
}

/* Of 256 colours and of 8. The former are mid tones, which read on white and on black. */
static const short palette[INK_COUNT][2] = {
    [INK_PLAIN] = {-1, -1},
    [INK_FAINT] = {244, -1},
    [INK_ACCENT] = {33, COLOR_CYAN},
    [INK_VALUE] = {31, COLOR_CYAN},
    [INK_TYPE] = {66, -1},
    [INK_LITERAL] = {130, -1},
    [INK_TRANSPOSE] = {134, COLOR_MAGENTA},
    [INK_MATCH] = {166, COLOR_GREEN},
    [INK_ADDED] = {28, COLOR_GREEN},
    [INK_REMOVED] = {167, COLOR_RED},
    [INK_WARNING] = {136, COLOR_YELLOW},
    [INK_AXIS] = {33, COLOR_CYAN},
    {166, COLOR_RED},
    {28, COLOR_GREEN},
    {163, COLOR_MAGENTA},
    {136, COLOR_YELLOW},
    {30, COLOR_BLUE},
    {99, -1},
    {95, -1},
};

static bool start_colours(void)
{
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR)
        return false;
    for (int ink = 1; ink < INK_COUNT; ink++)
        init_pair((short)ink, palette[ink][COLORS < 256], -1);
    return true;
}

static void take_size(Terminal *terminal)
{
    terminal->width = COLS;
    terminal->height = LINES;
}

static bool can_move_cursor(void)
{
    return tgetent(NULL, getenv("TERM") ? getenv("TERM") : "dumb") > 0 && tigetstr("cup");
}

bool terminal_open(Terminal *terminal, Buffer *error)
{
    TerminalState *state = memory_zeroed(1, sizeof *state);
    *terminal = (Terminal){.state = state};
    progress_line_clear();
    catch_signals(state);
    state->screen = can_move_cursor() ? newterm(NULL, stdout, stdin) : NULL;
    if (!state->screen) {
        buffer_add_text(error, "this terminal cannot show the screen; check TERM, or use batch");
        terminal_close(terminal);
        return false;
    }
    state->charset = charset_of_locale();
    state->coloured = start_colours();
    cbreak();
    noecho();
    noqiflush();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    /* Until it has been suspended once, ncurses flushes after each move of the cursor. */
    endwin();
    refresh();
    take_size(terminal);
    return true;
}

void terminal_close(Terminal *terminal)
{
    TerminalState *state = terminal->state;
    if (state->screen) {
        endwin();
        delscreen(state->screen);
    }
    release_signals(state);
    free(state);
    terminal->state = NULL;
}

Canvas terminal_backdrop(const Terminal *terminal)
{
    Canvas frame = {0};
    if (terminal->paint)
        terminal->paint(terminal->context, &frame);
    return frame;
}

static void show_cell(const TerminalState *state, int x, int y, Cell cell)
{
    const char32_t glyph = state->charset == CHARSET_UTF8 ? cell.glyph : glyph_in_ascii(cell.glyph);
    /* A character without width would pull the rest of its row to the left. */
    const wchar_t text[] = {glyph < 0x7F || wcwidth((wchar_t)glyph) > 0 ? (wchar_t)glyph : L'?', 0};
    const attr_t emphases = (cell.style & STYLE_BOLD ? A_BOLD : 0) |
                            (cell.style & STYLE_UNDERLINE ? A_UNDERLINE : 0) |
                            (cell.style & STYLE_REVERSE ? A_REVERSE : 0);
    cchar_t character;
    setcchar(&character, text, emphases, (short)(state->coloured ? cell.style & INK_MASK : 0),
             NULL);
    mvadd_wch(y, x, &character);
}

static void show_rows(const TerminalState *state, const Canvas *rows, int top)
{
    move(top, 0);
    clrtobot();
    for (int y = 0; top + y < LINES; y++)
        for (int x = 0; x < int_min(COLS, canvas_row_width(rows, y)); x++) {
            const Cell cell = canvas_cell(rows, x, y);
            if (cell.glyph != GLYPH_COVERED && (cell.glyph != ' ' || cell.style > INK_MASK))
                show_cell(state, x, top + y, cell);
        }
}

/* ncurses ignores Ctrl-Z while it draws. Blocked, the signal waits for it instead. */
static void flush_frame(void)
{
    sigset_t suspend, former;
    sigemptyset(&suspend);
    sigaddset(&suspend, SIGTSTP);
    sigprocmask(SIG_BLOCK, &suspend, &former);
    refresh();
    sigprocmask(SIG_SETMASK, &former, NULL);
}

void terminal_show(Terminal *terminal, Canvas *frame, bool caret)
{
    show_rows(terminal->state, frame, 0);
    curs_set(caret);
    move(caret ? frame->y : 0, caret ? frame->x : 0);
    flush_frame();
    canvas_free(frame);
}

void terminal_show_last_row(Terminal *terminal, Canvas *row)
{
    show_rows(terminal->state, row, LINES - 1);
    move(0, 0);
    flush_frame();
    canvas_free(row);
}

void terminal_forget(void)
{
    clearok(curscr, TRUE);
}

/* One KEY_MOUSE stands for all that came in a burst, and ncurses hands them out last first. */
static Event mouse_event(TerminalState *state)
{
    for (MEVENT mouse; state->ahead_count < MOST_AHEAD && getmouse(&mouse) == OK;) {
        const int key = mouse.bstate & BUTTON1_PRESSED   ? INPUT_CLICK
                        : mouse.bstate & BUTTON4_PRESSED ? INPUT_WHEEL_UP
                        : mouse.bstate & BUTTON5_PRESSED ? INPUT_WHEEL_DOWN
                                                         : INPUT_REDRAW;
        state->ahead[state->ahead_count++] = (Event){key, mouse.x, mouse.y};
    }
    return state->ahead_count ? state->ahead[--state->ahead_count] : (Event){.key = INPUT_REDRAW};
}

static Event special_event(TerminalState *state, wint_t code)
{
    static const int keys[][2] = {
        {KEY_UP, INPUT_UP},         {KEY_DOWN, INPUT_DOWN},     {KEY_LEFT, INPUT_LEFT},
        {KEY_RIGHT, INPUT_RIGHT},   {KEY_PPAGE, INPUT_PAGE_UP}, {KEY_NPAGE, INPUT_PAGE_DOWN},
        {KEY_HOME, INPUT_HOME},     {KEY_END, INPUT_END},       {KEY_DC, INPUT_DELETE},
        {KEY_BTAB, INPUT_BACK_TAB}, {KEY_ENTER, INPUT_ENTER},   {KEY_BACKSPACE, INPUT_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] == (int)code)
            return (Event){.key = keys[i][1]};
    return code == KEY_MOUSE ? mouse_event(state) : (Event){.key = INPUT_REDRAW};
}

/* In another locale get_wch takes the keys after a byte that it cannot decode for part of it. */
static int read_key(const TerminalState *state, wint_t *code)
{
    if (state->charset == CHARSET_UTF8)
        return get_wch(code);
    const int byte = getch();
    *code = (wint_t)byte;
    return byte == ERR ? ERR : byte > INPUT_BACKSPACE ? KEY_CODE_YES : OK;
}

static Event take_event(TerminalState *state)
{
    if (notices_closing())
        return (Event){.key = INPUT_CLOSED};
    if (terminal_take_interrupt())
        return (Event){.key = INPUT_CANCEL};
    wint_t code = 0;
    const int kind = read_key(state, &code);
    if (kind == ERR)
        return (Event){.key = INPUT_TIMEOUT};
    if (kind == KEY_CODE_YES)
        return special_event(state, code);
    return (Event){.key = code == '\r' ? INPUT_ENTER : code == '\b' ? INPUT_BACKSPACE : (int)code};
}

/* Signals are blocked from the look for an event until the wait, or one between them is missed. */
static Event wait_for_event(TerminalState *state, int milliseconds)
{
    sigset_t blocked, former;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGWINCH);
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++)
        sigaddset(&blocked, stopping_signals[i]);
    sigprocmask(SIG_BLOCK, &blocked, &former);
    const struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    Event event = take_event(state);
    if (event.key == INPUT_TIMEOUT &&
        ppoll(&keyboard, 1, milliseconds == WAIT_FOREVER ? NULL : &limit, &former) != 0) {
        closed |= (keyboard.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
        event = take_event(state);
        event.key = event.key == INPUT_TIMEOUT ? INPUT_REDRAW : event.key;
    }
    sigprocmask(SIG_SETMASK, &former, NULL);
    return event;
}

Event terminal_read(Terminal *terminal, int milliseconds)
{
    TerminalState *state = terminal->state;
    const Event event = state->ahead_count ? state->ahead[--state->ahead_count]
                                           : wait_for_event(state, milliseconds);
    take_size(terminal);
    return event;
}

void terminal_unread(Terminal *terminal, Event event)
{
    TerminalState *state = terminal->state;
    state->ahead[state->ahead_count++] = event;
}

bool terminal_has_input(Terminal *terminal)
{
    const Event event = terminal_read(terminal, 0);
    /* Ctrl-C stays an interrupt, for the work that it is meant to stop. */
    if (event.key == INPUT_CANCEL)
        cancelled = 1;
    else if (event.key != INPUT_TIMEOUT)
        terminal_unread(terminal, event);
    return event.key != INPUT_TIMEOUT;
}

bool terminal_is_interrupted(void)
{
    return notices_closing() || cancelled;
}

bool terminal_take_interrupt(void)
{
    const bool was_cancelled = cancelled;
    cancelled = 0;
    return was_cancelled;
}

int64_t terminal_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
