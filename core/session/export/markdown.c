#include "core/session/export/export.h"
#include "core/session/report.h"
#include "core/view/axes_draw.h"
#include "core/view/diff.h"
#include "core/view/graph/draw.h"

enum { SHORTEST_FENCE = 3, DIFF_WIDTH = 160, AXES_WIDTH = 100 };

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

static void print_change(Buffer *out, History *history)
{
    Step *step = history->current;
    Canvas diff = {0};
    Canvas axes = {0};
    if (step->owns_module) {
        report_draw_difference(&diff, history, step->parent, step, DIFF_WIDTH);
    } else {
        diff_draw_change(&diff, &step->change, DIFF_WIDTH);
        axes_draw_change(&axes, &step->change, AXES_WIDTH);
    }
    print_fenced(out, "diff", &diff);
    print_fenced(out, "text", &axes);
}

static void print_graph(Buffer *out, const Module *module)
{
    Canvas graph = {0};
    graph_draw_module(&graph, module, NULL);
    print_fenced(out, "text", &graph);
}

void export_markdown(Buffer *out, Session *session)
{
    History *history = &session->history;
    const size_t last = history->current->depth;
    const Step **path = history_path(history->current);
    for (size_t i = 0; i <= last; i++) {
        Step *step = history->steps.at[path[i]->number];
        history_goto(history, step);
        print_heading(out, step);
        if (i > 0)
            print_change(out, history);
        if (i == 0 || i == last || step->mark || step->note)
            print_graph(out, step->module);
    }
    free(path);
}
