/* Combines all the elements along some axes, which go or stay with an extent of 1. */
#include "core/ops/fields/dimensions.h"
#include "core/ops/verify/verifier.h"

/* Some dialects leave the list out, or empty, to mean every axis. */
static bool reduces_all(const Op *op)
{
    Span text;
    Ints axes;
    if (op_describes(op, FIELD_AXIS) || op->def->traits & HAS_INITIAL_VALUES)
        return false;
    if (op_field_operand(op, FIELD_DIMENSIONS) < 0 && !op_field(op, FIELD_DIMENSIONS, &text))
        return true;
    return op->def->traits & EMPTY_MEANS_ALL && op_ints(op, FIELD_DIMENSIONS, &axes) && !axes.count;
}

bool reduced_axes(const Op *reduce, Ints *axes)
{
    if (!reduces_all(reduce))
        return op_axes(reduce, axes);
    const Perm all = perm_identity(op_operand_type(reduce, 0)->rank);
    perm_to_ints(&all, axes);
    return op_operand_type(reduce, 0)->ranked;
}

static bool drops_axes(const Op *op)
{
    return !op_flag(op, FIELD_KEEP_DIMENSIONS);
}

static bool infer(Verifier *verifier, Shape *shape)
{
    const Op *op = verifier->op;
    const Type *input = operand_type(verifier, 0);
    const Type *ranked = input->ranked || drops_axes(op) ? input : result_type(verifier);
    Ints axes;
    if (op_field_is_dynamic(op, FIELD_DIMENSIONS) || op_field_is_dynamic(op, FIELD_AXIS))
        return true;
    if (reduces_all(op))
        reduced_axes(op, &axes);
    else if (!is_along_a_scalar(op, &axes) && !read_axis_or_axes(verifier, ranked, &axes))
        return false;
    shape->known = input->ranked;
    if (drops_axes(op)) {
        add_other_extents(shape, input, &axes);
        return true;
    }
    type_extents(input, &shape->extents);
    for (int i = 0; shape->known && i < axes.count; i++)
        shape->extents.at[axes.at[i]] = 1;
    return true;
}

static bool verify(Verifier *verifier)
{
    if (has_trait(verifier, HAS_INITIAL_VALUES))
        return has_initial_values(verifier) && has_inferred_shape(verifier);
    return (!checks(verifier, CHECK_SAME_ELEMENTS) || has_trait(verifier, CONVERTS) ||
            keeps_elements(verifier)) &&
           has_inferred_shape(verifier);
}

static PortRole result_role(const Op *op, size_t index)
{
    (void)index;
    return drops_axes(op) ? PORT_PART : PORT_FULL;
}

static PortRole operand_role(const Op *op, size_t index)
{
    if (op_has(op, HAS_DESTINATION) && index + 1 == op->operand_count)
        return result_role(op, 0);
    return index < op->result_count ? PORT_FULL : PORT_FIXED;
}

static const char *plan(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    Ints axes;
    if (drops_axes(op) && reduced_axes(op, &axes))
        plan_dropped_axes(&axes, op_operand_type(op, 0)->rank, role, perm, layout);
    return NULL;
}

const Family reduce_family = {
    "reduce",
    "a reduction",
    "reduce",
    .least_operands = 1,
    .functions = COMBINING_FUNCTIONS,
    .axis_fields = {{FIELD_DIMENSIONS, FIELD_NAMES_AXES, "dimensions"},
                    {FIELD_AXIS, FIELD_NAMES_AXES, "axis"}},
    .other_fields = {FIELD_KEEP_DIMENSIONS},
    .needs = {FIELD_DIMENSIONS, FIELD_AXIS},
    .infer = infer,
    .verify = verify,
    .operand_role = operand_role,
    .result_role = result_role,
    .plan = plan,
};
