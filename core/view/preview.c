#include "core/view/preview.h"

#include <limits.h>

#include "core/analysis/influence.h"
#include "core/ir/names.h"
#include "core/view/axes_draw.h"
#include "core/view/diff.h"
#include "core/view/label.h"

enum {
    MOST_LISTED = 5,
    MOST_COMPARED_EDITS = 400,
    PRINTED_WIDTH = 100,
    NOTABLE_GROWTH_PERCENT = 5
};

static void draw_difference(Canvas *canvas, double difference, const Buffer *text, bool *first)
{
    if (difference == 0)
        return;
    canvas_text(canvas, INK_PLAIN, *first ? "" : ", ");
    canvas_printf(canvas, difference < 0 ? INK_ADDED : INK_WARNING, "%c%s",
                  difference < 0 ? '-' : '+', buffer_text(text));
    *first = false;
}

static void draw_count(Canvas *canvas, int64_t difference, const char *noun, bool *first)
{
    Buffer text = {0};
    buffer_add_count(&text, llabs(difference), noun);
    draw_difference(canvas, (double)difference, &text, first);
    buffer_free(&text);
}

static void draw_bytes(Canvas *canvas, double difference, const char *what, bool *first)
{
    Buffer text = {0};
    buffer_add_size(&text, difference < 0 ? -difference : difference);
    buffer_printf(&text, " %s", what);
    draw_difference(canvas, difference, &text, first);
    buffer_free(&text);
}

void preview_draw_cost(Canvas *canvas, Cost cost)
{
    bool first = true;
    draw_count(canvas, cost.ops, "op", &first);
    draw_count(canvas, cost.transposes, "transpose", &first);
    draw_bytes(canvas, cost.transposed_bytes, "transposed", &first);
    draw_bytes(canvas, cost.constant_bytes, "of constants", &first);
    canvas_text(canvas, INK_PLAIN, first ? "the same ops and transposed bytes" : "");
}

void preview_draw_verdict(Canvas *canvas, const CheckResult *result, bool detailed, int width)
{
    const Style ink = result->answer == CHECK_EQUAL       ? INK_ADDED
                      : result->answer == CHECK_DIFFERENT ? INK_REMOVED | STYLE_REVERSE
                                                          : INK_WARNING;
    canvas_printf(canvas, ink, "values: %s", check_answer_name(result->answer));
    if (detailed) {
        canvas_text(canvas, INK_FAINT, ", ");
        canvas_wrap(canvas, INK_FAINT, span_of(result->detail), 2, width ? width : INT_MAX);
    }
}

bool change_renews(const Change *change, const Op *op)
{
    const Name *name = op->result_count ? op->results[0].name : NULL;
    for (size_t i = 0; name && i < change->count && i < MOST_COMPARED_EDITS; i++) {
        const Edit *edit = &change->edits[i];
        if ((edit->kind == EDIT_INSERT || edit->kind == EDIT_ERASE) && edit->op != op &&
            edit->op->result_count && edit->op->results[0].name == name)
            return true;
    }
    return false;
}

static Op *replacement_of(const Change *change, Op *op)
{
    for (size_t i = 0; op->erased && i < change->count; i++) {
        const Edit *edit = &change->edits[i];
        if (edit->kind == EDIT_REPLACE && edit->op == op && edit->to->op && !edit->to->op->erased)
            return edit->to->op;
    }
    return op->erased ? NULL : op;
}

Op *change_place_near(const Change *change, Op *op)
{
    Op *place = replacement_of(change, op);
    /* An erased op still knows the one that followed it. */
    for (; !place && op; op = op->next)
        place = op->erased || op->is_note ? NULL : op;
    return place;
}

Op *change_place(const Change *change, Op *root)
{
    Op *place = replacement_of(change, root);
    for (size_t i = change->count; !place && i-- > 0;)
        place = change->edits[i].op->erased ? NULL : change->edits[i].op;
    return place ? place : change_place_near(change, root);
}

