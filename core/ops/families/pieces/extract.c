/* Takes or replaces what lies at some leading indices: an element, or a vector of the other axes.
 */
#include "core/ops/layouts/box.h"
#include "core/ops/verify/verifier.h"
#include "core/text/type_reader.h"

static void trailing_shape(const Type *whole, int leading, Shape *shape)
{
    Ints dropped;
    const Perm axes = perm_identity(leading);
    perm_to_ints(&axes, &dropped);
    add_other_extents(shape, whole, &dropped);
}

/* Earlier releases write only the source's type. */
static const Type *implied_result(const Op *op, const Signature *signature)
{
    const Type *whole = signature->slots[0].type;
    MixedList position;
    Shape shape = {0};
    if (!position_read(op, &position) || position.numbers.count >= whole->rank)
        return whole->element;
    trailing_shape(whole, position.numbers.count, &shape);
    return type_with_shape(op_scope(op), whole, &shape.extents, shape.scalable);
}

static bool verify(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Type *whole = box_whole_type(op);
    const Type *part = box_part_type(op);
    MixedList position;
    if (!position_read(op, &position) || position.numbers.count > whole->rank)
        return refuse(verifier, "its position should have at most one index for each axis of %s",
                      shown_type(whole).text);
    if (has_trait(verifier, INSERTS) && !same_types(verifier, whole, result_type(verifier)))
        return false;
    if (whole->kind != TYPE_VECTOR)
        return has_length(verifier, FIELD_START, &position.numbers, whole->rank) &&
               same_types(verifier, whole->element, part);
    for (int axis = 0; axis < position.numbers.count; axis++)
        if (position.numbers.at[axis] >= whole->extents[axis])
            return refuse(verifier, "its position is past the end of axis %d of %s", axis,
                          shown_type(whole).text);
    Shape shape = {0};
    trailing_shape(whole, position.numbers.count, &shape);
    /* Some releases give a vector of one element for a scalar. */
    return same_elements(verifier, whole, part) &&
           ((!shape.extents.count && type_element_count(part) == 1) ||
            has_exact_shape(verifier, "the part", part, &shape.extents, shape.scalable));
}

static const char *obstacle(const Op *op)
{
    Ints leading;
    box_axes_left_out(op, &leading);
    return leading.count + box_part_type(op)->rank == box_whole_type(op)->rank ? NULL
                                                                               : no_other_layout;
}

static PortRole result_role(const Op *op, size_t index)
{
    (void)index;
    return box_part_type(op)->rank ? PORT_PART : PORT_FIXED;
}

static const char *plan(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    Ints leading;
    box_axes_left_out(op, &leading);
    plan_dropped_axes(&leading, box_whole_type(op)->rank, role, perm, layout);
    for (int i = 0; i < leading.count; i++)
        if (layout->full.axis[i] >= leading.count)
            return "its position would index axes that do not come first";
    return NULL;
}

const Family extract_family = {
    "extract",
    "an extract",
    "extract",
    .least_operands = 1,
    .is_variadic = true,
    .traits = IMPLIES_INDICES,
    .axis_fields = {{FIELD_START, FIELD_MIXED_PER_AXIS, "position"}},
    .implied_result = implied_result,
    .verify = verify,
    .obstacle = obstacle,
    .result_role = result_role,
    .plan = plan,
};

const Family insert_family = {
    "insert",
    "an insert",
    "insert",
    .least_operands = 2,
    .is_variadic = true,
    .traits = IMPLIES_INDICES | INSERTS,
    .axis_fields = {{FIELD_START, FIELD_MIXED_PER_AXIS, "position"}},
    .verify = verify,
    .obstacle = obstacle,
    .operand_role = role_in_insertion,
    .plan = plan,
};
