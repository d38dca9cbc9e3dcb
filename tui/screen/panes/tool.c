#include "tui/screen/panes/tool.h"

#include "core/session/attached.h"
#include "core/view/preview.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/panes/preview.h"
#include "tui/screen/state/tool_preview.h"

enum { MOST_WANTED_ROWS = 12 };

static void draw_paragraph(Canvas *page, Style style, const char *text, int width)
{
    Span rest = span_of(text);
    for (Span line; span_split(&rest, '\n', &line);) {
        canvas_wrap(page, style, line, 0, width);
        canvas_text(page, INK_PLAIN, "\n");
    }
}

/* A stand-in such as "(fold)" keeps its brackets. */
static Span short_name(const char *name)
{
    return *name == '(' ? span_of(name) : name_core(name);
}

static void draw_rewrite_row(Screen *screen, Canvas *list, const Next *next, int width)
{
    const Span name = short_name(next->pattern);
    canvas_text(list, INK_ACCENT | STYLE_BOLD, "▸");
    canvas_text(list, INK_REMOVED, attached_breakpoint(screen->session) ? "●" : " ");
    canvas_write(list, INK_MATCH | STYLE_BOLD, name);
    canvas_clip_row(list, list->y, width);
    const bool fits = list->x + 1 + text_width(span_of(next->transition.root)) <= width;
    canvas_text(list, INK_PLAIN, fits ? " " : "\n  ");
    canvas_printf(list, INK_VALUE, "%s\n", next->transition.root);
    canvas_printf(list, INK_FAINT, "  in %s", next->pass);
    canvas_clip_row(list, list->y, width);
    canvas_text(list, INK_PLAIN, "\n");
}

static void draw_failures(const Screen *screen, Canvas *list, const Next *next, int width)
{
    Tally failures = attached_failures(screen->session);
    if (failures.count)
        canvas_text(list, INK_FAINT,
                    next->kind == NEXT_REWRITE ? "failed before it:\n" : "tried in vain:\n");
    for (size_t i = 0; i < failures.count; i++) {
        canvas_printf(list, INK_FAINT, "%3zu× ", failures.at[i].count);
        canvas_write(list, INK_PLAIN, short_name(failures.at[i].name));
        canvas_clip_row(list, list->y, width);
        canvas_text(list, INK_PLAIN, "\n");
    }
    VEC_FREE(failures);
}

static void draw_list(Screen *screen, Canvas *list, int width)
{
    const Next *next = tool_next(screen);
    Buffer cycle = {0};
    if (next && attached_in_cycle(screen->session, &cycle))
        draw_paragraph(list, INK_WARNING, buffer_text(&cycle), width);
    buffer_free(&cycle);
    if (!next) {
        draw_paragraph(list, INK_FAINT,
                       "The tool did not lead here. Go to one of its steps, :attach it again, or "
                       ":detach.",
                       width);
    } else if (next->kind == NEXT_PENDING) {
        draw_paragraph(list, INK_FAINT,
                       screen->session->debuggee->is_paused ? "The tool is stopped; s goes on."
                                                            : "running the tool…",
                       width);
    } else if (next->kind == NEXT_REWRITE) {
        draw_rewrite_row(screen, list, next, width);
        draw_failures(screen, list, next, width);
    } else {
        const bool is_well = next->ending.kind == ENDING_FINISHED;
        draw_paragraph(list, is_well ? INK_PLAIN : INK_REMOVED, buffer_text(&next->ending.line),
                       width);
        draw_paragraph(list, INK_FAINT, buffer_text(&next->ending.quoted), width);
        draw_failures(screen, list, next, width);
    }
}

static void draw_rewrites(Screen *screen, Canvas *canvas, Rect frame)
{
    Canvas list = {0};
    screen_draw_frame(screen, canvas, PANE_REWRITES, "Rewrites");
    draw_list(screen, &list, frame.width - 3);
    screen_draw_scrolled(canvas, frame, &list, &screen->rewrites.top);
    canvas_free(&list);
}

static int rewrites_rows(Screen *screen, int width)
{
    Canvas list = {0};
    draw_list(screen, &list, width - 1);
    const int rows = canvas_height(&list);
    canvas_free(&list);
    return int_min(rows, MOST_WANTED_ROWS);
}

static void move_rewrites(Screen *screen, __attribute__((unused)) int right, int down)
{
    screen->rewrites.top = int_clamp(screen->rewrites.top + down, 0, ALL_THE_WAY);
}

/* The first click gives the focus, and one more steps. */
static void click_rewrites(Screen *screen, __attribute__((unused)) int x, int y)
{
    if (screen->focus == PANE_REWRITES && screen->rewrites.top + y == 0)
        screen_command(screen, "step");
}

const Pane tool_rewrites_pane = {.draw = draw_rewrites,
                                 .move = move_rewrites,
                                 .click = click_rewrites,
                                 .wanted_rows = rewrites_rows};

/* With no rewrite to show, the usual pane shows the op at the cursor or a past step. */
static const Next *previewed(const Screen *screen)
{
    const Next *next = tool_next(screen);
    return next && next->kind == NEXT_REWRITE && screen->focus != PANE_HISTORY ? next : NULL;
}

static void draw_page(Screen *screen, Canvas *page, const Next *next, int width)
{
    const RewritePreview *preview = &screen->preview;
    tool_preview_update(screen, width);
    if (preview->has_verdict && preview->verdict.answer != CHECK_EQUAL) {
        preview_draw_verdict(page, &preview->verdict, true, width);
        canvas_text(page, INK_PLAIN, "\n");
    }
    canvas_append(page, &preview->body);
    preview_draw_cost(
        page, cost_difference(next->transition.cost, screen->session->history.current->cost));
    canvas_text(page, INK_PLAIN, "\n");
}

static void draw_preview(Screen *screen, Canvas *canvas, Rect frame)
{
    const Next *next = previewed(screen);
    if (!next) {
        preview_pane.draw(screen, canvas, frame);
        return;
    }
    Canvas page = {0};
    draw_page(screen, &page, next, frame.width - 3);
    screen_draw_frame(screen, canvas, PANE_PREVIEW, "Preview: %s%s%s", next->pattern,
                      *next->transition.root ? " at " : "", next->transition.root);
    preview_draw_verdict_on_border(screen, canvas, frame);
    preview_draw_scrolled(screen, canvas, frame, &page);
    canvas_free(&page);
}

static int preview_rows(Screen *screen, int width)
{
    const Next *next = previewed(screen);
    if (!next)
        return preview_pane.wanted_rows(screen, width);
    Canvas page = {0};
    draw_page(screen, &page, next, width - 1);
    const int rows = canvas_height(&page);
    canvas_free(&page);
    return rows;
}

static void move_preview(Screen *screen, int right, int down)
{
    preview_pane.move(screen, right, down);
}

const Pane tool_preview_pane = {
    .draw = draw_preview, .move = move_preview, .wanted_rows = preview_rows};