static void list_ops(Buffer *out, const Change *change, const char *verb, EditKind kind,
                     bool renewed)
{
    size_t count = 0;
    for (size_t i = 0; i < change->count; i++) {
        const Op *op = change->edits[i].op;
        if (change->edits[i].kind != kind || change_renews(change, op) != renewed ||
            ++count > MOST_LISTED)
            continue;
        if (count == 1)
            buffer_printf(out, "%s%s", out->length ? "; " : "", verb);
        buffer_printf(out, "%s %s", count > 1 ? "," : "", op_text(op).text);
        if (kind == EDIT_INSERT && !renewed && op->result_count)
            buffer_printf(out, " %.*s", SPAN_ARG(op_short_name(op)));
    }
    if (count > MOST_LISTED)
        buffer_printf(out, " and %zu more", count - MOST_LISTED);
}

/* All of them are in the step's own function, so their addresses go without it. */
static void list_matches(Buffer *out, const char *verb, const Plan *matches)
{
    for (size_t i = 0; i < matches->count && i < MOST_LISTED; i++) {
        const char *address = matches->at[i].address, *slash = strrchr(address, '/');
        buffer_printf(out, "%s %s at %s", i ? "," : verb, matches->at[i].pattern->name,
                      slash ? slash + 1 : address);
    }
    if (matches->count > MOST_LISTED)
        buffer_printf(out, " and %zu more", matches->count - MOST_LISTED);
}

/* A fold that keeps the old constant too can double a model's size. */
static void add_constant_growth(Buffer *out, double before, const Change *change)
{
    const double growth = cost_of_change(change).constant_bytes;
    if (growth <= before * NOTABLE_GROWTH_PERCENT / 100)
        return;
    buffer_add_text(out, "; constant data grows, ");
    buffer_add_size(out, before);
    buffer_add_text(out, " -> ");
    buffer_add_size(out, before + growth);
}

static void draw_paragraph(Canvas *canvas, Span text, int width)
{
    canvas_wrap(canvas, INK_PLAIN, text, 2, width ? width : INT_MAX);
    canvas_text(canvas, INK_PLAIN, "\n");
}

static void draw_rows(Canvas *canvas, const Canvas *source, int from, int to)
{
    canvas_copy(canvas, (Rect){0, canvas->y, canvas_width(source), to - from}, source, 0, from);
    canvas_move(canvas, 0, canvas->y + to - from);
}

static int end_of_first_band(const Canvas *axes)
{
    int y = 0;
    while (y < canvas_height(axes) && canvas_row_width(axes, y))
        y++;
    return y;
}

int preview_draw(Canvas *canvas, const Candidate *step, const Change *change,
                 const RewriteOptions *options, Cost before, int width)
{
    Buffer text = {0};
    list_ops(&text, change, "erases", EDIT_ERASE, false);
    list_ops(&text, change, "replaces", EDIT_INSERT, true);
    list_ops(&text, change, "adds", EDIT_INSERT, false);
    add_constant_growth(&text, before.constant_bytes, change);
    Influence influence = influence_of_step(step, change, options);
    const size_t lead = influence.destroyed.count ? text.length + strlen("; ") : 0;
    list_matches(&text, "; removes", &influence.destroyed);
    list_matches(&text, "; enables", &influence.enabled);
    influence_free(&influence);

    /* A small pane starts with a line of words, a band of axes and the diff, and the rest follows.
     */
    const bool small = width && width < PRINTED_WIDTH;
    const bool crowded = small && text_width(buffer_span(&text)) > width;
    draw_paragraph(canvas, span_after(buffer_span(&text), crowded ? lead : 0), crowded ? 0 : width);
    canvas_clip_row(canvas, canvas->y - 1, width);
    Canvas axes = {0};
    axes_draw_change(&axes, change, width ? width : PRINTED_WIDTH);
    const int shown = small ? end_of_first_band(&axes) : canvas_height(&axes);
    draw_rows(canvas, &axes, 0, shown);
    canvas_text(canvas, INK_PLAIN, shown && !small ? "\n" : "");
    diff_draw_change(canvas, change, width);
    const int diff_end = canvas->y;
    draw_rows(canvas, &axes, shown, canvas_height(&axes));
    if (crowded)
        draw_paragraph(canvas, buffer_span(&text), width);
    canvas_free(&axes);
    buffer_free(&text);
    return diff_end;
}
