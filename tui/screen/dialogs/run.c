#include "tui/screen/dialogs/run.h"

#include "core/ir/address.h"
#include "core/view/syntax.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/followed_axis.h"
#include "tui/screen/state/message.h"
#include "tui/screen/state/positions.h"

enum {
    MOST_SHOWN_LINES = 20000,
    LONGEST_SHOWN_LINE = 1000,
    CONTINUATION_INDENT = 6,
};

static Style line_style(Span line)
{
    if (span_find(line, "error:"))
        return INK_REMOVED;
    return span_find(line, "warning:")          ? INK_WARNING
           : span_starts_with(line, "outcome ") ? STYLE_BOLD
                                                : INK_PLAIN;
}

/* A table's last column goes on under itself. */
static int continuation_of(Span line, int width)
{
    int indent = CONTINUATION_INDENT;
    for (int x = indent; x < (int)line.length && x < width * 2 / 3; x++)
        indent =
            line.data[x] != ' ' && line.data[x - 1] == ' ' && line.data[x - 2] == ' ' ? x : indent;
    return indent;
}

/* Prose is wrapped at `width`. With a width of 0 the text is MLIR. */
static void draw_text(Canvas *canvas, Span text, int width)
{
    for (Span line; canvas->y < MOST_SHOWN_LINES && span_split(&text, '\n', &line);) {
        line.length -= span_ends_with(line, "\r");
        const bool cut = line.length > LONGEST_SHOWN_LINE;
        line.length = cut ? LONGEST_SHOWN_LINE : line.length;
        if (width)
            canvas_wrap(canvas, line_style(line), line, continuation_of(line, width), width);
        else
            syntax_draw(canvas, line, SPAN(""));
        canvas_text(canvas, INK_FAINT, cut ? "…\n" : "\n");
    }
    canvas_text(canvas, INK_FAINT,
                text.length ? "… the rest is left out; batch prints it all\n" : "");
}

void screen_show_text(Screen *screen, const char *title, Span text)
{
    Popup popup = {.title = title};
    draw_text(&popup.rows, text, popup_room(&screen->terminal));
    popup_run(&screen->terminal, &popup, "");
    popup_free(&popup);
}

static Span first_line(Span text)
{
    Span line = {0};
    span_split(&text, '\n', &line);
    return line;
}

/* One line goes on the last row. So does a step's report, whose rest the preview has shown. */
static bool fits_last_row(const Screen *screen, const char *name, Span text, Status status)
{
    const Span line = first_line(text);
    if (status == STATUS_OK && span_is_any(span_of(name), "apply|repeat|step|undo|redo|goto"))
        return true;
    return span_trim(text).length <= line.length && text_width(line) < screen->terminal.width;
}

/* `drawing` is what the command drew; it is taken over. */
static void show_output(Screen *screen, Span line, Span text, Canvas *drawing, Status status)
{
    Span rest = {0};
    const Command *command = command_find(line, &rest);
    const char *name = command ? command->name : "";
    if (!canvas_height(drawing) && fits_last_row(screen, name, text, status)) {
        screen_say(screen, "%.*s", SPAN_ARG(first_line(text)));
        screen->message_warns = status != STATUS_OK;
        return;
    }
    Buffer title = {0};
    buffer_add(&title, line);
    const bool adopts = strcmp(name, "explore") == 0 && span_find(text, "\noutcome 1");
    Popup popup = {.title = buffer_text(&title),
                   .hint = adopts ? "1-9 adopt that outcome" : NULL,
                   .rows = *drawing};
    *drawing = (Canvas){0};
    const bool is_module = status == STATUS_OK && span_is_any(span_of(name), "print|extract");
    draw_text(&popup.rows, text, is_module ? 0 : popup_room(&screen->terminal));
    const int key = popup_run(&screen->terminal, &popup, adopts ? "123456789" : "");
    popup_free(&popup);
    if (key >= '1' && key <= '9')
        screen_command(screen, "adopt %c", key);
    buffer_free(&title);
}

Status screen_run_line(Screen *screen, const CommandLine *line)
{
    Session *session = screen->session;
    const Step *former = session->history.current;
    const uint64_t openings = session->openings, version = session->version;
    const OpRegistry *ops = session->options.context->ops;
    Buffer address = {0}, text = {0};
    if (screen->cursor)
        address_print(&address, screen->cursor);
    Canvas drawing = {0};
    const Output output = {
        .out = &text, .err = &text, .drawing = &drawing, .width = popup_room(&screen->terminal)};
    screen_start_progress(screen);
    const Status status = command_run(session, line, &output);
    terminal_take_interrupt();
    screen->epoch++;
    if (session->openings != openings || session->options.context->ops != ops) {
        listing_free(&screen->listing);
        positions_free(&screen->positions);
        followed_axis_stop(screen);
        history_view_free(&screen->history);
        cursor_start(screen);
    } else if (session->version != version && session->history.current != former) {
        cursor_follow(screen, former, buffer_span(&address));
    }
    cursor_set(screen, screen->cursor);
    Span words = {0};
    const Command *command = command_find(span_trim(line->text), &words);
    if (status == STATUS_OK && command && strcmp(command->name, "axis") == 0)
        followed_axis_start(screen, words);
    /* The History pane shows what the step that was found did. */
    if (status == STATUS_OK && command && strcmp(command->name, "bisect") == 0)
        screen_focus(screen, PANE_HISTORY);
    followed_axis_update(screen);
    show_output(screen, line->text, buffer_span(&text), &drawing, status);
    buffer_free(&address);
    buffer_free(&text);
    return status;
}

Status screen_command(Screen *screen, const char *format, ...)
{
    Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    const Status status = screen_run_line(screen, &(CommandLine){.text = buffer_span(&line)});
    buffer_free(&line);
    return status;
}

Status screen_command_at(Screen *screen, const char *words, const Op *op)
{
    if (!op) {
        screen_say(screen, "there is no op here");
        return STATUS_NO;
    }
    Buffer address = {0};
    address_print(&address, op);
    const Status status = screen_command(screen, "%s %s", words, buffer_text(&address));
    buffer_free(&address);
    return status;
}
