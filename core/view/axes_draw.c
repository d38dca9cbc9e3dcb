#include "core/view/axes_draw.h"

#include "core/attr/constant.h"
#include "core/ir/names.h"
#include "core/ops/axes.h"
#include "core/ops/fields/dimensions.h"
#include "core/ops/layouts/mixed_list.h"
#include "core/ops/layouts/tiling.h"
#include "core/text/lexer.h"
#include "core/view/wires.h"

enum {
    FIGURE_GAP = 3,
    ROOMY_WIDTH = 100,
    MOST_OPS = 12,
    MOST_BRAIDS = 3,
    LONGEST_CHAIN = 3,
    MOST_SHOWN_ELEMENTS = 64,
    MOST_GRID_ROWS = 16,
};

/* Places figures side by side, and starts a new band when the width runs out. */
typedef struct Sheet {
    Canvas *canvas;
    int width, bottom;
    AxisNames names;
} Sheet;

/* Frees the figure. A caption stands to its left, which costs no row. */
static void place(Sheet *sheet, const char *caption, Canvas *figure)
{
    Canvas *canvas = sheet->canvas;
    const int width = canvas_width(figure);
    if (width) {
        if (canvas->x && canvas->x + (int)strlen(caption) + width > sheet->width)
            canvas_move(canvas, 0, sheet->bottom + 1);
        canvas_text(canvas, INK_FAINT, caption);
        const int x = canvas->x, y = canvas->y;
        canvas_append(canvas, figure);
        sheet->bottom = int_max(sheet->bottom, canvas->y);
        canvas_move(canvas, x + width + FIGURE_GAP, y);
    }
    canvas_free(figure);
}

static void finish(Sheet *sheet)
{
    canvas_move(sheet->canvas, 0, sheet->bottom);
    axis_names_free(&sheet->names);
}

/* What an op says about axes: a title and a value on each row. */
typedef struct Facts {
    Canvas titles, values;
} Facts;

static void add_port_fact(Facts *facts, AxisNames *names, const Port *port)
{
    canvas_printf(&facts->titles, INK_FAINT, "%s\n", port->title);
    canvas_text(&facts->values, INK_PLAIN, "[");
    for (int i = 0; i < port->axes.rank; i++) {
        const AxisName *name = &port->axes.at[i];
        canvas_text(&facts->values, INK_PLAIN, i ? ", " : "");
        canvas_text(&facts->values, axis_ink(names, name) | STYLE_BOLD, name->text);
    }
    canvas_text(&facts->values, INK_PLAIN, "]\n");
}

static void add_list_fact(Facts *facts, const char *title, const Ints *lists, int count)
{
    Buffer text = {0};
    for (int i = 0; i < count; i++) {
        buffer_add_text(&text, i ? " x [" : "[");
        ints_print(&text, &lists[i]);
        buffer_add_char(&text, ']');
    }
    canvas_printf(&facts->titles, INK_FAINT, "%s\n", title);
    canvas_printf(&facts->values, INK_PLAIN, "%s\n", buffer_text(&text));
    buffer_free(&text);
}

static void add_mixed_fact(Facts *facts, const char *title, const Op *op, const MixedList *list)
{
    canvas_printf(&facts->titles, INK_FAINT, "%s\n", title);
    canvas_text(&facts->values, INK_PLAIN, "[");
    for (int i = 0; i < list->numbers.count; i++) {
        const Value *value = mixed_list_value(op, list, i);
        canvas_text(&facts->values, INK_PLAIN, i ? ", " : "");
        if (value)
            canvas_text(&facts->values, INK_PLAIN, value_text(value).text);
        else
            canvas_printf(&facts->values, INK_PLAIN, "%lld", (long long)list->numbers.at[i]);
    }
    canvas_text(&facts->values, INK_PLAIN, "]\n");
}

