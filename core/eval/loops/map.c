#include <math.h>

#include "core/base/hash.h"
#include "core/eval/loops/rows.h"
#include "core/eval/loops/symbolic.h"

enum { WORK_OF_PLAIN_ARITHMETIC = 2, WORK_OF_AN_ELEMENT = 20 };

static bool is_plain(const Function *function)
{
    return function->in.domain == DOMAIN_REAL && !function->arithmetic.variant &&
           function->arithmetic.operation <= DO_DIVIDE;
}

static void apply_plainly(Operation operation, const Rows *rows)
{
    for (int64_t i = 0; i < rows->length; i++) {
        const Element x = rows->at[1][i * rows->step[1]], y = rows->at[2][i * rows->step[2]];
        const double a = x.real, b = y.real;
        Element *result = &rows->at[0][i * rows->step[0]];
        if (x.mark | y.mark && (element_is_unknown(x) || element_is_unknown(y)))
            *result = element_is_unknown(x) ? x : y;
        else
            result->real = operation == DO_ADD        ? a + b
                           : operation == DO_MULTIPLY ? a * b
                           : operation == DO_SUBTRACT ? a - b
                                                      : a / b;
    }
}

static void select_in_row(const Rows *rows)
{
    for (int64_t i = 0; i < rows->length; i++) {
        const Element *condition = &rows->at[1][i * rows->step[1]];
        const int chosen = element_is_unknown(*condition) ? 1 : condition->integer ? 2 : 3;
        rows->at[0][i * rows->step[0]] = rows->at[chosen][i * rows->step[chosen]];
    }
}

static void apply_to_row(const Function *function, const Rows *rows)
{
    Element arguments[MAX_ARITY] = {0};
    for (int64_t i = 0; i < rows->length; i++) {
        for (size_t k = 1; k < rows->count; k++)
            arguments[k - 1] = rows->at[k][i * rows->step[k]];
        rows->at[0][i * rows->step[0]] = function_apply(function, arguments);
    }
}

static bool apply_to_data(Machine *machine, const Function *function, const Access *operands,
                          Tensor *result)
{
    const Access whole = access_in_order(result);
    Rows rows = {.count = 1, .accesses = {&whole}};
    for (int i = 0; i < function->arithmetic.arity; i++)
        rows.accesses[rows.count++] = &operands[i];
    const double work = is_plain(function) ? WORK_OF_PLAIN_ARITHMETIC : WORK_OF_AN_ELEMENT;
    if (!probe_spend(machine->probe, work * (double)result->count) ||
        !rows_start(machine, &rows, &result->shape))
        return false;
    do
        if (is_plain(function))
            apply_plainly(function->arithmetic.operation, &rows);
        else if (function->arithmetic.operation == DO_SELECT)
            select_in_row(&rows);
        else
            apply_to_row(function, &rows);
    while (rows_next(machine, &rows));
    return machine->probe->stop == STOP_NONE;
}

static bool apply_to_views(Machine *machine, const Function *function, const Access *operands,
                           Tensor *result)
{
    const View *views[MAX_ARITY];
    for (int i = 0; i < function->arithmetic.arity; i++) {
        views[i] = symbolic_read(machine, &result->shape, &operands[i]);
        if (!views[i])
            return false;
    }
    const Op *op =
        function->arithmetic.operation == DO_ARBITRARY ? VEC_LAST(machine->running) : NULL;
    tensor_set_view(result, term_map(machine->probe->settings.terms, function, views, op));
    return true;
}

