/* The terminal, through ncurses: it shows canvases and gives events. Only one is open at a time.
 * It is given back on terminal_close, on Ctrl-Z and on any signal that ends the program. */
#pragma once

#include "core/view/canvas.h"

/* A key is a character, or one of these. */
enum {
    INPUT_CANCEL = 3, /* Ctrl-C */
    INPUT_TAB = '\t',
    INPUT_ENTER = '\n',
    INPUT_ESCAPE = 27,
    INPUT_BACKSPACE = 127,
    INPUT_UP = 0x110000,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_DELETE,
    INPUT_BACK_TAB,
    INPUT_CLICK,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
    INPUT_REDRAW,  /* a resize, or a key that means nothing */
    INPUT_TIMEOUT, /* nothing came */
    INPUT_CLOSED,  /* the terminal has gone, or the program is told to end; it repeats */
};

#define CONTROL(letter) ((letter)&0x1F)

enum { WAIT_FOREVER = -1 };

typedef struct Event {
    int key;
    int x, y; /* of the mouse */
} Event;

typedef struct Terminal {
    int width, height; /* as of the last event */
    /* Draws what lies under popups and prompts; may be NULL. */
    void (*paint)(void *context, Canvas *frame);
    void *context;
    struct TerminalState *state;
} Terminal;

/* False, with the cause in `error`, if this kind of terminal cannot show a screen. */
bool terminal_open(Terminal *terminal, Buffer *error);
void terminal_close(Terminal *terminal);

/* A new frame with the backdrop painted on it. */
Canvas terminal_backdrop(const Terminal *terminal);
/* Shows the frame and frees it. With `caret`, the terminal's cursor stands at its pen. */
void terminal_show(Terminal *terminal, Canvas *frame, bool caret);
/* Shows one row in place of the frame's last, and frees it. */
void terminal_show_last_row(Terminal *terminal, Canvas *row);
/* Makes the next frame repaint every cell. */
void terminal_forget(void);

Event terminal_read(Terminal *terminal, int milliseconds);
/* Makes it the next event again. */
void terminal_unread(Terminal *terminal, Event event);
/* Whether terminal_read would return at once. */
bool terminal_has_input(Terminal *terminal);
/* Whether Ctrl-C has been pressed since the last event, or the program is told to end. */
bool terminal_is_interrupted(void);
/* Whether Ctrl-C has been pressed. It then gives no event, having done its work. */
bool terminal_take_interrupt(void);
/* On a clock that never goes back. */
int64_t terminal_milliseconds(void);
