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

void outline_label(Buffer *out, const Op *module)
{
    size_t deepest = 0;
    Span symbol = {0};
    FOR_EACH_OP_UNDER (op, module) {
        const Scope *scope = op_scope(op);
        if (!scope->function || op != block_first(op->block))
            continue;
        size_t depth = 0;
        for (const Op *inner = scope->function; inner && inner != module; inner = op_parent(inner))
            depth++;
        symbol = depth > deepest ? scope->symbol : symbol;
        deepest = depth > deepest ? depth : deepest;
    }
    memset(buffer_extend(out, deepest + 1), '{', deepest + 1);
    buffer_add(out, symbol);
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
    Buffer label = {0};
    FOR_EACH_OP_UNDER (op, outline.module->root) {
        Span name = {0}, symbol = {0};
        if (!op_scope(op)->function && !op->result_count)
            op_heading_read(op_body(op), &name, &symbol);
        if (!symbol.length && is_module_name(name)) {
            buffer_truncate(&label, 0);
            outline_label(&label, op);
            symbol = buffer_span(&label);
        }
        if (symbol.length)
            map_entry(&outline.ops, hash_span(symbol, outline_count(&outline, symbol)))->pointer =
                op;
    }
    buffer_free(&label);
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
