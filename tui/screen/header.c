#include "tui/screen/header.h"

#include "core/compiler/debuggee.h"
#include "core/rewrite/choice.h"
#include "core/session/report.h"
#include "tui/screen/state/positions.h"

enum { ROOMY_COLUMNS = 100 };

/* The parts of the top line, most wanted first. */
typedef enum Part {
    PART_LOG,
    PART_STEP,
    PART_COST,
    PART_POSITION,
    PART_FILE,
    PART_PATTERNS,
    PART_COUNT
} Part;

static void add_with_commas(Buffer *out, int64_t number)
{
    if (number >= 1000)
        add_with_commas(out, number / 1000);
    buffer_printf(out, number >= 1000 ? ",%03d" : "%d", (int)(number % 1000));
}

static void describe_position(Screen *screen, Buffer *out)
{
    if (!screen->cursor)
        return;
    buffer_add_text(out, "op ");
    add_with_commas(out, position_of(screen, screen->cursor));
    buffer_add_text(out, " of ");
    add_with_commas(out, screen->session->history.current->cost.ops);
}

static void describe_cost(Buffer *out, Cost cost)
{
    const int64_t possible = cost.possible_transposes;
    cost.possible_transposes = 0;
    report_cost(out, cost);
    if (possible)
        buffer_printf(out, ", maybe %lld more", (long long)possible);
}

static void describe_patterns_in_use(const Screen *screen, Buffer *out)
{
    const Session *session = screen->session;
    if (screen->terminal.width >= ROOMY_COLUMNS)
        buffer_add_text(out, session->debuggee ? "tool: " : "patterns: ");
    if (session->debuggee) {
        buffer_add_text(out, basename(session->debuggee->stepper->tool.words.at[0]));
        return;
    }
    options_print_choice(out, &session->options);
    if (session->options.order == ORDER_BOTTOM_UP)
        buffer_add_text(out, ", bottom-up");
}

static bool describe_session(Screen *screen, Buffer parts[PART_COUNT])
{
    const Session *session = screen->session;
    const Step *step = session->history.current;
    buffer_add_text(&parts[PART_FILE], basename(step->module->path));
    buffer_printf(&parts[PART_STEP], "step %zu of %zu", step->number,
                  session->history.steps.count - 1);
    describe_cost(&parts[PART_COST], step->cost);
    describe_position(screen, &parts[PART_POSITION]);
    describe_patterns_in_use(screen, &parts[PART_PATTERNS]);
    return !screen->setup->log || log_status(screen->setup->log, &parts[PART_LOG]);
}

void header_draw(Screen *screen, Canvas *canvas)
{
    enum { GAP = 2, SHORTEST_PART = 8 };
    static const Part order[] = {PART_FILE,     PART_STEP,     PART_COST,
                                 PART_POSITION, PART_PATTERNS, PART_LOG};
    Buffer parts[PART_COUNT] = {0};
    const bool saved = describe_session(screen, parts);
    size_t length = 0;
    for (Part part = 0; part < PART_COUNT; part++)
        length += parts[part].length + GAP;
    if (saved && parts[PART_LOG].length && (int)length > screen->terminal.width) {
        buffer_truncate(&parts[PART_LOG], 0);
        buffer_add_text(&parts[PART_LOG], "saved");
    }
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