static void add_tiling_facts(Facts *facts, const Op *op)
{
    Tiling tiling;
    Ints outer;
    if (!op_has_tiling(op) || tiling_read(op, &tiling))
        return;
    perm_to_ints(&tiling.outer, &outer);
    add_list_fact(facts, "outer_dims_perm", &outer, 1);
    add_list_fact(facts, "inner_dims_pos", &tiling.tiled, 1);
    add_mixed_fact(facts, "inner_tiles", op, &tiling.tiles);
}

static Facts facts_of(AxisNames *names, const Op *op)
{
    Facts facts = {0};
    const Ports ports = axis_names_of_ports(names, op);
    for (int i = 0; i < ports.count; i++)
        add_port_fact(&facts, names, &ports.at[i]);
    DotDims dims;
    if (op_describes(op, FIELD_DOT_DIMENSIONS) && dot_dims_read(op, &dims)) {
        if (dims.batching[0].count)
            add_list_fact(&facts, "batching", dims.batching, 2);
        add_list_fact(&facts, "contracting", dims.contracting, 2);
    }
    size_t count = 0;
    const AxisField *fields = axes_described(op, NULL) ? axes_fields(op, &count) : NULL;
    Ints numbers;
    MixedList mixed;
    for (size_t i = 0; i < count; i++)
        if (fields[i].role == FIELD_MIXED_PER_AXIS && mixed_list_read(op, fields[i].field, &mixed))
            add_mixed_fact(&facts, fields[i].title, op, &mixed);
        else if (op_ints(op, fields[i].field, &numbers))
            add_list_fact(&facts, fields[i].title, &numbers, 1);
    add_tiling_facts(&facts, op);
    return facts;
}

static void facts_free(Facts *facts)
{
    canvas_free(&facts->titles);
    canvas_free(&facts->values);
}

static bool rows_equal(const Canvas *a, const Canvas *b, int y)
{
    for (int x = 0; x < int_max(canvas_row_width(a, y), canvas_row_width(b, y)); x++)
        if (canvas_cell(a, x, y).glyph != canvas_cell(b, x, y).glyph)
            return false;
    return true;
}

/* `after` is empty for an op as it stands. */
static void place_facts(Sheet *sheet, const Facts *before, const Facts *after)
{
    Canvas table = {0};
    canvas_append(&table, &before->titles);
    canvas_move(&table, canvas_width(&table) + 1, 0);
    canvas_append(&table, &before->values);
    const int x = canvas_width(&table) + 1;
    for (int y = 0; y < int_min(canvas_height(&after->values), canvas_height(&table)); y++) {
        const bool same = rows_equal(&before->values, &after->values, y);
        canvas_move(&table, x, y);
        canvas_text(&table, same ? INK_FAINT : STYLE_BOLD, same ? "   unchanged" : "-> ");
        const Rect row = {table.x, y, same ? 0 : canvas_row_width(&after->values, y), 1};
        canvas_copy(&table, row, &after->values, 0, y);
    }
    place(sheet, "", &table);
}

typedef VEC(Span) Texts;

static void flatten(Texts *elements, Span list)
{
    for (Span item; next_item(&list, &item);)
        if (span_starts_with(item, "["))
            flatten(elements, group_contents(item));
        else
            VEC_PUSH(*elements, item);
}

/* A row for each run along the last axis. */
static void draw_grid(Canvas *canvas, const Texts *elements, size_t columns)
{
    size_t widest = 0;
    for (size_t i = 0; i < elements->count; i++)
        widest = elements->at[i].length > widest ? elements->at[i].length : widest;
    for (size_t i = 0; i < elements->count && i / columns < MOST_GRID_ROWS; i++) {
        canvas_text(canvas, INK_PLAIN, i % columns ? " " : "\n");
        canvas_printf(canvas, INK_LITERAL, "%*.*s", (int)widest, SPAN_ARG(elements->at[i]));
    }
    canvas_text(canvas, INK_FAINT, elements->count / columns > MOST_GRID_ROWS ? "\n…" : "");
}

