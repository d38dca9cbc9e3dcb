#include "core/ir/use_counts.h"

#include "core/ir/address.h"
#include "core/ir/names.h"

static void print_count(Buffer *out, const char *separator, const Value *value)
{
    size_t count = 0;
    FOR_EACH_USE (use, value)
        count += !use->user->is_outputs;
    buffer_add_text(out, separator);
    value_print(out, value);
    buffer_printf(out, " (%zu%s)", count, value->uses_unsure ? "?" : "");
}

void use_counts_print(Buffer *out, const Op *op)
{
    address_print(out, op);
    buffer_add_char(out, ' ');
    buffer_add(out, op_name(op));
    for (size_t i = 0; i < op->result_count && op->results[i].name; i++)
        print_count(out, i ? ", " : "; results ", &op->results[i]);
    size_t listed = 0;
    for (size_t region = 0; region < op->region_count; region++)
        for (const Block *block = op_entry(op, region); block; block = block->next)
            for (size_t i = 0; i < block->argument_count; i++)
                print_count(out, listed++ ? ", " : "; arguments ", block->arguments[i]);
    buffer_add_char(out, '\n');
}
