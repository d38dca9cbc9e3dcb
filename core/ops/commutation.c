#include "core/ops/commutation.h"
#include "core/ops/registry.h"

static bool name_commutes(const Op *beside, Span name)
{
    const OpDef *def = op_registry_find(op_scope(beside)->module->registry, name);
    return def && def->traits & COMMUTES;
}

/* The op's text between its operands, which holds its attributes and types. */
static bool same_but_for_operands(const Op *a, const Op *b)
{
    if (a->def != b->def || a->operand_count != b->operand_count)
        return false;
    const char *from[2] = {op_name(a).data, op_name(b).data};
    for (size_t i = 0; i < a->operand_count; i++) {
        if (!span_equal(span_between(from[0], a->text + a->operands[i].at),
                        span_between(from[1], b->text + b->operands[i].at)))
            return false;
        from[0] = a->text + a->operands[i].at + a->operands[i].length;
        from[1] = b->text + b->operands[i].at + b->operands[i].length;
    }
    return span_equal(span_between(from[0], a->text + (a->colon ? a->colon : a->end)),
                      span_between(from[1], b->text + (b->colon ? b->colon : b->end)));
}

/* Whether `a` is what `b` becomes when the halves of the body's arguments change places. */
static bool mirrors(const Block *body, const Value *a, const Value *b, int *budget)
{
    const size_t half = body->argument_count / 2;
    for (size_t i = 0; i < body->argument_count; i++)
        if (a == body->arguments[i])
            return b == body->arguments[(i + half) % body->argument_count];
    if (!a->op || a->op->block != body || op_is_literal(a->op))
        return a == b;
    const Op *x = a->op;
    const Op *y = b->op;
    if (--*budget < 0 || op_kind(x) != OP_ELEMENTWISE || op_kind(y) != OP_ELEMENTWISE ||
        !type_equal(a->type, b->type) || !same_but_for_operands(x, y))
        return false;
    bool straight = true;
    for (size_t i = 0; straight && i < x->operand_count; i++)
        straight = mirrors(body, op_operand(x, i), op_operand(y, i), budget);
    return straight || (x->operand_count == 2 && op_has(x, COMMUTES) &&
                        mirrors(body, op_operand(x, 0), op_operand(y, 1), budget) &&
                        mirrors(body, op_operand(x, 1), op_operand(y, 0), budget));
}

/* Nothing promises that such a body is associative, so each total must go through one op that is.
 */
static bool accumulates_freely(const Block *body, const Op *yield)
{
    for (size_t i = 0; i < yield->operand_count; i++) {
        const Value *total = body->arguments[yield->operand_count + i];
        const Value *next = op_operand(yield, i);
        if (!op_has(next->op, COMMUTES) || value_only_user(total) != next->op ||
            value_use_count(total) != 1 || value_use_count(next) != 1)
            return false;
    }
    return true;
}

bool reduction_commutes(const Op *op)
{
    Span applied;
    if (!op->region_count)
        return !reduce_applied_op(op, &applied) || name_commutes(op, applied);
    const Block *body = op_entry(op, 0);
    const Op *yield = block_last(body);
    if (op_kind(yield) != OP_RETURN || body->argument_count != 2 * yield->operand_count)
        return false;
    if (op_has(op, HAS_DESTINATION))
        return accumulates_freely(body, yield);
    int budget = 1000;
    for (size_t i = 0; i < yield->operand_count; i++)
        if (!mirrors(body, op_operand(yield, i), op_operand(yield, i), &budget))
            return false;
    return true;
}

bool reduction_is_reordered(const Op *op, const Perm *perm)
{
    Ints axes;
    Ints window;
    if ((op_kind(op) == OP_REDUCE || op_kind(op) == OP_ACCUMULATE) &&
        op_ints(op, FIELD_DIMENSIONS, &axes)) {
        window.count = perm->rank;
        for (int i = 0; i < perm->rank; i++)
            window.at[i] = ints_find(&axes, i) < 0 ? 1 : op_operand_type(op, 0)->extents[i];
    } else if (op_kind(op) != OP_REDUCE_WINDOW || !op_ints(op, FIELD_WINDOW, &window)) {
        return false;
    }
    for (int i = 0, previous = -1; i < perm->rank; i++) {
        if (window.at[perm->axis[i]] == 1)
            continue;
        if (perm->axis[i] < previous)
            return true;
        previous = perm->axis[i];
    }
    return false;
}
