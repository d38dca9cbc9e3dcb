/* Where the panes go, and the lines above and below them. */
#include "core/ir/address.h"
#include "core/session/report.h"
#include "tui/screen/keymap.h"

enum {
    /* From these sizes on, the graph and the text are both in sight. */
    WIDE_COLUMNS = 150,
    TALL_ROWS = 48,
    ROOMY_COLUMNS = 100,
    /* Below these, only the pane that has the focus is. */
    LEAST_COLUMNS = 60,
    LEAST_ROWS = 12,
    RANK_4_PREVIEW_ROWS = 9,
};

const Pane *pane_of(PaneId id)
{
    static const Pane *const panes[PANE_COUNT] = {&graph_pane, &text_pane, &rewrites_pane,
                                                  &preview_pane, &history_pane};
    return panes[id];
}

void screen_focus(Screen *screen, PaneId id)
{
    screen->focus = id;
    screen->focus_grows = true;
    if (id == PANE_GRAPH || id == PANE_TEXT)
        screen->main_pane = id;
}

void screen_draw_frame(const Screen *screen, Canvas *canvas, PaneId id, const char *format, ...)
{
    Buffer title = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_printf(&title, "%d ", id + 1);
    buffer_vprintf(&title, format, arguments);
    va_end(arguments);
    frame_draw(canvas, screen->frames[id], buffer_text(&title), screen->focus == id);
    buffer_free(&title);
}

void screen_draw_scrolled(Canvas *canvas, Rect frame, const Canvas *content, int *top)
{
    const Rect inside = rect_inside(frame);
    *top = int_clamp(*top, 0, canvas_height(content) - inside.height);
    canvas_copy(canvas, inside, content, -1, *top);
    frame_draw_scroll(canvas, frame, *top, canvas_height(content));
}

static Rect cut_bottom(Rect *area, int height)
{
    area->height -= height;
    return (Rect){area->x, area->y + area->height, area->width, height};
}

static Rect cut_right(Rect *area, int width)
{
    area->width -= width;
    return (Rect){area->x + area->width, area->y, width, area->height};
}

static bool is_grown(const Screen *screen, PaneId id)
{
    return screen->focus == id && screen->focus_grows;
}

static void arrange_side(Screen *screen, Rect side)
{
    const int history = side.height * (is_grown(screen, PANE_HISTORY) ? 7 : 4) / 10;
    screen->frames[PANE_HISTORY] = cut_bottom(&side, int_clamp(history, 3, side.height - 3));
    screen->frames[PANE_REWRITES] = side;
}

/* The graph gets the whole height, as a graph is mostly tall. */
static void arrange_wide(Screen *screen, Rect area)
{
    Rect right = cut_right(&area, area.width * 11 / 20);
    screen->frames[PANE_GRAPH] = area;
    screen->frames[PANE_TEXT] = cut_bottom(&right, right.height * 9 / 20);
    screen->frames[PANE_PREVIEW] = cut_bottom(&right, right.height * 2 / 3);
    const int history = right.width * (is_grown(screen, PANE_HISTORY) ? 6 : 5) / 10;
    screen->frames[PANE_HISTORY] = cut_right(&right, history);
    screen->frames[PANE_REWRITES] = right;
}

static void arrange(Screen *screen, Rect area)
{
    memset(screen->frames, 0, sizeof screen->frames);
    if (screen->zoomed || area.width < LEAST_COLUMNS || area.height < LEAST_ROWS) {
        screen->frames[screen->focus] = area;
        return;
    }
    if (area.width >= WIDE_COLUMNS && area.height >= TALL_ROWS * 2 / 3) {
        arrange_wide(screen, area);
        return;
    }
    const int preview = is_grown(screen, PANE_PREVIEW)
                            ? area.height - 6
                            : int_max(area.height * 5 / 12, RANK_4_PREVIEW_ROWS);
    screen->frames[PANE_PREVIEW] = cut_bottom(&area, int_min(preview, area.height - 6));
    arrange_side(screen, cut_right(&area, int_clamp(area.width * 2 / 5, 28, 52)));
    if (area.height >= TALL_ROWS / 2 + 4) {
        screen->frames[PANE_TEXT] = cut_bottom(&area, area.height / 3);
        screen->frames[PANE_GRAPH] = area;
    } else {
        screen->frames[screen->main_pane] = area;
    }
}

