#include "tui/screen/state/message.h"

enum { PROGRESS_EVERY_MS = 150 };

void screen_say(Screen *screen, const char *format, ...)
{
    buffer_truncate(&screen->message, 0);
    screen->message_warns = false;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&screen->message, format, arguments);
    va_end(arguments);
}

static bool report_progress(void *context, const char *activity, int64_t done, int64_t total)
{
    Screen *screen = context;
    if (terminal_milliseconds() >= screen->progress_due) {
        screen_start_progress(screen);
        Canvas row = {0};
        canvas_printf(&row, STYLE_BOLD, " %s…", activity);
        if (done)
            canvas_printf(&row, INK_PLAIN, " %lld", (long long)done);
        if (total)
            canvas_printf(&row, INK_PLAIN, " of %lld", (long long)total);
        canvas_text(&row, INK_PLAIN, "  ");
        hints_draw(&row, "ctrl-c stop", screen->terminal.width);
        terminal_show_last_row(&screen->terminal, &row);
    }
    return !terminal_is_interrupted();
}

void screen_start_progress(Screen *screen)
{
    screen->progress = (Progress){report_progress, screen};
    screen->progress_due = terminal_milliseconds() + PROGRESS_EVERY_MS;
}
