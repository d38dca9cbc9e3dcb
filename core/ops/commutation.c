#include "core/ops/commutation.h"

static bool name_commutes(Span name)
{
    Span dialect;
    span_split(&name, '.', &dialect);
    return span_is_any(name, "add|multiply|maximum|minimum|and|or|xor|addf|addi|mulf|muli|andi|ori|"
                             "xori|maxf|minf|maximumf|minimumf|maxnumf|minnumf|maxsi|minsi|maxui|"
                             "minui");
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
    return straight || (x->operand_count == 2 && name_commutes(op_name(x)) &&
                        mirrors(body, op_operand(x, 0), op_operand(y, 1), budget) &&
                        mirrors(body, op_operand(x, 1), op_operand(y, 0), budget));
}

bool reduction_commutes(const Op *op)
{
    Span applied;
    if (!op->region_count)
        return !reduce_applied_op(op, &applied) || name_commutes(applied);
    const Block *body = op_entry(op, 0);
    const Op *yield = block_last(body);
    if (op_kind(yield) != OP_RETURN || body->argument_count != 2 * yield->operand_count)
        return false;
    int budget = 1000;
    for (size_t i = 0; i < yield->operand_count; i++)
        if (!mirrors(body, op_operand(yield, i), op_operand(yield, i), &budget))
            return false;
    return true;
}
