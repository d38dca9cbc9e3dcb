/* Sums of products of two operands, by a formula that the description gives (formula.h), and
 * perhaps a bias that is broadcast onto them. */
#include <inttypes.h>

#include "core/ops/fields/formula.h"
#include "core/ops/verify/verifier.h"

/* The extent of a label, from the operands that have it. */
static bool label_extent(Verifier *verifier, const Formula *formula, int64_t label, int64_t *extent)
{
    const bool stretches = label >= FIRST_LEADING_LABEL;
    *extent = stretches ? 1 : DYNAMIC_EXTENT;
    for (int side = LEFT_TERM; side <= RIGHT_TERM; side++) {
        const Type *type = operand_type(verifier, (size_t)side);
        const int axis = ints_find(&formula->terms[side], label);
        if (axis < 0 || (stretches && type->extents[axis] == 1))
            continue;
        if (*extent == DYNAMIC_EXTENT || (stretches && *extent == 1))
            *extent = type->extents[axis];
        else if (!extents_agree(*extent, type->extents[axis]))
            return refuse(verifier, "axis %d of %s should be %" PRId64 ", as in %s", axis,
                          shown_type(type).text, *extent,
                          shown_type(operand_type(verifier, 0)).text);
    }
    return true;
}

static bool infer(Verifier *verifier, Shape *shape)
{
    if (!operand_type(verifier, 0)->ranked || !operand_type(verifier, 1)->ranked)
        return true;
    Formula formula;
    const char *fault = formula_of(verifier->op, &formula);
    if (fault)
        return refuse(verifier, "%s", fault);
    int64_t extent;
    for (int i = 0; i < formula.terms[LEFT_TERM].count; i++)
        if (!label_extent(verifier, &formula, formula.terms[LEFT_TERM].at[i], &extent))
            return false;
    const Ints *result = &formula.terms[RESULT_TERM];
    shape->known = true;
    shape->extents.count = result->count;
    for (int i = 0; i < result->count; i++)
        if (!label_extent(verifier, &formula, result->at[i], &shape->extents.at[i]))
            return false;
    const int index = op_field_operand(verifier->op, FIELD_BIAS);
    const Type *bias = index < 0 ? NULL : operand_type(verifier, (size_t)index);
    if (bias && bias->rank > result->count)
        return refuse(verifier, "the bias %s has more axes than the result", shown_type(bias).text);
    return !bias || broadcast_into(verifier, &shape->extents, bias);
}

/* An operand of lower rank, such as the weights of a layer, keeps its layout. */
static PortRole operand_role(const Op *op, size_t index)
{
    return op_operand_type(op, index)->rank == op->results[0].type->rank &&
                   op->results[0].type->rank
               ? PORT_FULL
               : PORT_FIXED;
}

/* Whether the op treats the axis at this place as it would any other such axis: every operand that
 * moves has it at that place, and no other operand has it. */
static bool is_batch_axis(const Op *op, const Formula *formula, int axis)
{
    const Ints *result = &formula->terms[RESULT_TERM];
    for (int side = LEFT_TERM; side <= RIGHT_TERM; side++) {
        const int place = ints_find(&formula->terms[side], result->at[axis]);
        if (place != (operand_role(op, (size_t)side) == PORT_FULL ? axis : -1))
            return false;
    }
    const int index = op_field_operand(op, FIELD_BIAS);
    if (index < 0 || operand_role(op, (size_t)index) == PORT_FULL)
        return true;
    const Type *bias = op_operand_type(op, (size_t)index);
    const int place = axis - (result->count - bias->rank);
    return place < 0 || type_axis_is_unit(bias, place);
}

/* A formula without `...` may leave no two batch axes that could change places. */
static const char *obstacle(const Op *op)
{
    Formula formula;
    if (!op_operand_type(op, 0)->ranked || !op_operand_type(op, 1)->ranked ||
        !op->results[0].type->ranked || formula_of(op, &formula) ||
        formula.has_leading[RESULT_TERM])
        return NULL;
    int batch_axes = 0;
    for (int axis = 0; axis < formula.terms[RESULT_TERM].count; axis++)
        batch_axes += is_batch_axis(op, &formula, axis);
    return batch_axes < 2 ? "only batch axes can change places, and it has no two" : NULL;
}

static const char *plan(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    (void)role;
    (void)layout;
    Formula formula;
    const char *fault = formula_of(op, &formula);
    for (int axis = 0; !fault && axis < perm->rank; axis++)
        if (perm->axis[axis] != axis && !is_batch_axis(op, &formula, axis))
            fault = "the permutation moves an axis that is not one of its batch axes";
    return fault;
}

static const char *check_description(const OpDef *def)
{
    const Span text = op_def_source(def, FIELD_FORMULA)->fixed;
    Formula formula;
    return text.data ? formula_parse(text, &formula) : NULL;
}

const Family product_family = {
    "product",
    "a product",
    "product",
    .least_operands = 2,
    .other_fields = {FIELD_FORMULA, FIELD_LHS_TRANSPOSED, FIELD_BIAS},
    .needs = {FIELD_FORMULA},
    .check_description = check_description,
    .infer = infer,
    .verify = has_inferred_shape,
    .obstacle = obstacle,
    .operand_role = operand_role,
    .plan = plan,
};
