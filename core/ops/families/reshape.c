/* The same elements in the same order, in another shape. */
#include "core/ops/layouts/reassociation.h"
#include "core/ops/verify/verifier.h"
#include "core/text/lexer.h"

static int64_t product_of_extents(const Type *type)
{
    int64_t product = 1;
    for (int i = 0; i < type->rank; i++)
        product = saturating_multiply(product, type->extents[i]);
    return product;
}

static bool verify_shape_cast(Verifier *verifier)
{
    const Type *from = operand_type(verifier, 0);
    const Type *to = result_type(verifier);
    return (product_of_extents(from) == product_of_extents(to) &&
            __builtin_popcountll(from->scalable) == __builtin_popcountll(to->scalable)) ||
           refuse(verifier, "%s and %s should have the same number of elements",
                  shown_type(from).text, shown_type(to).text);
}

/* Each axis of the narrow type stands for a run of the wide type's axes. */
static bool verify_reassociation(Verifier *verifier, const Type *wide, const Type *narrow)
{
    Span groups;
    if (!op_field(verifier->op, FIELD_REASSOCIATION, &groups))
        return refuse(verifier, "it has no groups of axes");
    Ints products = {0};
    int next = 0;
    Span group;
    for (Span rest = group_contents(groups); next_item(&rest, &group);) {
        Ints axes;
        if (!ints_read(op_scope(verifier->op), group, &axes) || !axes.count)
            return refuse(verifier, "its groups of axes are malformed");
        int64_t product = 1;
        for (int i = 0; i < axes.count; i++, next++) {
            if (axes.at[i] != next || next == wide->rank)
                return refuse(verifier, "its group %s should go on with the axes of %s in order",
                              shown_ints(&axes).text, shown_type(wide).text);
            product = product < 0 || wide->extents[next] < 0
                          ? DYNAMIC_EXTENT
                          : saturating_multiply(product, wide->extents[next]);
        }
        products.at[products.count++] = product;
    }
    if (products.count && next != wide->rank)
        return refuse(verifier, "its groups leave out axis %d of %s", next, shown_type(wide).text);
    return has_shape(verifier, "the collapsed type", narrow, &products) &&
           same_element_counts(verifier, wide, narrow);
}

/* An extent of -1 is left to be worked out. So is the least 64-bit integer, which some TOSA
 * releases write for that, and ONNX's 0, which copies the operand's. */
static bool verify_new_shape(Verifier *verifier)
{
    Ints shape;
    if (op_field_is_dynamic(verifier->op, FIELD_NEW_SHAPE))
        return true;
    if (!read_list(verifier, FIELD_NEW_SHAPE, &shape))
        return false;
    for (int i = 0; i < shape.count; i++)
        if (shape.at[i] == INT64_MIN || (!shape.at[i] && !has_trait(verifier, HAS_PLAIN_AXES)))
            shape.at[i] = DYNAMIC_EXTENT;
    return all_at_least(verifier, FIELD_NEW_SHAPE, &shape, DYNAMIC_EXTENT) &&
           has_shape(verifier, "the result", result_type(verifier), &shape);
}

/* Earlier releases give none. */
static bool verify_output_shape(Verifier *verifier)
{
    Span site;
    MixedList sizes;
    if (!op_field_site(verifier->op, FIELD_SIZES, &site))
        return true;
    if (!read_mixed_list(verifier, FIELD_SIZES, &sizes))
        return false;
    Ints extents = sizes.numbers;
    for (int axis = 0; axis < extents.count; axis++)
        extents.at[axis] = mixed_list_extent(&sizes, axis);
    return has_shape(verifier, "the result", result_type(verifier), &extents);
}

static bool verify(Verifier *verifier)
{
    const Type *from = operand_type(verifier, 0);
    const Type *to = result_type(verifier);
    if (!has_static_result(verifier) || !keeps_elements(verifier))
        return false;
    if (has_trait(verifier, ON_VECTORS))
        return verify_shape_cast(verifier);
    if (op_describes(verifier->op, FIELD_REASSOCIATION)) {
        const bool expands = has_trait(verifier, EXPANDS);
        return is_ranked(verifier, from) && is_ranked(verifier, to) &&
               verify_reassociation(verifier, expands ? to : from, expands ? from : to) &&
               verify_output_shape(verifier);
    }
    return same_element_counts(verifier, from, to) &&
           (!op_describes(verifier->op, FIELD_NEW_SHAPE) || verify_new_shape(verifier));
}

/* The product of its other extents; `*dynamic` is how many are left out of it. */
static int64_t static_elements(const Type *type, int *dynamic)
{
    int64_t product = 1;
    *dynamic = 0;
    for (int i = 0; i < type->rank; i++) {
        if (type->extents[i] == DYNAMIC_EXTENT)
            ++*dynamic;
        else
            product = saturating_multiply(product, type->extents[i]);
    }
    return product;
}

