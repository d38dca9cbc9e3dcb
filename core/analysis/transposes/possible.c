/* Ops that nothing describes, and whose names say that they may be transposes. */
#include "core/analysis/transposes.h"
#include "core/base/hash.h"
#include "core/ops/fields/fields.h"
#include "core/ops/transposing.h"
#include "core/text/lexer.h"

enum { MOST_NAMES = 4 };

/* The field that the op's attributes suggest: a list that is a permutation, or two axes. */
static void print_likely_field(Buffer *out, const Op *op)
{
    Span axes[2] = {0};
    size_t axis_count = 0;
    Span rest = op_text_after_name(op);
    for (Span token; next_token(&rest, &token);) {
        Span entries = group_contents(token_as_dictionary(op_scope(op), token));
        for (Span key, value; next_entry(&entries, &key, &value);) {
            Ints ints;
            Perm perm;
            if (!ints_read(op_scope(op), value, &ints))
                continue;
            if (ints.count > 1 && perm_from_ints(&ints, &perm)) {
                buffer_printf(out, "permutation = %.*s", SPAN_ARG(key));
                return;
            }
            if (ints.count == 1 && axis_count++ < COUNT_OF(axes))
                axes[axis_count - 1] = key;
        }
    }
    if (axis_count == COUNT_OF(axes))
        buffer_printf(out, "swap = %.*s, %.*s", SPAN_ARG(axes[0]), SPAN_ARG(axes[1]));
    else
        buffer_add_text(out, "permutation = ATTRIBUTE");
}

void possible_transpose_advise(Buffer *out, const Op *op)
{
    buffer_printf(out,
                  "to count it, put this in a file and load that with --rules FILE:\n"
                  "    op %.*s is transpose\n        ",
                  SPAN_ARG(op_name(op)));
    print_likely_field(out, op);
    buffer_printf(out, "\nif it is no transpose: op %.*s is opaque\n", SPAN_ARG(op_name(op)));
}

void possible_transposes_print(Buffer *out, const Module *module)
{
    Map seen = {0};
    Buffer names = {0};
    const Op *first = NULL;
    int64_t count = 0;
    FOR_EACH_OP_UNDER (op, module->root) {
        if (!op_may_be_transpose(op))
            continue;
        first = count++ ? first : op;
        if (!map_entry(&seen, hash_span(op_name(op), 0))->number++ && seen.count <= MOST_NAMES)
            buffer_printf(&names, "%s%.*s", names.length ? ", " : "", SPAN_ARG(op_name(op)));
    }
    if (first) {
        buffer_add_text(out, "and ");
        cost_print_possible(out, count);
        buffer_printf(out, ": %s%s\n", buffer_text(&names), seen.count > MOST_NAMES ? ", ..." : "");
        possible_transpose_advise(out, first);
    }
    map_free(&seen);
    buffer_free(&names);
}
