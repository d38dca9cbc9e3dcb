#include "core/view/listing.h"

#include "core/text/printer.h"
#include "core/view/syntax.h"

enum { INDENT = 2, DEEPEST_INDENT = 16, LONGEST_LINE = 1000, MOST_LINES = 40, LARGE_OP = 4096 };

/* The line of an op without operands never changes. */
void listing_print_op(Listing *listing, Buffer *out, const Op *op)
{
    const char *known = map_get(&listing->lines, POINTER_KEY(op));
    if (known) {
        buffer_add_text(out, known);
        return;
    }
    const size_t start = out->length;
    print_op_line(out, op);
    if (!op->operand_count && op->length >= LARGE_OP)
        map_entry(&listing->lines, POINTER_KEY(op))->pointer =
            arena_copy(&listing->arena, buffer_text(out) + start, out->length - start + 1);
}

void listing_free(Listing *listing)
{
    map_free(&listing->lines);
    arena_free(&listing->arena);
}

static size_t region_number(const Op *op)
{
    size_t number = 0;
    while (op_region(op_parent(op), number) != op->block->region)
        number++;
    return number;
}

/* The first entry from `block` on, or else the piece that closes its region. */
static Entry first_from(const Block *block, Op *owner, size_t region)
{
    while (block && !block->first)
        block = block->next;
    return block ? (Entry){block->first, 0} : (Entry){owner, region + 1};
}

/* The last entry of the blocks before `stop`, or else the piece that opens their region. */
static Entry last_before(const Block *stop, Op *owner, size_t region)
{
    Entry last = {owner, region};
    for (const Block *block = op_entry(owner, region); block != stop; block = block->next)
        if (block->last)
            last = (Entry){block->last, block->last->region_count};
    return last;
}

Entry entry_after(Entry entry)
{
    const Op *op = entry.op;
    if (entry.piece < op->region_count)
        return first_from(op_entry(op, entry.piece), entry.op, entry.piece);
    if (op->next || !op->block)
        return (Entry){op->next, 0};
    return first_from(op->block->next, op_parent(op), region_number(op));
}

Entry entry_before(Entry entry)
{
    const Op *op = entry.op;
    if (entry.piece)
        return last_before(NULL, entry.op, entry.piece - 1);
    if (op->previous || !op->block)
        return (Entry){op->previous, op->previous ? op->previous->region_count : 0};
    return last_before(op->block, op_parent(op), region_number(op));
}

static int indent_of(const Op *op)
{
    int depth = 0;
    for (op = op_parent(op); op && op->block && depth < DEEPEST_INDENT; op = op_parent(op))
        depth++;
    return depth * INDENT;
}

static void draw_lines(Canvas *canvas, Span text, int indent, Span marked)
{
    int count = 0;
    for (Span line; count < MOST_LINES && text.length;) {
        /* No search for the end of a line that is cut anyway: it may hold a model's weights. */
        Span start = {text.data, text.length < LONGEST_LINE ? text.length : LONGEST_LINE};
        span_split(&start, '\n', &line);
        const bool cut = line.length == LONGEST_LINE;
        text = cut ? SPAN("") : span_after(text, line.length + (line.length < text.length));
        if (!span_trim(line).length)
            continue;
        canvas->x = indent;
        syntax_draw(canvas, span_trim(line), marked);
        canvas_text(canvas, INK_FAINT,
                    cut || (++count == MOST_LINES && text.length) ? " …\n" : "\n");
    }
}

void entry_draw_label(Canvas *canvas, Entry entry)
{
    const Op *op = entry.op;
    if (op->block && op->block->first == op && !entry.piece)
        draw_lines(canvas, op->block->label, int_max(indent_of(op) - INDENT, 0), SPAN(""));
}

void entry_draw(Canvas *canvas, Listing *listing, Entry entry, Span marked)
{
    const Op *op = entry.op;
    const int indent = indent_of(op);
    Buffer text = {0};
    if (op->region_count)
        print_op_piece(&text, op, entry.piece);
    else if (!op->is_note)
        listing_print_op(listing, &text, op);
    draw_lines(canvas, op->is_note ? (Span){op->text, op->length} : buffer_span(&text), indent,
               marked);
    buffer_free(&text);
}
