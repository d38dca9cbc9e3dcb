/* Runs the built program on a pseudo-terminal, and reads its screen through libvterm:
 *
 *     Tty *tty = TTY_START(folder, 80, 24, .arguments = WORDS("a.mlir"));
 *     tty_type(tty, "s");
 *     assert_shows(tty, "step 1 of 1");
 *
 * Nothing sleeps: a test waits for what it expects, and fails at a deadline. */
#pragma once

#include <vterm.h>

#include "core/base/buffer.h"
#include "tests/support/program.h"

/* As xterm sends them in application mode. */
#define TTY_UP "\033OA"
#define TTY_DOWN "\033OB"
#define TTY_RIGHT "\033OC"
#define TTY_LEFT "\033OD"

typedef struct Tty {
    VTerm *emulator;
    VTermScreen *screen;
    int master;
    pid_t child;
    int width, height;
    bool on_alternate_screen, shows_cursor;
    Buffer text;
    Buffer output; /* every byte that the program wrote */
    size_t held_back;
} Tty;

typedef struct TtyPlace {
    int x, y;
} TtyPlace;

Tty *tty_start(Folder *folder, int width, int height, const ProgramCall *call);
#define TTY_START(folder, width, height, ...)                                                      \
    tty_start(folder, width, height, &(ProgramCall){__VA_ARGS__})
/* Waits for the program to end, frees the terminal, and returns the exit status. */
int tty_finish(Tty *tty);

void tty_type(Tty *tty, const char *keys);
void tty_click(Tty *tty, TtyPlace place);
void tty_wheel_down(Tty *tty, TtyPlace place);
void tty_resize(Tty *tty, int width, int height);

/* Takes in what the program writes within that time. False if it writes nothing. */
bool tty_read(Tty *tty, int milliseconds);
/* Whether the cursor is where the program leaves it after a whole frame. */
bool tty_frame_is_whole(const Tty *tty);
/* A line for each row. It is valid until the next call. */
const char *tty_text(Tty *tty);
VTermScreenCell tty_cell(const Tty *tty, TtyPlace place);
/* Waits for `text`, and gives the cell where it starts. */
TtyPlace tty_find(Tty *tty, const char *text);

#define assert_shows(tty, text) tty_await(tty, text, true, __FILE__, __LINE__)
#define assert_hides(tty, text) tty_await(tty, text, false, __FILE__, __LINE__)
void tty_await(Tty *tty, const char *text, bool wanted, const char *file, int line);

#define EXAMPLE(name) (PERMSCOPE_SOURCE_DIR "/share/examples/" name)
/* Opens the file on the screen, and waits for the first frame. */
Tty *tty_open(Folder *folder, int width, int height, const char *path);
/* Types the keys, then waits for the text. */
#define assert_keys_show(tty, keys, text) (tty_type(tty, keys), assert_shows(tty, text))
#define assert_keys_hide(tty, keys, text) (tty_type(tty, keys), assert_hides(tty, text))
/* Presses q, and checks that the program ends well. */
void tty_quit(Tty *tty);
