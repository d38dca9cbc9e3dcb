#include "core/session/origin.h"

#include "core/compiler/printout.h"
#include "core/ir/address.h"

static bool differ_only_in_names(Span a, Span b)
{
    for (Span first, second; a.length && b.length;) {
        const PieceKind kind = piece_take(&a, &first);
        if (piece_take(&b, &second) != kind || (kind != PIECE_VALUE && !span_equal(first, second)))
            return false;
    }
    return !a.length && !b.length;
}

/* A tool's step leaves the name and text of an op that it does not make. The root may be made anew
 * with the same text. */
static const Op *same_op_before(const Step *step, const Op *op)
{
    Buffer address = {0}, ignored = {0};
    address_print(&address, op);
    const Op *former =
        strcmp(buffer_text(&address), step->address) == 0
            ? NULL
            : address_find(step->parent->module, buffer_span(&address), NULL, &ignored);
    buffer_free(&address);
    buffer_free(&ignored);
    return former && differ_only_in_names(op_body(former), op_body(op)) ? former : NULL;
}

const Step *history_origin(const History *history, const Op **op)
{
    const Step *step = step_maker(history->current, *op);
    for (const Op *former; step->kind == STEP_TOOL && (former = same_op_before(step, *op));) {
        *op = former;
        step = step_maker(step->parent, former);
    }
    return step;
}
