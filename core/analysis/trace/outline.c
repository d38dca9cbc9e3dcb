#include "core/analysis/trace/outline.h"

#include "core/analysis/trace/dumps.h"
#include "core/base/hash.h"
#include "core/text/printer.h"
#include "core/text/reader.h"

const Op *outline_op(const Outline *outline, Span symbol, size_t ordinal)
{
    return map_get(&outline->ops, hash_span(symbol, ordinal));
}

size_t outline_count(const Outline *outline, Span symbol)
{
    size_t count = 0;
    while (outline_op(outline, symbol, count))
        count++;
    return count;
}

Outline outline_of(Span text)
{
    Outline outline = {0};
    Buffer copy = {0}, ignored = {0};
    buffer_add(&copy, text);
    buffer_extend(&copy, 0);
    outline.module = module_read("", &copy, false, &ignored, &(bool){0});
    buffer_free(&ignored);
    if (!outline.module)
        return outline;
    outline.offsets = memory_zeroed(outline.module->op_ids + 1, sizeof(size_t));
    print_module_mapped(&outline.text, outline.module, outline.offsets);
    FOR_EACH_OP_UNDER (op, outline.module->root) {
        Span name, symbol = {0};
        if (!op_scope(op)->function && !op->result_count)
            op_heading_read(op_body(op), &name, &symbol);
        if (symbol.length)
            map_entry(&outline.ops, hash_span(symbol, outline_count(&outline, symbol)))->pointer =
                op;
    }
    return outline;
}

Span outline_place(const Outline *outline, const Op *op)
{
    if (!op || !outline->offsets)
        return (Span){0};
    Buffer printed = {0};
    print_op(&printed, op);
    const Span place = {outline->text.data + outline->offsets[op->id], printed.length};
    buffer_free(&printed);
    return place;
}

void outline_free(Outline *outline)
{
    if (outline->module)
        module_free(outline->module);
    map_free(&outline->ops);
    buffer_free(&outline->text);
    free(outline->offsets);
}
