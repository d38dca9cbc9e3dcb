#include "core/view/label.h"

#include "core/ir/names.h"
#include "core/ops/fields/fields.h"
#include "core/view/canvas.h"

enum { LONGEST_NAME = 28 };

static void add_shortened(Buffer *out, Span text)
{
    if (text.length <= LONGEST_NAME) {
        buffer_add(out, text);
        return;
    }
    buffer_add(out, (Span){text.data, LONGEST_NAME / 2});
    buffer_add_text(out, "…");
    buffer_add(out, span_after(text, text.length - LONGEST_NAME / 2 + 1));
}

Span op_short_name(const Op *op)
{
    const Span name = op_name(op);
    const char *dot = span_find(name, ".");
    return dot && (op->def || op_defined_scope(op)) ? span_between(dot + 1, span_end(name)) : name;
}

Scope *op_defined_scope(const Op *op)
{
    Scope *scope = op->region_count ? op_region(op, 0)->scope : NULL;
    return scope && scope->function == op ? scope : NULL;
}

void label_print_op(Buffer *out, const Op *op)
{
    if (op->result_count && op->results[0].name) {
        add_shortened(out, name_text(op->results[0].name));
        buffer_add_char(out, ' ');
    }
    label_print_kind(out, op);
}

void label_print_kind(Buffer *out, const Op *op)
{
    add_shortened(out, op_short_name(op));
    const Scope *function = op_is_call(op) ? call_target(op) : op_defined_scope(op);
    Perm perm;
    if (function) {
        buffer_add_text(out, " @");
        add_shortened(out, function->symbol);
    } else if (op->region_count) {
        buffer_add_text(out, " {…}");
    } else if (op_is_transpose(op) && transpose_permutation(op, &perm)) {
        for (int i = 0; i < perm.rank; i++)
            buffer_printf(out, "%c%d", i ? ',' : ' ', perm.axis[i]);
    }
}

void label_fit(Buffer *label, int width)
{
    if (text_width(buffer_span(label)) <= width)
        return;
    const char *space = memrchr(label->data, ' ', label->length);
    char *tail = memory_string(space && text_width(span_of(space)) < width - 1 ? space : "");
    const int room = width - text_width(span_of(tail)) - 1;
    size_t length = label->length - strlen(tail);
    while (length &&
           (text_width((Span){label->data, length}) > room || (label->data[length] & 0xC0) == 0x80))
        length--;
    buffer_truncate(label, length);
    buffer_printf(label, "…%s", tail);
    free(tail);
}

void label_print_shape(Buffer *out, const Value *value, uint64_t marked)
{
    if (!value->type || value->type->kind == TYPE_SCALAR) {
        add_shortened(out, value->type ? value->type->spelling : SPAN(""));
        return;
    }
    Buffer shape = {0};
    type_print_shape(&shape, value->type);
    Span rest = buffer_span(&shape);
    bool first = true;
    for (Span extent; span_split(&rest, 'x', &extent); marked >>= 1, first = false)
        buffer_printf(out, marked & 1 ? "%s‹%.*s›" : "%s%.*s", first ? "" : "x", SPAN_ARG(extent));
    buffer_free(&shape);
}

uint64_t marked_axes_of(const Map *marks, const Value *value)
{
    const MapEntry *entry = marks ? map_find(marks, POINTER_KEY(value)) : NULL;
    return entry ? entry->number : 0;
}
