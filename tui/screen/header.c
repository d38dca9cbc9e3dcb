#include "tui/screen/header.h"

#include "core/rewrite/choice.h"
#include "core/session/report.h"

enum { ROOMY_COLUMNS = 100 };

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

void header_draw(const Screen *screen, Canvas *canvas)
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
