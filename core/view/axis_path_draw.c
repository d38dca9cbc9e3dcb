#include "core/view/axis_path_draw.h"

#include "core/ir/address.h"
#include "core/ir/value_address.h"
#include "core/ops/flow/axis_labels.h"
#include "core/view/label.h"

enum { WIDEST_COLUMN = 30, MOST_LIT_PORTS = 32 };
enum { COLUMN_PLACE, COLUMN_OP, COLUMN_AXES, COLUMN_SHAPE, COLUMNS };

void axis_marks_light(Canvas *canvas, int from)
{
    bool within = false;
    for (int x = from; x < canvas->x; x++) {
        const char32_t glyph = canvas_cell(canvas, x, canvas->y).glyph;
        within |= glyph == U'‹';
        if (within)
            canvas_put(canvas, x, canvas->y, glyph, STYLE_FOLLOWED_AXIS);
        within &= glyph != U'›';
    }
}

/* `x` is where a type such as tensor<2x3xf32> starts. */
static void light_extents(Canvas *text, int x, int y, int end, uint64_t axes)
{
    while (x < end && canvas_cell(text, x, y).glyph != '<')
        x++;
    for (x++; x < end && axes; x++) {
        const char32_t glyph = canvas_cell(text, x, y).glyph;
        if (glyph == 'x')
            axes >>= 1;
        else if (axes & 1)
            canvas_put(text, x, y, glyph, STYLE_FOLLOWED_AXIS);
    }
}

/* Values of one type take its spellings in turn. Where the counts differ, as when one spelling
 * serves them all, each spelling gets the axes of all. */
static void light_type(Canvas *text, int y, const Type *type, const uint64_t *axes, size_t count)
{
    Canvas wanted = {0};
    canvas_write(&wanted, INK_PLAIN, type->spelling);
    size_t spelled = 0;
    uint64_t all = 0;
    for (int x = 0; (x = canvas_find(text, x, y, &wanted)) >= 0; x += wanted.x)
        spelled++;
    for (size_t i = 0; i < count; i++)
        all |= axes[i];
    size_t next = 0;
    for (int x = 0; all && (x = canvas_find(text, x, y, &wanted)) >= 0; x += wanted.x)
        light_extents(text, x, y, x + wanted.x, spelled == count ? axes[next++] : all);
    canvas_free(&wanted);
}

void axis_marks_light_types(Canvas *text, int y, const Op *op, const Map *marks)
{
    const size_t ports =
        (size_t)int_min((int)(op->operand_count + op->result_count), MOST_LIT_PORTS);
    for (size_t first = 0; first < ports; first++) {
        const Type *type = port_value(op, first)->type;
        uint64_t axes[MOST_LIT_PORTS] = {0};
        size_t count = 0;
        for (size_t i = 0; marked_axes_of(marks, port_value(op, first)) && i < ports; i++)
            if (type_equal(port_value(op, i)->type, type))
                axes[count++] = marked_axes_of(marks, port_value(op, i));
        if (count)
            light_type(text, y, type, axes, count);
    }
}

static void print_cell(Buffer *out, const AxisStop *stop, int column)
{
    buffer_truncate(out, 0);
    if (column == COLUMN_PLACE && stop->value)
        value_address_print(out, stop->value);
    else if (column == COLUMN_PLACE)
        address_print(out, stop->op);
    else if (column == COLUMN_OP && stop->op)
        label_print_kind(out, stop->op);
    else if (column == COLUMN_SHAPE && stop->value)
        label_print_shape(out, stop->value, stop->axes);
    for (int axis = 0; column == COLUMN_AXES && axis < MAX_RANK; axis++)
        if (stop->axes >> axis & 1)
            buffer_printf(out, "%s%d", out->length ? "," : "axis ", axis);
}

/* An argument stands where its region does. */
static uint32_t position_of(const AxisStop *stop)
{
    const Block *block = stop->op ? NULL : value_block(stop->value);
    return stop->op ? stop->op->position : block ? block->region->owner->position : 0;
}

static int compare_stops(const void *first, const void *second)
{
    const AxisStop *a = *(const AxisStop *const *)first, *b = *(const AxisStop *const *)second;
    if (position_of(a) != position_of(b))
        return position_of(a) < position_of(b) ? -1 : 1;
    if (a->op && b->op && a->op != b->op && a->op->block == b->op->block)
        return op_precedes(a->op, b->op) ? -1 : 1;
    return (a > b) - (a < b);
}

static void draw_stop(Canvas *canvas, const AxisStop *stop, const int *widths, bool is_start)
{
    static const Style inks[COLUMNS] = {INK_VALUE, INK_PLAIN, INK_FAINT, INK_TYPE};
    Buffer cell = {0};
    canvas_text(canvas, INK_ACCENT | STYLE_BOLD, is_start ? "▸ " : "  ");
    for (int column = 0; column < (stop->value ? COLUMNS : COLUMN_AXES); column++) {
        const int x = canvas->x;
        print_cell(&cell, stop, column);
        canvas_write(canvas, inks[column], buffer_span(&cell));
        axis_marks_light(canvas, x);
        canvas->x = int_max(canvas->x, x + widths[column]) + 2;
    }
    canvas_printf(canvas, STYLE_BOLD, "%s\n", stop->note ? stop->note : "");
    buffer_free(&cell);
}

void axis_path_draw(Canvas *canvas, const AxisPath *path)
{
    VEC(const AxisStop *) stops = {0};
    int widths[COLUMNS] = {0};
    Buffer cell = {0};
    for (size_t i = 0; i < path->stops.count; i++) {
        VEC_PUSH(stops, &path->stops.at[i]);
        for (int column = 0; column < COLUMNS; column++) {
            print_cell(&cell, VEC_LAST(stops), column);
            const int width = text_width(buffer_span(&cell));
            widths[column] =
                width <= WIDEST_COLUMN ? int_max(widths[column], width) : widths[column];
        }
    }
    if (stops.count)
        qsort((void *)stops.at, stops.count, sizeof *stops.at, compare_stops);
    for (size_t i = 0; i < stops.count; i++)
        draw_stop(canvas, stops.at[i], widths, stops.at[i] == path->stops.at);
    if (path->is_cut)
        canvas_printf(canvas, INK_FAINT, "these are the %zu nearest; it goes on\n", stops.count);
    buffer_free(&cell);
    VEC_FREE(stops);
}