/* The parts of the top line, most wanted first. */
typedef enum Part { PART_LOG, PART_STEP, PART_COST, PART_FILE, PART_PATTERNS, PART_COUNT } Part;

static bool describe_session(const Screen *screen, Buffer parts[PART_COUNT])
{
    const Session *session = screen->session;
    const Step *step = session->history.current;
    buffer_add_text(&parts[PART_FILE], basename(step->module->path));
    buffer_printf(&parts[PART_STEP], "step %zu of %zu", step->number,
                  session->history.steps.count - 1);
    report_cost(&parts[PART_COST], step->cost);
    buffer_add_text(&parts[PART_PATTERNS],
                    screen->terminal.width >= ROOMY_COLUMNS ? "patterns: " : "");
    options_print_choice(&parts[PART_PATTERNS], &session->options);
    if (session->options.order == ORDER_BOTTOM_UP)
        buffer_add_text(&parts[PART_PATTERNS], ", bottom-up");
    return !screen->setup->log || log_status(screen->setup->log, &parts[PART_LOG]);
}

static void draw_header(const Screen *screen, Canvas *canvas)
{
    enum { GAP = 2, SHORTEST_PART = 8 };
    static const Part order[] = {PART_FILE, PART_STEP, PART_COST, PART_PATTERNS, PART_LOG};
    Buffer parts[PART_COUNT] = {0};
    const bool saved = describe_session(screen, parts);
    const Style styles[PART_COUNT] = {
        [PART_FILE] = STYLE_BOLD,
        [PART_COST] = INK_TRANSPOSE | STYLE_BOLD,
        [PART_LOG] = saved ? INK_FAINT : INK_REMOVED | STYLE_REVERSE | STYLE_BOLD,
    };
    int widths[PART_COUNT], room = screen->terminal.width;
    for (Part part = 0; part < PART_COUNT; part++) {
        const int wanted = text_width(buffer_span(&parts[part]));
        widths[part] = wanted <= room - GAP ? wanted : room - GAP < SHORTEST_PART ? 0 : room - GAP;
        room -= widths[part] ? widths[part] + GAP : 0;
    }
    int x = 1;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const Part part = order[i];
        x += part == PART_LOG ? room : 0;
        canvas_move(canvas, x, 0);
        canvas_write(canvas, styles[part], widths[part] ? buffer_span(&parts[part]) : SPAN(""));
        canvas_clip_row(canvas, 0, widths[part] ? x + widths[part] : 0);
        x += widths[part] ? widths[part] + GAP : 0;
        buffer_free(&parts[part]);
    }
}

static void draw_last_line(Screen *screen, Canvas *canvas)
{
    const Terminal *terminal = &screen->terminal;
    canvas_move(canvas, 0, terminal->height - 1);
    if (screen->message.length)
        canvas_printf(canvas, STYLE_BOLD | (screen->message_warns ? INK_REMOVED : INK_PLAIN),
                      " %s ", buffer_text(&screen->message));
    canvas_clip_row(canvas, terminal->height - 1, terminal->width);
    keymap_draw_hints(screen, canvas);
}

void screen_paint(void *context, Canvas *canvas)
{
    Screen *screen = context;
    Rect area = {0, 1, screen->terminal.width, screen->terminal.height - 2};
    draw_header(screen, canvas);
    Canvas strip = {0};
    guide_draw(screen, &strip, area.width - 2);
    const int rows = int_min(canvas_height(&strip), area.height / 3);
    canvas_copy(canvas, (Rect){1, 1, area.width - 1, rows}, &strip, 0, 0);
    canvas_free(&strip);
    area.y += rows;
    area.height -= rows;
    arrange(screen, area);
    outlook_update(screen);
    for (PaneId id = 0; id < PANE_COUNT; id++)
        if (screen->frames[id].width > 4 && screen->frames[id].height > 2)
            pane_of(id)->draw(screen, canvas, screen->frames[id]);
    draw_last_line(screen, canvas);
}