static void place_elements(Sheet *sheet, const char *caption, const Op *constant)
{
    const int64_t count = type_element_count(constant->results[0].type);
    if (count < 2 || count > MOST_SHOWN_ELEMENTS)
        return;
    const Literal literal = constant_literal(constant);
    Elements data;
    if (literal.form == LITERAL_SPLAT || !literal.type || !literal.type->rank ||
        !literal_decode(&literal, &data))
        return;
    Buffer text = {0};
    if (literal.form == LITERAL_LIST)
        buffer_add(&text, literal.text);
    else
        literal_print(&text, literal.type, &data);
    Texts elements = {0};
    flatten(&elements, group_contents(buffer_span(&text)));
    Canvas figure = {0};
    canvas_text(&figure, INK_VALUE, op_text(constant).text);
    draw_grid(&figure, &elements, (size_t)literal.type->extents[literal.type->rank - 1]);
    place(sheet, caption, &figure);
    VEC_FREE(elements);
    buffer_free(&text);
    free(data.bytes);
}

/* The ops that matter on one side of a change. */
typedef struct Side {
    const Op *at[MOST_OPS];
    int count;
} Side;

static bool side_has(const Side *side, const Op *op)
{
    for (int i = 0; i < side->count; i++)
        if (side->at[i] == op)
            return true;
    return false;
}

static void side_add(Side *side, const Op *op)
{
    if (op_is_known(op) && side->count < MOST_OPS && !side_has(side, op))
        side->at[side->count++] = op;
}

static Side side_of(const Change *change, EditKind kind)
{
    Side side = {0};
    for (size_t i = 0; i < change->count; i++)
        if (change->edits[i].kind == kind)
            side_add(&side, change->edits[i].op);
    return side;
}

/* A transpose or constant with other users stays, and is still part of the picture. */
static void add_sources(Side *side, const Side *replaced)
{
    for (int i = 0; i < replaced->count; i++)
        for (size_t k = 0; k < replaced->at[i]->operand_count && k < MOST_OPS; k++) {
            const Op *source = op_operand(replaced->at[i], k)->op;
            if (op_is_transpose(source) ||
                (op_is_data_constant(source) && op_is_transpose(replaced->at[i]) && !k))
                side_add(side, source);
        }
}

static bool is_drawn_transpose(const Side *side, const Op *op)
{
    return op_is_transpose(op) && op->result_count && side_has(side, op);
}

static bool ends_chain(const Side *side, const Op *op)
{
    for (int i = 0; i < side->count; i++)
        if (is_drawn_transpose(side, side->at[i]) && op_operand(side->at[i], 0)->op == op)
            return false;
    return is_drawn_transpose(side, op);
}

static void place_braids(Sheet *sheet, const char *caption, const Side *side)
{
    for (int i = 0, placed = 0; i < side->count && placed < MOST_BRAIDS; i++) {
        if (!ends_chain(side, side->at[i]))
            continue;
        const Op *chain[LONGEST_CHAIN];
        int first = LONGEST_CHAIN;
        for (const Op *op = side->at[i]; first && is_drawn_transpose(side, op);
             op = op_operand(op, 0)->op)
            chain[--first] = op;
        Canvas figure = {0};
        wires_draw(&figure, &sheet->names, chain + first, LONGEST_CHAIN - first);
        place(sheet, caption, &figure);
        placed++;
    }
}

static const Op *first_that(const Side *side, bool (*test)(const Op *op))
{
    for (int i = 0; i < side->count; i++)
        if (test(side->at[i]))
            return side->at[i];
    return NULL;
}

static bool are_namesakes(const Op *a, const Op *b)
{
    return a->def->family == b->def->family && a->result_count && b->result_count &&
           strcmp(op_text(a).text, op_text(b).text) == 0;
}

static const Op *namesake_in(const Side *side, const Op *op)
{
    for (int i = 0; i < side->count; i++)
        if (are_namesakes(side->at[i], op))
            return side->at[i];
    return NULL;
}