Tensor *loops_apply(Machine *machine, const Function *function, const Ints *loops,
                    const Access *operands)
{
    const Arithmetic *arithmetic = &function->arithmetic;
    Tensor *result = machine_tensor(machine, loops, function->out);
    if (!result || result->count == 0)
        return result;
    bool has_data = result->data != NULL;
    result->lineage.formula = function_hash(function);
    for (int i = 0; i < arithmetic->arity; i++) {
        const Lineage *operand = &operands[i].tensor->lineage;
        result->lineage = lineage_merge(result->lineage, *operand);
        result->lineage.formula = hash_mix(result->lineage.formula, operand->formula);
        has_data &= operands[i].tensor->data != NULL;
    }
    if (function->in.floats)
        machine->probe->found.nan_rules[machine->side] |= arithmetic_nan_rule(arithmetic);
    if (!(has_data ? apply_to_data : apply_to_views)(machine, function, operands, result))
        return NULL;
    if (arithmetic->operation == DO_SELECT && has_data && machine->running.count)
        machine_note_choices(machine, VEC_LAST(machine->running), operands[0].tensor);
    /* What a conversion rounds off is its meaning, and no noise. */
    if (arithmetic->operation == DO_CONVERT && function->out.floats) {
        result->lineage.roundoff = fmax(result->lineage.roundoff, 0x1p-53);
        if (!format_widens(&function->in, &function->out)) {
            result->lineage.roundings = UINT64_MAX;
            tensor_note_range(result);
        }
    }
    const bool only_moves =
        arithmetic->operation == DO_SELECT || arithmetic->operation == DO_CONVERT;
    return only_moves ? result : tensor_finish_arithmetic(result);
}

static bool widen_shape(Machine *machine, Ints *shape, const Ints *operand)
{
    Ints wide = operand->count > shape->count ? *operand : *shape;
    const Ints *other = operand->count > shape->count ? shape : operand;
    for (int i = 0; i < other->count; i++) {
        int64_t *extent = &wide.at[wide.count - other->count + i];
        if (*extent != 1 && other->at[i] != 1 &&
            !machine_extents_agree(machine, *extent, other->at[i]))
            return false;
        *extent = *extent == 1 ? other->at[i] : *extent;
    }
    *shape = wide;
    return true;
}

/* Only some elementwise ops stretch an extent of 1, and where that is dynamic no verifier sees it.
 */
static bool may_stretch(Machine *machine, Tensor *const *operands, int count, const Ints *shape)
{
    const Op *op = machine->running.count && !machine->lanes ? VEC_LAST(machine->running) : NULL;
    if (!op || count < 2 || !op_is_elementwise(op))
        return true;
    if (op->def->checks & CHECK_SAME_SHAPES) {
        for (int i = 0; i < count; i++)
            if (operands[i]->shape.count &&
                !machine_shapes_agree(machine, &operands[i]->shape, shape))
                return false;
        return true;
    }
    for (size_t i = 0; i < op->operand_count; i++)
        machine->probe->found.broadcasts[machine->side] +=
            op_operand_type(op, i) && !type_is_static(op_operand_type(op, i));
    return true;
}

Tensor *loops_map(Machine *machine, const Arithmetic *arithmetic, Tensor *const *operands,
                  Format format)
{
    Ints shape = {0};
    for (int i = 0; i < arithmetic->arity; i++)
        if (!operands[i] || !widen_shape(machine, &shape, &operands[i]->shape))
            return NULL;
    if (!may_stretch(machine, operands, arithmetic->arity, &shape))
        return NULL;
    Access accesses[MAX_ARITY];
    for (int i = 0; i < arithmetic->arity; i++) {
        const Ints *own = &operands[i]->shape;
        accesses[i] = (Access){.tensor = operands[i]};
        for (int axis = 0; axis < own->count; axis++)
            if (own->at[axis] != 1)
                accesses[i].strides[shape.count - own->count + axis] =
                    axis_stride(operands[i], axis);
    }
    const Function function =
        function_of(arithmetic, &operands[arithmetic->arity - 1]->format, &format);
    if (arithmetic->operation != DO_ARBITRARY && !arithmetic_covers(arithmetic, &function.in)) {
        machine_decline(machine);
        return NULL;
    }
    return loops_apply(machine, &function, &shape, accesses);
}

Tensor *loops_convert(Machine *machine, Tensor *tensor, Signedness signedness, Format format)
{
    if (!tensor || format_hash(&tensor->format) == format_hash(&format))
        return tensor;
    return loops_map(machine, &(Arithmetic){DO_CONVERT, 1, .signedness = signedness}, &tensor,
                     format);
}
