#include "core/session/history/origin.h"

#include "core/compiler/text/printout.h"
#include "core/ir/address.h"
#include "core/ir/names.h"
#include "core/text/lexer.h"

static bool differ_only_in_names(Span a, Span b)
{
    for (Span first, second; a.length && b.length;) {
        const PieceKind kind = piece_take(&a, &first);
        if (piece_take(&b, &second) != kind || (kind != PIECE_VALUE && !span_equal(first, second)))
            return false;
    }
    return !a.length && !b.length;
}

static bool mentions(Span text, Span word)
{
    for (const char *at; (at = memmem(text.data, text.length, word.data, word.length)) != NULL;) {
        text = span_between(at + word.length, span_end(text));
        if (!continues_word(peek(text.data, span_end(text))))
            return true;
    }
    return false;
}

static const Op *op_in(Step *step, const Buffer *address)
{
    Buffer ignored = {0};
    history_load(step);
    const Op *op = address_find(step->module, buffer_span(address), NULL, &ignored);
    buffer_free(&ignored);
    return op;
}

/* A tool's step leaves the name and text of an op that it does not make. Its root may be made anew
 * with the same text. */
static bool is_made_by(Step *step, const Op *op, const Buffer *address)
{
    const bool is_named = op->result_count && op->results[0].name;
    if (!mentions(step->record, is_named ? name_text(op->results[0].name) : op_name(op)))
        return false;
    const Op *former = op_in(step->parent, address);
    return !former || span_is(buffer_span(address), step->address) ||
           !differ_only_in_names(op_body(former), op_body(op));
}

const Step *history_origin(const History *history, const Op **op)
{
    Buffer address = {0};
    address_print(&address, *op);
    Step *step = history->steps.at[step_maker(history->current, *op)->number];
    while (step->kind == STEP_TOOL && !is_made_by(step, *op, &address)) {
        step = step->parent;
        const Op *former = step->kind == STEP_TOOL ? NULL : op_in(step, &address);
        if (former)
            step = history->steps.at[step_maker(step, former)->number];
        while (!former && !step->owns_module)
            step = step->parent;
    }
    const Op *first = op_in(step, &address);
    *op = first ? first : *op;
    buffer_free(&address);
    return step;
}
