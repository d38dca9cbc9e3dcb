#include "tui/screen/dialogs/lesson.h"

#include "store/attempts.h"
#include "tui/screen/terminal/prose.h"

enum { WIDEST_PROSE = 84 };

static int prose_width(const Screen *screen)
{
    return int_min(popup_room(&screen->terminal), WIDEST_PROSE);
}

static void draw_hints(Canvas *canvas, const LessonAttempt *attempt, int width)
{
    for (size_t i = 0; i < attempt->hints_shown; i++)
        prose_draw_section(canvas, INK_WARNING,
                           canvas->y ? "\nHint:" : "Hint:", attempt->lesson->hints.at[i], width);
}

void lesson_show(Screen *screen)
{
    const LessonAttempt *attempt = screen->setup->attempt;
    const Lesson *lesson = attempt->lesson;
    const int width = prose_width(screen);
    Popup popup = {.title = lesson->title,
                   .hint = "enter go on",
                   .is_unasked = attempt->passed && !screen->guide.concluded};
    if (attempt->passed) {
        prose_draw_section(&popup.rows, INK_ADDED, "Done.", lesson->conclusion, width);
        canvas_text(&popup.rows, INK_FAINT, "\nLook around, or leave the lesson with q.\n\n");
    }
    if (!attempt->passed || screen->guide.concluded) {
        prose_draw(&popup.rows, lesson->explanation, width);
        if (!attempt->asking)
            prose_draw_section(&popup.rows, INK_MATCH, "\nTask:", lesson->task, width);
        canvas_text(&popup.rows, INK_FAINT,
                    attempt->asking ? "\nA question comes first.\n"
                                    : "To type a command, press : first.\n");
        draw_hints(&popup.rows, attempt, width);
    }
    screen->guide.concluded = attempt->passed;
    popup_run(&screen->terminal, &popup, "");
    popup_free(&popup);
}

static void save(Screen *screen)
{
    const ScreenSetup *setup = screen->setup;
    store_save_attempt(setup->store, &screen->guide.attempt_id, log_session_id(setup->log),
                       setup->attempt);
    if (!store_problem(setup->store))
        screen->guide.saved_length = setup->attempt->commands.length;
}

void lesson_hint(Screen *screen)
{
    const LessonAttempt *attempt = screen->setup->attempt;
    const int width = prose_width(screen);
    Buffer ignored = {0};
    for (int key = 'H'; key == 'H';) {
        command_run(screen->session, &(CommandLine){.text = SPAN("hint")},
                    &(Output){.out = &ignored, .err = &ignored});
        save(screen);
        const bool more = attempt->hints_shown < attempt->lesson->hints.count;
        Popup popup = {.title = "Hints", .hint = more ? "H one more" : NULL};
        draw_hints(&popup.rows, attempt, width);
        if (!more && !attempt->passed)
            prose_draw_section(&popup.rows, INK_FAINT, "\nNot yet:", buffer_text(&attempt->unmet),
                               width);
        key = popup_run(&screen->terminal, &popup, "H");
        popup_free(&popup);
    }
    buffer_free(&ignored);
}

void lesson_after_command(Screen *screen)
{
    const LessonAttempt *attempt = screen->setup->attempt;
    Guide *guide = &screen->guide;
    if (!attempt)
        return;
    if (attempt->commands.length != guide->saved_length)
        save(screen);
    if (attempt->asking && attempt->asking != guide->asked) {
        guide->asked = attempt->asking;
        screen->preview_top = 0;
        screen->zoomed = false;
    }
    if (attempt->passed && !guide->concluded && !screen->session->quit)
        lesson_show(screen);
}

void lesson_begin(Screen *screen)
{
    if (!screen->setup->attempt)
        return;
    screen->guide.attempt_id = screen->setup->attempt_id;
    save(screen);
    /* One who comes back has read the explanation. */
    screen->guide.concluded = screen->setup->attempt->passed;
    if (!screen->setup->attempt_id)
        lesson_show(screen);
}

void lesson_draw_strip(const Screen *screen, Canvas *strip, int width)
{
    const LessonAttempt *attempt = screen->setup->attempt;
    if (!attempt)
        return;
    const Lesson *lesson = attempt->lesson;
    if (attempt->passed)
        prose_draw_section(strip, INK_ADDED, "Done:", lesson->title, width);
    else if (attempt->asking)
        prose_draw_section(strip, INK_MATCH, "Task:", "Read the question below. Press A to answer.",
                           width);
    else
        prose_draw_section(strip, INK_MATCH, "Task:", lesson->task, width);
}
