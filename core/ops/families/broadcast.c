/* Repeats its operand. An op names the result axis of each operand axis (`dimensions`), or the
 * axes that are new (`added_dimensions`); with neither, the shapes align at their last axes. */
#include <inttypes.h>

#include "core/ops/verify/verifier.h"

static bool verify_targets(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    Ints axes;
    Shape shape;
    if (!has_static_result(verifier) || !keeps_elements(verifier) ||
        !read_first_list(verifier, FIELD_DIMENSIONS, &axes, &shape) ||
        !are_axes(verifier, "dimensions", &axes, result))
        return false;
    for (int i = 0; result->ranked && i < axes.count; i++)
        if (shape.extents.at[i] != 1 &&
            !extents_agree(shape.extents.at[i], result->extents[axes.at[i]]))
            return refuse(verifier,
                          "axis %d of the operand is %" PRId64 " and should be 1 or %" PRId64
                          ", as axis %" PRId64 " of the result is",
                          i, shape.extents.at[i], result->extents[axes.at[i]], axes.at[i]);
    return true;
}

static bool verify_added_axes(Verifier *verifier)
{
    const size_t last = verifier->op->operand_count - 1;
    const bool has_destination = has_trait(verifier, HAS_DESTINATION);
    const Type *input = operand_type(verifier, 0);
    const Type *to = has_destination ? operand_type(verifier, last) : result_type(verifier);
    Ints added;
    if (!is_ranked(verifier, to) || !same_elements(verifier, input, to) ||
        !read_axes(verifier, FIELD_ADDED_AXES, to, &added))
        return false;
    Shape kept = {0};
    add_other_extents(&kept, to, &added);
    return has_exact_shape(verifier, "the input", input, &kept.extents, 0) &&
           (!has_destination || results_match_outs(verifier, last));
}

static bool verify_aligned(Verifier *verifier)
{
    const Type *from = operand_type(verifier, 0);
    const Type *to = result_type(verifier);
    const bool exact = checks(verifier, CHECK_EXACT_SHAPES);
    if ((exact && !has_kind(verifier, to, TYPE_VECTOR)) || !same_elements(verifier, from, to) ||
        (from->kind != TYPE_SCALAR && !has_kind(verifier, from, to->kind)))
        return false;
    const int added = to->rank - from->rank;
    bool fits = added >= 0;
    for (int i = 0; fits && i < from->rank; i++)
        fits = type_axis_is_unit(from, i) ||
               (extents_agree(from->extents[i], to->extents[added + i]) &&
                axis_is_scalable(from, i) == axis_is_scalable(to, added + i));
    return fits || !to->ranked ||
           refuse(verifier, "%s does not broadcast to %s", shown_type(from).text,
                  shown_type(to).text);
}

static bool verify(Verifier *verifier)
{
    if (op_describes(verifier->op, FIELD_DIMENSIONS))
        return verify_targets(verifier);
    return op_describes(verifier->op, FIELD_ADDED_AXES) ? verify_added_axes(verifier)
                                                        : verify_aligned(verifier);
}

static const Type *implied_type(const Op *op, const Signature *signature, size_t index)
{
    (void)op;
    (void)index;
    return signature->slots[signature->count - 1].type->element;
}

static const char *obstacle(const Op *op)
{
    return op_describes(op, FIELD_ADDED_AXES) ? NULL : no_other_layout;
}

static PortRole operand_role(const Op *op, size_t index)
{
    return index == 0 ? PORT_PART : op_operand_holds_numbers(op, index) ? PORT_FIXED : PORT_FULL;
}

static const char *plan(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    Ints added = {0};
    op_ints(op, FIELD_ADDED_AXES, &added);
    plan_dropped_axes(&added, op->results[0].type->rank, role, perm, layout);
    return NULL;
}

const Family broadcast_family = {
    "broadcast",
    "a broadcast",
    "broadcast",
    .least_operands = 1,
    .traits = PLACES_DATA,
    .axis_fields = {{FIELD_ADDED_AXES, FIELD_NAMES_AXES, "dimensions"}},
    .other_fields = {FIELD_DIMENSIONS},
    .implied_type = implied_type,
    .verify = verify,
    .obstacle = obstacle,
    .operand_role = operand_role,
    .plan = plan,
};