/* With one dynamic extent on each side, either follows from the other. */
static bool has_one_dynamic_extent(const Op *op)
{
    int from, to;
    const int64_t product = saturating_multiply(static_elements(op_operand_type(op, 0), &from),
                                                static_elements(op->results[0].type, &to));
    return from == 1 && to == 1 && product > 0 && product < INT64_MAX &&
           !op_has(op, HAS_DESTINATION);
}

static const char *obstacle(const Op *op)
{
    if (op_has(op, TOUCHES_NO_MEMORY))
        return "a view can only join axes that lie next to each other in memory";
    if (op_describes(op, FIELD_REASSOCIATION))
        return NULL;
    if (op_operand_type(op, 0)->scalable)
        return "it has scalable axes";
    const bool is_static = type_element_count(op_operand_type(op, 0)) > 0 &&
                           type_element_count(op->results[0].type) > 0;
    return is_static || has_one_dynamic_extent(op)
               ? NULL
               : "its shapes are empty, or too dynamic to tell which axes it joins or splits";
}

static PortRole operand_role(const Op *op, size_t index)
{
    if (op_has(op, HAS_DESTINATION) && index + 1 == op->operand_count)
        return PORT_FULL;
    return index == 0 ? PORT_PART : PORT_FIXED;
}

/* Numbers each axis by the least run of axes that holds the same elements in both shapes.
 * A unit axis belongs to none, and gets -1. A dynamic extent is the other shape's static elements
 * times an unknown number, so a run that holds one is larger than any that holds none. */
static void group_axes(const Type *const types[2], int groups[2][MAX_RANK])
{
    int next[2] = {0, 0};
    int64_t elements[2] = {1, 1};
    int dynamic[2] = {0, 0}, ignored;
    for (int group = 0; next[0] < types[0]->rank || next[1] < types[1]->rank;) {
        const bool second_lags =
            dynamic[0] == dynamic[1] ? elements[1] < elements[0] : dynamic[1] < dynamic[0];
        const int side = next[0] == types[0]->rank || (next[1] < types[1]->rank && second_lags);
        const int64_t extent = types[side]->extents[next[side]];
        groups[side][next[side]++] = extent == 1 ? -1 : group;
        elements[side] *=
            extent == DYNAMIC_EXTENT ? static_elements(types[!side], &ignored) : extent;
        dynamic[side] += extent == DYNAMIC_EXTENT;
        group += extent != 1 && elements[0] == elements[1] && dynamic[0] == dynamic[1];
    }
}

/* The other side's groups follow the order that `perm` gives them; its unit axes stay in place. */
static bool follow_groups(const Type *from, const Type *to, const Perm *perm, Perm *follows)
{
    int groups[2][MAX_RANK] = {{0}};
    group_axes((const Type *const[]){from, to}, groups);
    *follows = perm_identity(to->rank);
    uint64_t placed = 0;
    int slot = 0;
    for (int i = 0, previous = -1; i < perm->rank; i++) {
        const int axis = perm->axis[i];
        const int group = groups[0][axis];
        if (group < 0)
            continue;
        const bool continues = previous >= 0 && groups[0][previous] == group;
        if (continues ? axis < previous : placed >> group & 1)
            return false;
        previous = axis;
        placed |= 1ULL << group;
        for (int other = 0; !continues && other < to->rank; other++) {
            if (groups[1][other] != group)
                continue;
            while (groups[1][slot] < 0)
                slot++;
            follows->axis[slot++] = (uint8_t)other;
        }
    }
    return true;
}

static const char *plan(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    const Type *part = op_operand_type(op, 0);
    const Type *full = op->results[0].type;
    const bool planned = op_describes(op, FIELD_REASSOCIATION)
                             ? reassociation_plan(op, role, perm, layout)
                         : role == PORT_PART ? follow_groups(part, full, perm, &layout->full)
                                             : follow_groups(full, part, perm, &layout->part);
    return planned ? NULL : "the permutation tears apart axes that the reshape joins or splits";
}

const Family reshape_family = {
    "reshape",
    "a reshape",
    "reshape",
    .least_operands = 1,
    .traits = KEEPS_ORDER | PLACES_DATA | IMPLIES_INDICES,
    .axis_fields = {{FIELD_NEW_SHAPE, FIELD_PER_AXIS, "shape"},
                    {FIELD_SIZES, FIELD_MIXED_PER_AXIS, "output shape"}},
    .other_fields = {FIELD_REASSOCIATION},
    .verify = verify,
    .obstacle = obstacle,
    .operand_role = operand_role,
    .plan = plan,
};
