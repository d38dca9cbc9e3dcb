/* Every step is a section of plain markup, so the page also reads without its script, and prints.
 */
#include "core/session/export/export.h"
#include "core/session/export/html_assets.h"
#include "core/session/export/walk.h"
#include "core/session/report.h"
#include "core/view/graph/draw.h"
#include "core/view/preview.h"

enum { DIFF_WIDTH = 130, AXES_WIDTH = 84, MOST_STEPS_WITH_GRAPHS = 200 };

static void print_glyph(Buffer *out, char32_t glyph)
{
    if (glyph > '~' || strchr("<>&\"", (int)glyph))
        buffer_printf(out, "&#%u;", (unsigned)glyph);
    else
        buffer_add_char(out, (char)glyph);
}

static void print_text(Buffer *out, const char *text)
{
    Buffer inert = {0};
    buffer_add_inert(&inert, span_of(text));
    for (const char *c = buffer_text(&inert); *c; c++)
        if (*c & 0x80)
            buffer_add_char(out, *c);
        else
            print_glyph(out, (char32_t)*c);
    buffer_free(&inert);
}

static void change_style(Buffer *out, Style from, Style to)
{
    if (from != to && from)
        buffer_add_text(out, "</span>");
    if (from != to && to)
        buffer_printf(out, "<span class=\"i%d%s%s%s\">", to & INK_MASK, to & STYLE_BOLD ? " b" : "",
                      to & STYLE_UNDERLINE ? " u" : "", to & STYLE_REVERSE ? " r" : "");
}

/* Frees the canvas. */
static void print_pane(Buffer *out, const char *title, Canvas *canvas)
{
    const bool is_empty = canvas_width(canvas) == 0;
    if (!is_empty)
        buffer_printf(out, "<div><h2>%s</h2><pre>\n", title);
    for (int y = 0; !is_empty && y < canvas_height(canvas); y++) {
        Style style = 0;
        for (int x = 0, width = canvas_row_width(canvas, y); x < width; x++) {
            const Cell cell = canvas_cell(canvas, x, y);
            if (cell.glyph == GLYPH_COVERED)
                continue;
            change_style(out, style, cell.style);
            style = cell.style;
            print_glyph(out, cell.glyph);
        }
        change_style(out, style, 0);
        buffer_add_char(out, '\n');
    }
    buffer_add_text(out, is_empty ? "" : "</pre></div>\n");
    canvas_free(canvas);
}

static void print_element(Buffer *out, const char *opening, const char *text, const char *closing)
{
    buffer_add_text(out, opening);
    print_text(out, text);
    buffer_printf(out, "%s\n", closing);
}

static void print_summary(Buffer *out, const Step *step)
{
    Buffer text = {0};
    report_label(&text, step);
    print_element(out, "<h1>", buffer_text(&text), "</h1>");
    buffer_truncate(&text, 0);
    if (step->parent) {
        report_cost(&text, step->parent->cost);
        buffer_add_text(&text, " \u2192 ");
    }
    report_cost(&text, step->cost);
    if (step->pass && *step->pass)
        buffer_printf(&text, "; in the pass %s", step->pass);
    if (step->mark)
        buffer_printf(&text, "; marked %s", step->mark);
    for (const Expectation *held = step->expectations; held; held = held->next)
        buffer_printf(&text, "\nholds: %s", held->line);
    print_element(out, "<p>", buffer_text(&text), "</p>");
    if (step->note)
        print_element(out, "<p class=\"note\">", step->note, "</p>");
    buffer_free(&text);
}

static void draw_graph(Canvas *graph, const Step *step)
{
    Op *place = step->owns_module ? NULL : change_place(&step->change, step->made.root);
    if (place)
        graph_draw_around(graph, place, NULL);
    else
        graph_draw_module(graph, step->module, NULL);
}

static void print_step(Buffer *out, History *history, const Step *last)
{
    const Step *step = history->current;
    Canvas diff = {0}, axes = {0}, graph = {0};
    if (step->parent)
        export_draw_change(&diff, &axes, history, DIFF_WIDTH, AXES_WIDTH);
    if (last->depth <= MOST_STEPS_WITH_GRAPHS || step_stands_out(step, last))
        draw_graph(&graph, step);
    buffer_add_text(out, "<section>\n");
    print_summary(out, step);
    print_pane(out, "Change", &diff);
    buffer_add_text(out, "<div class=\"panes\">\n");
    print_pane(out, "Axes", &axes);
    print_pane(out, "Graph", &graph);
    buffer_add_text(out, "</div>\n</section>\n");
}

bool export_html(Buffer *out, Session *session)
{
    const char *name = basename(session->history.steps.at[0]->label);
    buffer_add_text(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width\">\n");
    print_element(out, "<title>", name, "</title>");
    buffer_printf(out, "<style>\n%s</style>\n", html_style);
    print_element(
        out, "<nav hidden><b>", name,
        "</b><button title=\"Left arrow\">&larr;</button><input type=\"range\" aria-label=\"step\">"
        "<button title=\"Right arrow\">&rarr;</button><span></span></nav>");
    const bool whole = export_walk(out, session, print_step);
    buffer_printf(out, "<script>\n%s</script>\n</html>\n", html_script);
    return whole;
}
