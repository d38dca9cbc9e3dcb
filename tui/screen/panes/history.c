#include "tui/screen/panes/history.h"

#include "core/session/report.h"
#include "core/view/diff.h"
#include "core/view/preview.h"
#include "tui/screen/dialogs/run.h"

enum { DEEPEST_INDENT = 6, MOST_DIFFED_BYTES = 1 << 18, MOST_RECORD_BYTES = 1 << 16 };

/* The selection follows the current step, and is free only while the pane has the focus. */
static void update(Screen *screen)
{
    HistoryView *view = &screen->history;
    const History *history = &screen->session->history;
    if (view->count != history->steps.count) {
        free(view->rows);
        view->rows = history_rows(history);
        view->count = history->steps.count;
        view->current = NULL;
    }
    if (view->current == history->current && screen->focus == PANE_HISTORY)
        return;
    view->current = history->current;
    for (int i = (int)view->count; view->rows[view->selected].step != view->current && i-- > 0;)
        view->selected = i;
}

const Step *history_selected(Screen *screen)
{
    update(screen);
    return screen->history.rows[screen->history.selected].step;
}

/* Without the folder or the function, which the step's details give. */
static void draw_label(const Screen *screen, Canvas *row, Style style, const Step *step, int width)
{
    if (step->kind == STEP_PATTERN)
        canvas_printf(row, style, "%s %s", pattern_name_for(screen, step->pattern, width),
                      basename(step->address));
    else if (step->kind == STEP_OPEN)
        canvas_printf(row, style, "opened %s", basename(step->label));
    else
        canvas_text(row, style, step->label);
}

static void draw_row(const Screen *screen, Canvas *row, const HistoryRow *entry, int width)
{
    const Step *step = entry->step;
    const bool current = step == screen->session->history.current;
    for (int i = 0; i < int_min(entry->indent, DEEPEST_INDENT); i++)
        canvas_text(row, INK_FAINT,
                    entry->starts_branch && i + 1 == int_min(entry->indent, DEEPEST_INDENT) ? "├─"
                                                                                            : "│ ");
    canvas_text(row, current ? INK_ACCENT | STYLE_BOLD : INK_FAINT, current ? "●" : "○");
    canvas_printf(row, current ? STYLE_BOLD : INK_PLAIN, " %zu ", step->number);
    if (step == screen->history.base)
        canvas_text(row, INK_WARNING | STYLE_BOLD, "base ");
    if (step->mark)
        canvas_printf(row, INK_MATCH | STYLE_BOLD, "[%s] ", step->mark);
    draw_label(screen, row, current ? STYLE_BOLD : INK_PLAIN, step, width);
    if (step->note)
        canvas_printf(row, INK_LITERAL, " # %.*s", (int)strcspn(step->note, "\n"), step->note);
    Canvas count = {0};
    canvas_printf(&count, INK_TRANSPOSE, " %lldT", (long long)step->cost.transposes);
    canvas_clip_row(row, 0, width - count.x);
    canvas_move(row, width - count.x, 0);
    canvas_append(row, &count);
    canvas_free(&count);
}

static void draw(Screen *screen, Canvas *canvas, Rect frame)
{
    HistoryView *view = &screen->history;
    const Rect inside = rect_inside(frame);
    update(screen);
    screen_draw_frame(screen, canvas, PANE_HISTORY, "History");
    view->top = scrolled_to(view->top, view->selected, view->selected, inside.height);
    view->top = int_clamp(view->top, 0, (int)view->count - inside.height);
    for (int y = 0; y < inside.height && view->top + y < (int)view->count; y++) {
        Canvas row = {0};
        draw_row(screen, &row, &view->rows[view->top + y], inside.width - 1);
        const Rect area = {inside.x, inside.y + y, inside.width, 1};
        canvas_copy(canvas, area, &row, -1, 0);
        if (screen->focus == PANE_HISTORY && view->top + y == view->selected)
            canvas_select(canvas, area);
        canvas_free(&row);
    }
    frame_draw_scroll(canvas, frame, view->top, (int)view->count);
}

static void draw_difference(Screen *screen, Canvas *page, Step *step, int width)
{
    if (step->kind != STEP_MODULE && step->record.length < MOST_RECORD_BYTES) {
        diff_draw_record(page, step->record, width);
    } else if (step->module->source.length + step->parent->module->source.length <
               MOST_DIFFED_BYTES) {
        if (!report_draw_difference(page, &screen->session->history, step->parent, step, width))
            canvas_text(page, INK_FAINT, "the text is the same\n");
    } else {
        canvas_text(page, INK_FAINT, "d shows what it changed\n");
    }
}

const Canvas *history_details(Screen *screen, int width)
{
    HistoryView *view = &screen->history;
    update(screen);
    Step *step = view->rows[view->selected].step;
    Canvas *page = &view->details;
    if (view->shown == step && view->epoch == screen->epoch && view->details_width == width)
        return page;
    view->shown = step;
    view->epoch = screen->epoch;
    view->details_width = width;
    screen->preview_top = 0;
    canvas_free(page);
    Buffer text = {0};
    report_state(&text, step);
    canvas_wrap(page, STYLE_BOLD, buffer_span(&text), 2, width);
    buffer_free(&text);
    if (step->note) {
        canvas_wrap(page, INK_LITERAL, span_trim(span_of(step->note)), 0, width);
        canvas_text(page, INK_PLAIN, "\n");
    }
    if (step->parent) {
        preview_draw_cost(page, cost_difference(step->cost, step->parent->cost));
        canvas_text(page, INK_PLAIN, "\n");
        draw_difference(screen, page, step, width);
    }
    return page;
}

static void move(Screen *screen, __attribute__((unused)) int right, int down)
{
    HistoryView *view = &screen->history;
    update(screen);
    view->selected = int_clamp(view->selected + down, 0, (int)view->count - 1);
}

/* The first click selects, and one more goes there. */
static void click(Screen *screen, __attribute__((unused)) int x, int y)
{
    HistoryView *view = &screen->history;
    if (view->top + y == view->selected && screen->focus == PANE_HISTORY)
        screen_command(screen, "goto %zu", history_selected(screen)->number);
    else if (view->top + y < (int)view->count)
        view->selected = view->top + y;
}

static int wanted_rows(Screen *screen, __attribute__((unused)) int width)
{
    return (int)screen->session->history.steps.count;
}

const Pane history_pane = {.draw = draw, .move = move, .click = click, .wanted_rows = wanted_rows};
