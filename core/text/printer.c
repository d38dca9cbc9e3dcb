#include "core/text/printer.h"

#include "core/ir/names.h"
#include "core/text/lexer.h"

enum { SHOWN_LITERAL_BYTES = 96, SHOWN_LITERAL_START = 40, STREAMED_BYTES = 128 << 10 };

/* A custom stablehlo.reduce spells each input beside its initial value. */
static const Use *use_in_text_order(const Op *op, size_t index)
{
    const size_t half = op->operand_count / 2;
    const bool in_order = half < 2 || op->operands[1].at < op->operands[half].at;
    return &op->operands[in_order ? index : index / 2 + index % 2 * half];
}

static size_t first_use_from(const Op *op, size_t from)
{
    size_t low = 0;
    for (size_t high = from ? op->operand_count : 0; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (use_in_text_order(op, middle)->at < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void print_range(Buffer *out, const Op *op, size_t from, size_t to)
{
    if (op->is_outputs)
        return;
    for (size_t i = first_use_from(op, from); i < op->operand_count; i++) {
        const Use *use = use_in_text_order(op, i);
        if (use->at >= to)
            break;
        if (!use->rebound)
            continue;
        buffer_add(out, (Span){op->text + from, use->at - from});
        value_print(out, use->value);
        from = use->at + use->length;
    }
    buffer_add(out, (Span){op->text + from, to - from});
}

void print_op_piece(Buffer *out, const Op *op, size_t piece)
{
    print_range(out, op, piece ? op_region_slots(op)[piece - 1].at : 0,
                piece < op->region_count ? op_region_slots(op)[piece].at : op->length);
}

typedef struct Printer {
    Buffer *out;
    size_t *offsets;   /* may be NULL */
    LineWriter *write; /* if set, `out` is handed to it and emptied as it fills */
    void *context;
    size_t op_count;
} Printer;

static void print_whole(Printer *printer, const Op *op);

static bool is_at_line_start(const Buffer *out)
{
    const Span text = buffer_span(out);
    return !text.length || span_ends_with(text, "\n") || span_ends_with(text, "\xEF\xBB\xBF");
}

static void hand_over(const Printer *printer)
{
    printer->write(printer->context, buffer_span(printer->out));
    buffer_truncate(printer->out, 0);
}

static bool is_its_own_text(const Op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (op->operands[i].rebound)
            return false;
    return !op->region_count;
}

/* A large constant goes out from where it lies. */
static void stream_op(Printer *printer, const Op *op)
{
    const Span text = {op->text, op->length};
    const bool is_plain = is_its_own_text(op);
    if (is_plain && text.length > STREAMED_BYTES && span_ends_with(text, "\n")) {
        hand_over(printer);
        printer->write(printer->context, text);
        return;
    }
    if (is_plain)
        buffer_add(printer->out, text);
    else
        print_whole(printer, op);
    if (printer->out->length > STREAMED_BYTES && span_ends_with(buffer_span(printer->out), "\n"))
        hand_over(printer);
}

static void print_block(Printer *printer, const Block *block)
{
    const Module *module = block->region->scope->module;
    buffer_add(printer->out, block->label);
    for (const Op *op = block->first; op; op = op->next) {
        module_release_source(module, ++printer->op_count);
        op_prefetch_ahead(op);
        op_prefetch_text_ahead(op);
        /* The line end before it went with an erased op that shared a line with another. */
        if (op->starts_line && !is_at_line_start(printer->out))
            buffer_add_text(printer->out, module->line_end);
        if (printer->write)
            stream_op(printer, op);
        else
            print_whole(printer, op);
    }
}

static void print_whole(Printer *printer, const Op *op)
{
    if (printer->offsets)
        printer->offsets[op->id] = printer->out->length;
    for (size_t i = 0; i < op->region_count; i++) {
        print_op_piece(printer->out, op, i);
        for (const Block *block = op_entry(op, i); block; block = block->next)
            print_block(printer, block);
    }
    print_op_piece(printer->out, op, op->region_count);
}

void print_op(Buffer *out, const Op *op)
{
    print_whole(&(Printer){.out = out}, op);
}

void print_module_mapped(Buffer *out, const Module *module, size_t *offsets)
{
    buffer_grow(out, module->source.length);
    Printer printer = {.out = out};
    printer.offsets = offsets;
    print_whole(&printer, module->root);
}

void print_module_streamed(const Module *module, LineWriter *write, void *context)
{
    Buffer out = {0};
    Printer printer = {&out, .write = write, .context = context};
    print_whole(&printer, module->root);
    hand_over(&printer);
    buffer_free(&out);
}

void print_module(Buffer *out, const Module *module)
{
    print_module_mapped(out, module, NULL);
}

/* Where the literal that starts at `at` ends, if it is too long to show; else NULL. */
static const char *long_literal_end(const char *at, const char *end, const Buffer *before)
{
    const Span shown = buffer_span(before);
    const bool is_data =
        *at == '<' && (span_ends_with(shown, "dense") || span_ends_with(shown, "sparse"));
    const char *after = is_data ? skip_group(at, end) : *at == '"' ? skip_string(at, end) : NULL;
    return after && after - at > SHOWN_LITERAL_BYTES ? after : NULL;
}

static void add_on_one_line(Buffer *out, Span text)
{
    const char *const end = span_end(text);
    for (const char *at = text.data; at < end;) {
        const char *after = skip_trivia(at, end);
        if (after > at) {
            buffer_add_char(out, ' ');
        } else if ((after = long_literal_end(at, end, out)) != NULL) {
            for (size_t i = 0; i < SHOWN_LITERAL_START; i++)
                buffer_add_char(out, (char)(is_white(at[i]) ? ' ' : at[i]));
            buffer_printf(out, "...%c", after[-1]);
        } else {
            after = *at == '"' ? skip_string(at, end) : NULL;
            after = after ? after : at + 1;
            buffer_add(out, span_between(at, after));
        }
        at = after;
    }
}

void print_op_line(Buffer *out, const Op *op)
{
    if (op->is_outputs) {
        buffer_add(out, op_name(op));
        for (size_t i = 0; i < op->operand_count; i++) {
            buffer_add_text(out, i ? ", " : " ");
            value_print(out, op_operand(op, i));
        }
        return;
    }
    if (!op->operand_count && !op->region_count) {
        add_on_one_line(out, op_body(op));
        return;
    }
    Buffer text = {0};
    for (size_t i = 0; i <= op->region_count; i++) {
        buffer_add_text(&text, i ? "..." : "");
        print_range(&text, op, i ? op_region_slots(op)[i - 1].at : op->start,
                    i < op->region_count ? op_region_slots(op)[i].at : op->end);
    }
    add_on_one_line(out, buffer_span(&text));
    buffer_free(&text);
}
