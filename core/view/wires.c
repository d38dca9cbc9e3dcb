#include "core/view/wires.h"

#include "core/ir/names.h"
#include "core/ops/fields/fields.h"
#include "core/text/lexer.h"

enum { CROSSING_WIDTH = 3 };

typedef struct Braid {
    Canvas *canvas;
    AxisNames *names;
    AxisList axes; /* by row, at column x */
    int x, top;    /* `top` is the row of the headings */
} Braid;

static Style row_ink(Braid *braid, int row)
{
    return axis_ink(braid->names, &braid->axes.at[row]);
}

/* Runs every wire on from where its row ends. */
static void extend_wires(Braid *braid, int end)
{
    for (int row = 0; row < braid->axes.rank; row++) {
        const int y = braid->top + 1 + row;
        for (int x = canvas_row_width(braid->canvas, y); x < end; x++)
            canvas_put(braid->canvas, x, y, U'─', row_ink(braid, row));
    }
    braid->x = end;
}

static void draw_extent(Canvas *canvas, const Type *type, int axis, Style ink)
{
    if (!type || !type->ranked || axis >= type->rank || type->extents[axis] == DYNAMIC_EXTENT)
        canvas_text(canvas, ink, "? ");
    else if (type->scalable >> axis & 1)
        canvas_printf(canvas, ink, "[%lld] ", (long long)type->extents[axis]);
    else
        canvas_printf(canvas, ink, "%lld ", (long long)type->extents[axis]);
}

static void draw_value(Braid *braid, const Value *value)
{
    Canvas *canvas = braid->canvas;
    const int left = braid->x + (braid->x > 0);
    canvas_move(canvas, left, braid->top);
    canvas_printf(canvas, INK_VALUE, "%s ", value_text(value).text);
    braid->x = canvas->x;
    for (int row = 0; row < braid->axes.rank; row++) {
        canvas_move(canvas, left, braid->top + 1 + row);
        if (!left)
            canvas_printf(canvas, INK_FAINT, "%d ", row);
        /* A convolution's spatial axes are numbered, and would pass for places or extents. */
        const char *name = braid->axes.at[row].text;
        canvas_printf(canvas, row_ink(braid, row) | STYLE_BOLD, "%s%s=", is_digit(*name) ? "s" : "",
                      name);
        draw_extent(canvas, value->type, row, row_ink(braid, row));
        braid->x = int_max(braid->x, canvas->x);
    }
}

static void cross(Braid *braid, int row)
{
    const Style falling = row_ink(braid, row), rising = row_ink(braid, row + 1);
    const int y = braid->top + 1 + row;
    canvas_put(braid->canvas, braid->x, y, U'╲', falling);
    canvas_put(braid->canvas, braid->x + 1, y, U'╱', rising);
    canvas_put(braid->canvas, braid->x, y + 1, U'╱', rising);
    canvas_put(braid->canvas, braid->x + 1, y + 1, U'╲', falling);
    const AxisName upper = braid->axes.at[row];
    braid->axes.at[row] = braid->axes.at[row + 1];
    braid->axes.at[row + 1] = upper;
}

/* Neighbours that are in the wrong order cross, a column at a time, so no two cross twice. */
static void draw_crossings(Braid *braid, const Perm *perm)
{
    Perm goals = perm_inverse(perm);
    canvas_move(braid->canvas, braid->x, braid->top);
    for (int i = 0; i < perm->rank; i++)
        canvas_printf(braid->canvas, INK_TRANSPOSE | STYLE_BOLD, "%c%d", i ? ',' : '[',
                      perm->axis[i]);
    canvas_text(braid->canvas, INK_TRANSPOSE | STYLE_BOLD, perm->rank ? "]" : "[]");
    const int heading_end = braid->canvas->x;
    extend_wires(braid, braid->x + 1);
    while (!perm_is_identity(&goals)) {
        for (int row = 0; row + 1 < goals.rank; row++) {
            const uint8_t upper = goals.axis[row];
            if (upper < goals.axis[row + 1])
                continue;
            cross(braid, row);
            goals.axis[row] = goals.axis[row + 1];
            goals.axis[++row] = upper;
        }
        extend_wires(braid, braid->x + CROSSING_WIDTH);
    }
    extend_wires(braid, int_max(braid->x, heading_end));
}

void wires_draw(Canvas *canvas, AxisNames *names, const Op *const *chain, int count)
{
    Braid braid = {.canvas = canvas, .names = names, .top = canvas->y};
    for (int i = 0; i < count; i++) {
        Perm perm;
        if (!transpose_permutation(chain[i], &perm) || (i && perm.rank != braid.axes.rank))
            break;
        if (!i) {
            braid.axes = axis_names_of_value(names, op_operand(chain[0], 0), perm.rank);
            draw_value(&braid, op_operand(chain[0], 0));
        }
        draw_crossings(&braid, &perm);
        draw_value(&braid, chain[i]->results);
    }
    canvas_move(canvas, 0, canvas_height(canvas));
}