/* The new op with its name, or else the first of its family that succeeds no other. */
static const Op *successor_of(const Op *op, const Side *old, const Side *new)
{
    const Op *successor = namesake_in(new, op);
    for (int i = 0; i < new->count && !successor; i++)
        if (new->at[i]->def->family == op->def->family && !namesake_in(old, new->at[i]))
            successor = new->at[i];
    return successor;
}

/* The first op that has facts and is made anew. The change is undone, and stays so. */
static void place_changed_facts(Sheet *sheet, const Change *change, const Side *old,
                                const Side *new)
{
    bool placed = false;
    for (int i = 0; i < old->count && !placed; i++) {
        const Op *successor = successor_of(old->at[i], old, new);
        if (!successor)
            continue;
        Facts before = facts_of(&sheet->names, old->at[i]);
        change_redo(change);
        Facts after = facts_of(&sheet->names, successor);
        change_undo(change);
        placed = canvas_height(&before.titles) > 0;
        place_facts(sheet, &before, &after);
        facts_free(&before);
        facts_free(&after);
    }
}

/* The constant that a transpose of the side reads. */
static const Op *transposed_constant(const Side *side)
{
    const Op *transpose = first_that(side, op_is_transpose);
    const Op *source = transpose ? op_operand(transpose, 0)->op : NULL;
    return op_is_data_constant(source) ? source : NULL;
}

/* The change is undone at first, and made again on the way. */
static void draw_sides(Canvas *canvas, const Change *change, const Side *old, const Side *new,
                       int width)
{
    Sheet sheet = {.canvas = canvas, .width = width, .bottom = canvas->y};
    place_changed_facts(&sheet, change, old, new);
    const bool moves = first_that(new, op_is_transpose) != NULL;
    const Op *folded = moves ? NULL : first_that(new, op_is_data_constant);
    const bool roomy = width >= ROOMY_WIDTH;
    place_braids(&sheet, moves && roomy ? "before " : "", old);
    if (folded && transposed_constant(old))
        place_elements(&sheet, "before ", transposed_constant(old));
    change_redo(change);
    place_braids(&sheet, roomy ? "after " : "=> ", new);
    if (folded)
        place_elements(&sheet, "after ", folded);
    finish(&sheet);
}

void axes_draw_change(Canvas *canvas, const Change *change, int width)
{
    const Side new = side_of(change, EDIT_INSERT);
    change_undo(change);
    Side old = side_of(change, EDIT_ERASE);
    const Side replaced = side_of(change, EDIT_REPLACE);
    add_sources(&old, &replaced);
    draw_sides(canvas, change, &old, &new, width);
}

void axes_draw_replacement(Canvas *canvas, const Op *const *old, size_t old_count,
                           const Op *const *new, size_t new_count, int width)
{
    /* The first few of a whole pass's changes need have nothing to do with each other. */
    if (old_count > MOST_OPS || new_count > MOST_OPS)
        return;
    Side before = {0}, after = {0};
    for (size_t i = 0; i < old_count; i++)
        side_add(&before, old[i]);
    for (size_t i = 0; i < new_count; i++)
        side_add(&after, new[i]);
    const Side replaced = before;
    add_sources(&before, &replaced);
    draw_sides(canvas, &(Change){0}, &before, &after, width);
}

void axes_draw_op(Canvas *canvas, const Op *op, int width)
{
    Sheet sheet = {.canvas = canvas, .width = width, .bottom = canvas->y};
    Side side = {0};
    side_add(&side, op);
    if (side.count) {
        Facts facts = facts_of(&sheet.names, op);
        place_facts(&sheet, &facts, &(Facts){0});
        facts_free(&facts);
    }
    place_braids(&sheet, "", &side);
    if (op_is_data_constant(op))
        place_elements(&sheet, "", op);
    finish(&sheet);
}
