#include "core/view/label.h"

#include "core/ir/names.h"
#include "core/ops/fields.h"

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
    const bool well_known = dot && (op->def || span_is_any(span_between(name.data, dot),
                                                           "stablehlo|mhlo|tosa|func|tensor"));
    return well_known ? span_between(dot + 1, span_end(name)) : name;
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
    add_shortened(out, op_short_name(op));
    const Scope *function = op_kind(op) == OP_CALL ? call_target(op) : op_defined_scope(op);
    Perm perm;
    if (function) {
        buffer_add_text(out, " @");
        add_shortened(out, function->symbol);
    } else if (op->region_count) {
        buffer_add_text(out, " {…}");
    } else if (op_kind(op) == OP_TRANSPOSE && transpose_permutation(op, &perm)) {
        for (int i = 0; i < perm.rank; i++)
            buffer_printf(out, "%c%d", i ? ',' : ' ', perm.axis[i]);
    }
}

void label_print_shape(Buffer *out, const Value *value)
{
    if (value->type && value->type->kind == TYPE_SCALAR)
        add_shortened(out, value->type->spelling);
    else if (value->type)
        type_print_shape(out, value->type);
}
