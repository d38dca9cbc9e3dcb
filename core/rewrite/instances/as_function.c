/* print_as_function of stage.h. */
#include "core/ir/names.h"
#include "core/rewrite/instances/stage.h"
#include "core/text/printer.h"

static void add_argument(Values *arguments, const Value *value, const Block *body)
{
    for (size_t i = 0; i < arguments->count; i++)
        if (arguments->at[i] == value)
            return;
    if (!value->op && (!value_block(value) || value_block(value) == body))
        VEC_PUSH(*arguments, value);
}

static void print_list(Buffer *out, const Values *values, bool with_names, bool with_types)
{
    for (size_t i = 0; i < values->count; i++) {
        buffer_add_text(out, i ? ", " : "");
        if (with_names)
            value_print(out, values->at[i]);
        buffer_add_text(out, with_names && with_types ? ": " : "");
        if (with_types)
            buffer_add(out, values->at[i]->type->spelling);
    }
}

void print_as_function(Buffer *out, const Op *first, const Values *results)
{
    const Op *const end = block_last(first->block);
    Values arguments = {0};
    for (const Op *op = first; op != end; op = op_next(op))
        for (const Op *inner = op; inner; inner = op_walk_next(inner, op))
            for (size_t i = 0; i < inner->operand_count; i++)
                add_argument(&arguments, op_operand(inner, i), first->block);
    for (size_t i = 0; i < results->count; i++)
        add_argument(&arguments, results->at[i], first->block);
    buffer_add_text(out, "func.func @main(");
    print_list(out, &arguments, true, true);
    buffer_add_text(out, results->count == 1 ? ") -> " : ") -> (");
    print_list(out, results, false, true);
    buffer_add_text(out, results->count == 1 ? " {\n" : ") {\n");
    for (const Op *op = first; op != end; op = op_next(op))
        print_op(out, op);
    buffer_add_text(out, "  return ");
    print_list(out, results, true, false);
    buffer_add_text(out, results->count ? " : " : "");
    print_list(out, results, false, true);
    buffer_add_text(out, "\n}\n");
    VEC_FREE(arguments);
}
