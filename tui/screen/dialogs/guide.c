#include "tui/screen/dialogs/guide.h"

#include "core/ir/address.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/message.h"
#include "tui/screen/state/offers.h"

enum { WIDEST_PROSE = 84 };

/* Lines of a paragraph are joined and wrapped; an indented line stays as it is. */
static void draw_prose(Canvas *canvas, const char *text, int width)
{
    Span rest = span_of(text);
    for (Span line; span_split(&rest, '\n', &line);) {
        if (span_trim(line).length && line.data[0] != ' ' && line.data[0] != '\t') {
            canvas_text(canvas, INK_PLAIN, canvas->x && canvas->x < width ? " " : "");
            canvas_wrap(canvas, INK_PLAIN, span_trim(line), 0, width);
            continue;
        }
        canvas_text(canvas, INK_PLAIN, canvas->x ? "\n" : "");
        canvas_printf(canvas, INK_VALUE, "%.*s\n", SPAN_ARG(line));
    }
    canvas_text(canvas, INK_PLAIN, canvas->x ? "\n" : "");
}

static void draw_section(Canvas *canvas, Style style, const char *heading, const char *text,
                         int width)
{
    canvas_text(canvas, style | STYLE_BOLD, heading);
    draw_prose(canvas, text, width);
}

void guide_show_lesson(Screen *screen)
{
    const Lesson *lesson = screen->setup->lesson;
    const Guide *guide = &screen->guide;
    const int width = int_min(popup_room(&screen->terminal), WIDEST_PROSE);
    Popup popup = {.title = lesson->title, .hint = "enter go on"};
    if (guide->goal_met) {
        draw_section(&popup.rows, INK_ADDED, "Done.", lesson->conclusion, width);
        canvas_text(&popup.rows, INK_FAINT, "\nLook around, or leave the lesson with q.\n\n");
    }
    if (!guide->goal_met || guide->concluded) {
        draw_prose(&popup.rows, lesson->explanation, width);
        draw_section(&popup.rows, INK_MATCH, "\nTask:", lesson->task, width);
        canvas_text(&popup.rows, INK_FAINT, "To type a command, press : first.\n");
        for (size_t i = 0; i < guide->hints_shown; i++)
            draw_section(&popup.rows, INK_WARNING, "\nHint:", lesson->hints.at[i], width);
    }
    popup_run(&screen->terminal, &popup, "");
    popup_free(&popup);
}

void guide_hint(Screen *screen)
{
    const Lesson *lesson = screen->setup->lesson;
    Guide *guide = &screen->guide;
    const int width = int_min(popup_room(&screen->terminal), WIDEST_PROSE);
    for (int key = 'H'; key == 'H';) {
        guide->hints_shown += guide->hints_shown < lesson->hints.count;
        const bool more = guide->hints_shown < lesson->hints.count;
        Popup popup = {.title = "Hints", .hint = more ? "H one more" : NULL};
        for (size_t i = 0; i < guide->hints_shown; i++)
            draw_section(&popup.rows, INK_WARNING, i ? "\nHint:" : "Hint:", lesson->hints.at[i],
                         width);
        if (!more && !guide->goal_met)
            draw_section(&popup.rows, INK_FAINT, "\nNot yet:", buffer_text(&guide->unmet), width);
        key = popup_run(&screen->terminal, &popup, "H");
        popup_free(&popup);
    }
}

void guide_after_command(Screen *screen)
{
    const Lesson *lesson = screen->setup->lesson;
    Guide *guide = &screen->guide;
    if (!lesson || guide->goal_met || screen->session->quit)
        return;
    buffer_truncate(&guide->unmet, 0);
    guide->goal_met = lesson_goal_holds(lesson, screen->session, &guide->unmet);
    if (!guide->goal_met)
        return;
    store_finish_lesson(screen->setup->store, lesson->name);
    guide_show_lesson(screen);
    guide->concluded = true;
}

static const ScriptLine *next_line(const Screen *screen)
{
    const Script *script = screen->setup->watch;
    const size_t next = screen->guide.next_line;
    return script && next < script->lines.count ? &script->lines.at[next] : NULL;
}

static bool next_is(const Screen *screen, const char *names, Span *rest)
{
    const ScriptLine *line = next_line(screen);
    const Command *command = line ? command_find(line->command.text, rest) : NULL;
    return command && span_is_any(span_of(command->name), names);
}

static Status play_line(Screen *screen)
{
    const Status status = screen_run_line(screen, &next_line(screen)->command);
    screen->guide.next_line += status == STATUS_OK;
    return status;
}

/* Notes and marks come with the step before them, and a coming `apply` is previewed. */
static void prepare_next(Screen *screen)
{
    Span rest = {0}, name = {0};
    while (next_is(screen, "note|mark", &rest) && play_line(screen) == STATUS_OK)
        continue;
    if (!next_is(screen, "apply", &rest) || !span_split(&rest, ' ', &name))
        return;
    Buffer error = {0};
    const Candidate next = {pattern_find(screen->session->options.context, name, NULL),
                            address_find(session_module(screen->session), span_trim(rest),
                                         screen->session->near, &error)};
    buffer_free(&error);
    if (next.root) {
        cursor_set(screen, next.root);
        rewrites_select(screen, &next);
    }
}

void guide_play(Screen *screen)
{
    if (!next_line(screen))
        screen_say(screen, "the script has ended");
    else if (play_line(screen) == STATUS_OK)
        prepare_next(screen);
}

void guide_start(Screen *screen)
{
    screen->guide.next_line = screen->setup->watch_from;
    prepare_next(screen);
    if (!screen->setup->lesson)
        return;
    lesson_goal_holds(screen->setup->lesson, screen->session, &screen->guide.unmet);
    guide_show_lesson(screen);
}

void guide_draw(const Screen *screen, Canvas *strip, int width)
{
    const Lesson *lesson = screen->setup->lesson;
    const Script *script = screen->setup->watch;
    const bool met = screen->guide.goal_met;
    if (lesson)
        draw_section(strip, met ? INK_ADDED : INK_MATCH,
                     met ? "Done:" : "Task:", met ? lesson->title : lesson->task, width);
    if (!script)
        return;
    const ScriptLine *line = next_line(screen);
    canvas_text(strip, INK_MATCH | STYLE_BOLD, line ? "Next: " : "The script has ended.");
    if (line)
        canvas_printf(strip, INK_PLAIN, "%.*s  (%zu of %zu)", SPAN_ARG(line->command.text),
                      screen->guide.next_line + 1 - screen->setup->watch_from,
                      script->lines.count - screen->setup->watch_from);
    canvas_text(strip, INK_PLAIN, "\n");
    const char *note = screen->session->history.current->note;
    if (note)
        draw_section(strip, INK_LITERAL, "Note:", note, width);
}
