#include "core/base/hash.h"
#include "core/session/export/export.h"
#include "core/session/export/walk.h"
#include "core/session/report.h"
#include "core/view/graph/draw.h"

enum { SHORTEST_FENCE = 3, DIFF_WIDTH = 160, AXES_WIDTH = 100 };
/* Of the short form. */
enum { MOST_LISTED_STEPS = 10, MOST_DIFF_ROWS = 30, SHORT_DIFF_WIDTH = 100 };

/* The user's words must not turn into markup. */
static void print_prose(Buffer *out, Span text)
{
    Buffer inert = {0};
    buffer_add_inert(&inert, text);
    const char *line = buffer_text(&inert);
    for (const char *c = line; *c; c++) {
        /* These start a list or underline a heading, some of them after a number. */
        const bool opens_block = strchr("+-=.)", *c) && c == line + strspn(line, "0123456789");
        if (strchr("\\`*_[]<>&|~#$", *c) || opens_block)
            buffer_add_char(out, '\\');
        buffer_add_char(out, *c);
        line = *c == '\n' ? c + 1 : line;
    }
    buffer_free(&inert);
}

/* Frees the canvas. The fence is longer than any run of backticks in it. */
static void print_fenced(Buffer *out, const char *language, Canvas *canvas)
{
    Buffer text = {0};
    canvas_print(&text, canvas, CHARSET_UTF8);
    canvas_free(canvas);
    Buffer fence = {0};
    while (fence.length < SHORTEST_FENCE || span_find(buffer_span(&text), buffer_text(&fence)))
        buffer_add_char(&fence, '`');
    if (span_trim(buffer_span(&text)).length)
        buffer_printf(out, "\n%s%s\n%s%s\n", buffer_text(&fence), language, buffer_text(&text),
                      buffer_text(&fence));
    buffer_free(&fence);
    buffer_free(&text);
}

/* A file's name may hold a line end, which would end the heading. */
static void print_title(Buffer *out, Span title)
{
    for (const char *end; (end = span_find(title, "\n")) != NULL;) {
        print_prose(out, span_between(title.data, end));
        buffer_add_text(out, "\\\\x0A");
        title = span_between(end + 1, span_end(title));
    }
    print_prose(out, title);
}

static void print_heading(Buffer *out, const Step *step)
{
    buffer_printf(out, step->depth ? "\n## Step %zu: " : "# ", step->depth);
    print_title(out, span_of(step->label));
    buffer_add_text(out, "\n\n");
    report_cost(out, step->cost);
    if (step->mark) {
        buffer_add_text(out, "; marked ");
        print_prose(out, span_of(step->mark));
    }
    buffer_add_text(out, ".\n");
    if (step->note) {
        buffer_add_char(out, '\n');
        print_prose(out, span_of(step->note));
        buffer_add_char(out, '\n');
    }
}

static void print_step(Buffer *out, History *history, const Step *last)
{
    const Step *step = history->current;
    Canvas diff = {0}, axes = {0}, graph = {0};
    if (step->parent)
        export_draw_change(&diff, &axes, history, DIFF_WIDTH, AXES_WIDTH);
    if (step_stands_out(step, last))
        graph_draw_module(&graph, step->module, NULL);
    print_heading(out, step);
    print_fenced(out, "diff", &diff);
    print_fenced(out, "text", &axes);
    print_fenced(out, "text", &graph);
}

bool export_markdown(Buffer *out, Session *session)
{
    return export_walk(out, session, print_step);
}

static const char *maker_of(const Step *step)
{
    return step->pattern && *step->pattern ? step->pattern : step->label;
}

/* In the order of their first use. */
static void print_pattern_counts(Buffer *out, const Step *const *path, size_t depth)
{
    Map counts = {0};
    for (size_t i = 1; i <= depth; i++)
        map_entry(&counts, hash_span(span_of(maker_of(path[i])), 0))->number++;
    for (size_t i = 1; i <= depth; i++) {
        MapEntry *count = map_entry(&counts, hash_span(span_of(maker_of(path[i])), 0));
        if (!count->number)
            continue;
        buffer_add_text(out, "- ");
        print_title(out, span_of(maker_of(path[i])));
        buffer_add_text(out, ": ");
        buffer_add_count(out, (int64_t)count->number, "step");
        buffer_add_char(out, '\n');
        count->number = 0;
    }
    map_free(&counts);
}

static void print_net_change(Buffer *out, History *history)
{
    Canvas diff = {0}, shown = {0};
    report_draw_difference(&diff, history, history->steps.at[0], history->current,
                           SHORT_DIFF_WIDTH);
    const int rows = int_min(canvas_height(&diff), MOST_DIFF_ROWS);
    canvas_copy(&shown, (Rect){0, 0, canvas_width(&diff), rows}, &diff, 0, 0);
    print_fenced(out, "diff", &shown);
    if (rows < canvas_height(&diff))
        buffer_printf(out, "\nThe diff has %d more lines.\n", canvas_height(&diff) - rows);
    canvas_free(&diff);
}

void export_short_markdown(Buffer *out, Session *session)
{
    History *history = &session->history;
    const size_t depth = history->current->depth;
    const Step **path = history_path(history->current);
    print_title(out, span_trim(span_of(path[0]->label)));
    buffer_add_text(out, ": from ");
    report_cost(out, path[0]->cost);
    buffer_add_text(out, " to ");
    report_cost(out, path[depth]->cost);
    buffer_add_text(out, ", in ");
    buffer_add_count(out, (int64_t)depth, "step");
    buffer_add_text(out, depth ? ".\n\n" : ".\n");
    if (depth > MOST_LISTED_STEPS)
        print_pattern_counts(out, path, depth);
    for (size_t i = 1; i <= depth && depth <= MOST_LISTED_STEPS; i++) {
        buffer_printf(out, "%zu. ", i);
        print_title(out, span_of(path[i]->label));
        buffer_add_char(out, '\n');
    }
    for (size_t i = 0; i <= depth; i++)
        if (path[i]->note) {
            buffer_printf(out, "\nAt step %zu: ", i);
            print_prose(out, span_of(path[i]->note));
            buffer_add_char(out, '\n');
        }
    print_net_change(out, history);
    free(path);
}
