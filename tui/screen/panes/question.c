#include "tui/screen/panes/question.h"

#include "tui/screen/terminal/prose.h"

static void draw_hidden(Screen *screen, Canvas *canvas, Rect frame)
{
    if (frame.height == 1) {
        screen_draw_frame(screen, canvas, PANE_REWRITES, "Rewrites: Hidden until you answer");
        return;
    }
    Canvas page = {0};
    int top = 0;
    screen_draw_frame(screen, canvas, PANE_REWRITES, "Rewrites");
    canvas_wrap(&page, INK_FAINT, SPAN("Hidden until you answer."), 0, frame.width - 3);
    screen_draw_scrolled(canvas, frame, &page, &top);
    canvas_free(&page);
}

static void draw_question(Screen *screen, Canvas *canvas, Rect frame)
{
    const LessonAttempt *attempt = screen->setup->attempt;
    Canvas page = {0};
    screen_draw_frame(screen, canvas, PANE_PREVIEW, "Question %zu of %zu", attempt->answered + 1,
                      attempt->lesson->questions.count);
    prose_draw(&page, attempt->asking->text, frame.width - 4);
    screen_draw_scrolled(canvas, frame, &page, &screen->preview_top);
    canvas_free(&page);
}

static int question_rows(Screen *screen, int width)
{
    Canvas page = {0};
    prose_draw(&page, screen_question(screen)->text, width - 2);
    const int rows = canvas_height(&page);
    canvas_free(&page);
    return rows;
}

static void move(Screen *screen, __attribute__((unused)) int right, int down)
{
    screen->preview_top = int_clamp(screen->preview_top + down, 0, ALL_THE_WAY);
}

const Pane hidden_rewrites_pane = {.draw = draw_hidden, .move = move};
const Pane question_pane = {.draw = draw_question, .move = move, .wanted_rows = question_rows};
