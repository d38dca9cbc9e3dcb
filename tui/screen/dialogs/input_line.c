#include "tui/screen/dialogs/input_line.h"

#include "tui/screen/state/message.h"
#include "tui/screen/terminal/prompt.h"

enum { MOST_CHOICE_ROWS = 6 };

static void draw_choices(Canvas *frame, const Terminal *terminal, Span choices)
{
    Canvas list = {0};
    canvas_wrap(&list, INK_VALUE, choices, 0, terminal->width - 2);
    const int rows = int_min(canvas_height(&list), MOST_CHOICE_ROWS);
    const Rect area = {0, terminal->height - 1 - rows, terminal->width, rows};
    canvas_fill(frame, (Rect){0, area.y - 1, area.width, rows > 0}, U'─', INK_FAINT);
    canvas_copy(frame, area, &list, -1, 0);
    if (canvas_height(&list) > rows)
        canvas_put(frame, area.width - 1, terminal->height - 2, U'…', STYLE_BOLD);
    canvas_free(&list);
}

/* During a search of the history, libedit puts the pattern on a second line. */
static void draw_line(Screen *screen, Span line, size_t caret, Span choices)
{
    Terminal *terminal = &screen->terminal;
    Canvas frame = terminal_backdrop(terminal), row = {0};
    draw_choices(&frame, terminal, choices);
    canvas_text(&row, STYLE_BOLD, screen->sigil);
    const int x = row.x + text_width((Span){line.data, caret});
    for (Span piece; span_split(&line, '\n', &piece);)
        canvas_printf(&row, INK_PLAIN, "%.*s ", SPAN_ARG(piece));
    const int left = int_max(x + 2 - terminal->width, 0);
    canvas_copy(&frame, (Rect){0, terminal->height - 1, terminal->width, 1}, &row, left, 0);
    canvas_move(&frame, x - left, terminal->height - 1);
    terminal_show(terminal, &frame, true);
    canvas_free(&row);
}

/* 0 for a key that does no editing. */
static int editing_character(int key, Span line, size_t caret)
{
    static const int keys[][2] = {
        {INPUT_UP, CONTROL('P')},      {INPUT_DOWN, CONTROL('N')},
        {INPUT_LEFT, CONTROL('B')},    {INPUT_RIGHT, CONTROL('F')},
        {INPUT_HOME, CONTROL('A')},    {INPUT_END, CONTROL('E')},
        {INPUT_ESCAPE, EDITOR_CANCEL}, {INPUT_CANCEL, EDITOR_CANCEL},
        {INPUT_CLOSED, EDITOR_CANCEL}, {INPUT_BACKSPACE, CONTROL('H')},
    };
    if (!line.length && (key == INPUT_BACKSPACE || key == CONTROL('D')))
        return EDITOR_CANCEL;
    if (key == INPUT_DELETE)
        return caret < line.length ? CONTROL('D') : 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] == key)
            return keys[i][1];
    return key < INPUT_UP ? key : 0;
}

static int next_character(void *context, Span line, size_t caret, Span choices)
{
    Screen *screen = context;
    int character = 0;
    while (!character) {
        /* A paste is drawn once, at its end. */
        if (!terminal_has_input(&screen->terminal))
            draw_line(screen, line, caret, choices);
        const Event event = terminal_read(&screen->terminal, WAIT_FOREVER);
        character = editing_character(event.key, line, caret);
    }
    return character;
}

static void complete(void *context, Span before, Buffer *insertion, Buffer *choices)
{
    const Screen *screen = context;
    if (*screen->sigil == ':')
        prompt_complete(screen->session, before, insertion, choices);
}

Editor *screen_open_editor(Screen *screen)
{
    return editor_open(screen->setup->store, (EditorHooks){complete, next_character, screen});
}

bool screen_ask(Screen *screen, const char *sigil, const char *start, Buffer *line)
{
    screen->sigil = sigil;
    if (!screen->editor)
        screen_say(screen, "no prompt: the system has no pseudo-terminal to spare");
    return screen->editor && editor_read(screen->editor, start, line) == EDITOR_ACCEPTED;
}
