#include "tests/support/tty.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/testing.h"
#include "tui/screen/terminal/terminal.h"

enum { DEADLINE_MS = 20000, WHEEL_DOWN_BUTTON = 65 };

static int note_property(VTermProp property, VTermValue *value, void *context)
{
    Tty *tty = context;
    if (property == VTERM_PROP_ALTSCREEN)
        tty->on_alternate_screen = value->boolean;
    else if (property == VTERM_PROP_CURSORVISIBLE)
        tty->shows_cursor = value->boolean;
    return 1;
}

static struct winsize size_of(const Tty *tty)
{
    return (struct winsize){.ws_row = (unsigned short)tty->height,
                            .ws_col = (unsigned short)tty->width};
}

Tty *tty_start(Folder *folder, int width, int height, const ProgramCall *call)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = note_property};
    Tty *tty = memory_zeroed(1, sizeof *tty);
    *tty = (Tty){.emulator = vterm_new(height, width), .width = width, .height = height};
    vterm_set_utf8(tty->emulator, 1);
    tty->screen = vterm_obtain_screen(tty->emulator);
    vterm_screen_set_callbacks(tty->screen, &callbacks, tty);
    vterm_screen_enable_altscreen(tty->screen, 1);
    vterm_screen_reset(tty->screen, 1);
    const struct winsize size = size_of(tty);
    tty->child = forkpty(&tty->master, NULL, NULL, &size);
    assert_true(tty->child >= 0);
    if (tty->child == 0) {
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        setenv("TERM", "xterm-256color", 1);
        setenv("LC_ALL", "C.UTF-8", 1);
        unsetenv("NO_COLOR");
        unsetenv("LINES");
        unsetenv("COLUMNS");
        program_become(folder, call);
    }
    return tty;
}

bool tty_read(Tty *tty, int milliseconds)
{
    char bytes[1 << 16];
    struct pollfd output = {.fd = tty->master, .events = POLLIN};
    const ssize_t count =
        poll(&output, 1, milliseconds) > 0 ? read(tty->master, bytes, sizeof bytes) : 0;
    if (count <= 0)
        return false;
    /* libvterm 0.1 takes a character that is cut in two for bad ones, so the end is held back. */
    const size_t start = tty->output.length - tty->held_back;
    buffer_add(&tty->output, (Span){bytes, (size_t)count});
    size_t end = tty->output.length;
    while (end > start && tty->output.data[end - 1] & 0x80)
        end--;
    tty->held_back = tty->output.length - end;
    vterm_input_write(tty->emulator, tty->output.data + start, end - start);
    return true;
}

int tty_finish(Tty *tty)
{
    while (tty_read(tty, DEADLINE_MS))
        continue;
    struct pollfd output = {.fd = tty->master};
    if (poll(&output, 1, 0) == 0)
        kill(tty->child, SIGKILL);
    const int status = program_wait(tty->child);
    close(tty->master);
    vterm_free(tty->emulator);
    buffer_free(&tty->text);
    buffer_free(&tty->output);
    free(tty);
    return status;
}

void tty_type(Tty *tty, const char *keys)
{
    assert_int_equal(write(tty->master, keys, strlen(keys)), strlen(keys));
}

static void send_mouse(Tty *tty, int button, TtyPlace place, char end)
{
    char report[40];
    snprintf(report, sizeof report, "\033[<%d;%d;%d%c", button, place.x + 1, place.y + 1, end);
    tty_type(tty, report);
}

void tty_click(Tty *tty, TtyPlace place)
{
    send_mouse(tty, 0, place, 'M');
    send_mouse(tty, 0, place, 'm');
}

void tty_wheel_down(Tty *tty, TtyPlace place)
{
    send_mouse(tty, WHEEL_DOWN_BUTTON, place, 'M');
}

void tty_resize(Tty *tty, int width, int height)
{
    tty->width = width;
    tty->height = height;
    vterm_set_size(tty->emulator, height, width);
    const struct winsize size = size_of(tty);
    assert_int_equal(ioctl(tty->master, TIOCSWINSZ, &size), 0);
}

bool tty_frame_is_whole(const Tty *tty)
{
    VTermPos cursor;
    vterm_state_get_cursorpos(vterm_obtain_state(tty->emulator), &cursor);
    return tty->on_alternate_screen && !tty->shows_cursor && !cursor.row && !cursor.col;
}

VTermScreenCell tty_cell(const Tty *tty, TtyPlace place)
{
    VTermScreenCell cell = {0};
    vterm_screen_get_cell(tty->screen, (VTermPos){place.y, place.x}, &cell);
    return cell;
}

const char *tty_text(Tty *tty)
{
    buffer_truncate(&tty->text, 0);
    for (int y = 0; y < tty->height; y++) {
        const size_t start = tty->text.length, room = (size_t)tty->width * 8;
        const size_t length = vterm_screen_get_text(tty->screen, buffer_extend(&tty->text, room),
                                                    room, (VTermRect){y, y + 1, 0, tty->width});
        buffer_truncate(&tty->text, start + length);
        buffer_add_char(&tty->text, '\n');
    }
    return buffer_text(&tty->text);
}

/* Half a frame may lack a text that the whole one has, and hold rows of the one before. */
void tty_await(Tty *tty, const char *text, bool wanted, const char *file, int line)
{
    const int64_t deadline = terminal_milliseconds() + DEADLINE_MS;
    while (terminal_milliseconds() < deadline &&
           ((strstr(tty_text(tty), text) != NULL) != wanted ||
            (!tty->shows_cursor && !tty_frame_is_whole(tty))) &&
           tty_read(tty, DEADLINE_MS))
        continue;
    check_contains(tty_text(tty), text, wanted, file, line);
}

TtyPlace tty_find(Tty *tty, const char *text)
{
    assert_shows(tty, text);
    const char *screen = tty_text(tty), *found = strstr(screen, text);
    TtyPlace place = {0};
    for (const char *at = screen; found && at < found; at++)
        place = *at == '\n' ? (TtyPlace){0, place.y + 1}
                            : (TtyPlace){place.x + ((*at & 0xC0) != 0x80), place.y};
    return place;
}

Tty *tty_open(Folder *folder, int width, int height, const char *path)
{
    Tty *tty = TTY_START(folder, width, height, .arguments = WORDS(path));
    assert_shows(tty, "step 0 of 0");
    return tty;
}

void tty_quit(Tty *tty)
{
    tty_type(tty, "q");
    assert_int_equal(tty_finish(tty), 0);
}
