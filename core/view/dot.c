#include "core/view/dot.h"

#include "core/ir/names.h"
#include "core/ops/fields/fields.h"
#include "core/ops/transposing.h"
#include "core/view/label.h"

typedef struct DotWriter {
    Buffer *out;
    Buffer label;
    Map numbers; /* of ops and arguments, in the order met, so the text has no internal ids */
    size_t clusters;
} DotWriter;

static uint64_t number_of(DotWriter *writer, const void *op_or_value)
{
    MapEntry *entry = map_entry(&writer->numbers, POINTER_KEY(op_or_value));
    if (!entry->number)
        entry->number = writer->numbers.count;
    return entry->number;
}

/* Writes the gathered label as a quoted string, and empties it. */
static void print_label(DotWriter *writer)
{
    Buffer inert = {0};
    buffer_add_inert(&inert, buffer_span(&writer->label));
    buffer_add_text(writer->out, "label=\"");
    for (const char *at = buffer_text(&inert); *at; at++) {
        buffer_add_text(writer->out, *at == '"' || *at == '\\' ? "\\" : "");
        buffer_add_char(writer->out, *at);
        buffer_add_text(writer->out, *at == '&' ? "amp;" : "");
    }
    buffer_add_char(writer->out, '"');
    buffer_truncate(&writer->label, 0);
    buffer_free(&inert);
}

static void print_node(DotWriter *writer, const void *op_or_value, const char *attributes)
{
    buffer_printf(writer->out, "  n%zu [", (size_t)number_of(writer, op_or_value));
    print_label(writer);
    buffer_printf(writer->out, "%s];\n", attributes);
}

static void print_input(DotWriter *writer, const Value *value)
{
    value_print(&writer->label, value);
    print_node(writer, value, ", shape=plaintext");
}

static void print_op_nodes(DotWriter *writer, const Op *op);

static void print_region_nodes(DotWriter *writer, const Region *region)
{
    const Scope *scope = region->scope;
    for (size_t i = 0; scope->body == region && i < scope->undefined.count; i++)
        print_input(writer, scope->undefined.at[i]);
    for (const Block *block = region->first; block; block = block->next) {
        for (size_t i = 0; i < block->argument_count; i++)
            print_input(writer, block->arguments[i]);
        FOR_EACH_OP (op, block)
            print_op_nodes(writer, op);
    }
}

static void print_op_nodes(DotWriter *writer, const Op *op)
{
    if (op->operand_count || op->result_count || !op->region_count) {
        label_print_op(&writer->label, op);
        print_node(writer, op, op_counts_as_transpose(op) ? ", style=filled, fillcolor=plum" : "");
    }
    for (size_t i = 0; i < op->region_count; i++) {
        buffer_printf(writer->out, "  subgraph cluster%zu {\n  ", ++writer->clusters);
        label_print_op(&writer->label, op);
        print_label(writer);
        buffer_add_text(writer->out, ";\n");
        print_region_nodes(writer, op_region(op, i));
        buffer_add_text(writer->out, "  }\n");
    }
}

void dot_print(Buffer *out, const Module *module)
{
    DotWriter writer = {.out = out};
    buffer_add_text(out, "digraph permscope {\n  node [shape=box, fontname=monospace];\n"
                         "  edge [fontname=monospace, fontsize=10];\n");
    for (size_t i = 0; i < module->root->region_count; i++)
        print_region_nodes(&writer, op_region(module->root, i));
    FOR_EACH_OP_UNDER (op, module->root)
        for (size_t i = 0; i < op->operand_count; i++) {
            const Value *value = op_operand(op, i);
            const size_t from = number_of(&writer, value->op ? (const void *)value->op : value);
            buffer_printf(out, "  n%zu -> n%zu [", from, (size_t)number_of(&writer, op));
            label_print_shape(&writer.label, value, 0);
            print_label(&writer);
            buffer_add_text(out, "];\n");
        }
    buffer_add_text(out, "}\n");
    buffer_free(&writer.label);
    map_free(&writer.numbers);
}
