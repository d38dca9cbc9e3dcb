/* Each element of the result depends on the operands' elements at the same place. Shapes align
 * at their last axes, and an extent of 1 stretches, unless the description checks for equal ones.
 */
#include "core/ops/registry.h"
#include "core/ops/verify/verifier.h"
#include "core/text/type_reader.h"

/* A quantized or unknown element counts as every class. */
static unsigned class_of(const Type *type)
{
    switch (type->element->scalar) {
    case SCALAR_INTEGER:
        return type->element->bits == 1 ? BOOLEANS : SIGNED_INTEGERS;
    case SCALAR_INDEX:
        return SIGNED_INTEGERS;
    case SCALAR_UNSIGNED:
        return UNSIGNED_INTEGERS;
    case SCALAR_FLOAT:
        return FLOATS;
    case SCALAR_COMPLEX:
        return COMPLEXES;
    default:
        return ANY_ELEMENTS;
    }
}

static bool takes(Verifier *verifier, const Type *type)
{
    return (class_of(type) & verifier->op->def->takes) ||
           refuse(verifier, "it takes no elements of type %s", shown_type(type->element).text);
}

static bool holds_booleans(Verifier *verifier, const char *what, const Type *type)
{
    return type_is_boolean(type) || refuse(verifier, "%s is %s and should have elements of type i1",
                                           what, shown_type(type).text);
}

static bool casts_as_described(const Verifier *verifier, const Type *from, const Type *to)
{
    const OpDef *def = verifier->op->def;
    if (!(class_of(from) & def->takes) || !(class_of(to) & def->gives))
        return false;
    if (checks(verifier, CHECK_INDEX_CAST))
        return (from->scalar == SCALAR_INDEX) != (to->scalar == SCALAR_INDEX);
    return (!checks(verifier, CHECK_WIDER) || from->bits < to->bits) &&
           (!checks(verifier, CHECK_NARROWER) || from->bits > to->bits) &&
           (!checks(verifier, CHECK_SAME_WIDTH) || from->bits == to->bits);
}

static bool verify_conversion(Verifier *verifier)
{
    const OpDef *def = verifier->op->def;
    const Type *from = operand_type(verifier, 0)->element;
    const Type *to = result_type(verifier)->element;
    if (def->gives == BOOLEANS)
        return holds_booleans(verifier, "the result", result_type(verifier)) &&
               takes(verifier, from);
    if (checks(verifier, CHECK_REAL_RESULT))
        return same_elements(verifier, from->scalar == SCALAR_COMPLEX ? from->inner : from,
                             result_type(verifier)) &&
               takes(verifier, from);
    if (def->types != TYPES_CAST && def->gives == ANY_ELEMENTS)
        return takes(verifier, from);
    return casts_as_described(verifier, from, to) || !from->bits || !to->bits ||
           refuse(verifier, "it cannot turn %s into %s", shown_type(from).text,
                  shown_type(to).text);
}

/* A select's condition apart, the operands share an element type, and mostly the result too. */
static bool verify_elements(Verifier *verifier, size_t count)
{
    const Type *result = result_type(verifier);
    const bool selects = has_trait(verifier, SELECTS);
    const bool converts = has_trait(verifier, CONVERTS);
    if (checks(verifier, CHECK_ANY_INTEGER_RESULT) && class_of(result) == SIGNED_INTEGERS)
        return true;
    for (size_t i = selects; checks(verifier, CHECK_SAME_TYPES) && !converts && i < count; i++)
        if (!same_types(verifier, operand_type(verifier, i), result))
            return false;
    if (checks(verifier, CHECK_SAME_ELEMENTS)) {
        if (selects && !holds_booleans(verifier, "the condition", operand_type(verifier, 0)))
            return false;
        const Type *last = operand_type(verifier, count - 1);
        for (size_t i = selects; i + 1 < count; i++)
            if (!same_elements(verifier, operand_type(verifier, i), last))
                return false;
        if (!converts && !same_elements(verifier, last, result))
            return false;
    }
    return converts ? verify_conversion(verifier) : takes(verifier, operand_type(verifier, 0));
}

static bool may_be_scalar(const Verifier *verifier, size_t index)
{
    const Type *type = operand_type(verifier, index);
    const bool is_special = (index == 0 && has_trait(verifier, SELECTS)) ||
                            (index != 1 && checks(verifier, CHECK_SCALAR_BOUNDS));
    return is_special && type->ranked && type->rank == 0 &&
           (type->kind == TYPE_SCALAR || has_trait(verifier, ON_TENSORS));
}

static bool verify_same_shapes(Verifier *verifier, size_t count)
{
    const Type *result = result_type(verifier);
    for (size_t i = 0; i < count; i++) {
        const Type *operand = operand_type(verifier, i);
        if (operand != result && !may_be_scalar(verifier, i) &&
            !(has_kind(verifier, operand, result->kind) && same_shapes(verifier, operand, result) &&
              same_shapes(verifier, operand, operand_type(verifier, count > 1))))
            return false;
    }
    return true;
}

static bool infer(Verifier *verifier, Shape *shape)
{
    const size_t count = op_data_count(verifier->op);
    Ints *extents = &shape->extents;
    shape->known = true;
    for (size_t i = 0; i < count; i++) {
        const Type *operand = operand_type(verifier, i);
        shape->known &= operand->ranked;
        if (operand->rank > extents->count) {
            extents->count = operand->rank;
            shape->scalable = operand->scalable;
        }
    }
    for (int i = 0; i < extents->count; i++)
        extents->at[i] = 1;
    for (size_t i = 0; i < count; i++)
        if (!broadcast_into(verifier, extents, operand_type(verifier, i)))
            return false;
    return true;
}

static bool verify_into_destination(Verifier *verifier, size_t count)
{
    const size_t last = verifier->op->operand_count - 1;
    const Type *outs = operand_type(verifier, last);
    for (size_t i = 0; i < count && checks(verifier, CHECK_SAME_SHAPES); i++)
        if (operand_type(verifier, i)->rank &&
            !same_shapes(verifier, operand_type(verifier, i), outs))
            return false;
    return is_ranked(verifier, outs) && results_match_outs(verifier, last) &&
           (checks(verifier, CHECK_SAME_SHAPES) || has_inferred_shape(verifier));
}

static bool verify(Verifier *verifier)
{
    const size_t count = op_data_count(verifier->op);
    if (has_trait(verifier, HAS_DESTINATION))
        return verify_into_destination(verifier, count);
    const Type *result = result_type(verifier);
    bool all_alike = true;
    for (size_t i = 0; i < count; i++)
        all_alike &= operand_type(verifier, i) == result;
    return (all_alike || (checks(verifier, CHECK_SAME_SHAPES) ? verify_same_shapes(verifier, count)
                                                              : has_inferred_shape(verifier))) &&
           verify_elements(verifier, count);
}

/* A select's condition, or the parts of a complex number. */
static const Type *implied_type(const Op *op, const Signature *signature, size_t index)
{
    (void)index;
    const Type *last = signature->slots[signature->count - 1].type;
    if (op->def->types == TYPES_SELECT)
        return type_read(op_scope(op), SPAN("i1"));
    return last->element->inner ? type_with_element(op_scope(op), last, last->element->inner)
                                : NULL;
}

static bool is_parameter(const Op *op, size_t index)
{
    return index >= op_data_count(op) &&
           !(op_has(op, HAS_DESTINATION) && index + 1 == op->operand_count);
}

static PortRole operand_role(const Op *op, size_t index)
{
    return !is_parameter(op, index) && op_operand_type(op, index)->rank == op->results[0].type->rank
               ? PORT_FULL
               : PORT_FIXED;
}

/* Such an operand lines up with the last axes, whichever those are. */
static bool is_of_lower_rank(const Op *op, size_t index)
{
    return operand_role(op, index) == PORT_FIXED && !is_parameter(op, index) &&
           type_element_count(op_operand_type(op, index)) != 1;
}

static const char *obstacle(const Op *op)
{
    for (size_t i = 0; i < op->operand_count && op_has(op, NEEDS_EQUAL_RANKS); i++)
        if (is_of_lower_rank(op, i))
            return "an operand of lower rank is broadcast implicitly";
    return NULL;
}

static const char *plan(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    (void)role;
    (void)layout;
    for (size_t i = 0; i < op->operand_count; i++) {
        Ints shape;
        const Realignment need = is_of_lower_rank(op, i)
                                     ? axes_realign(op_operand_type(op, i), perm, &shape)
                                     : REALIGN_NOTHING;
        if (need == REALIGN_ELEMENTS)
            return "an operand of lower rank is broadcast along axes that would change order";
        if (need == REALIGN_SHAPE && !op_sibling(op, OP_RESHAPE))
            return "an operand of lower rank would need a reshape, and the dialect has none";
    }
    return NULL;
}

const Family elementwise_family = {
    "elementwise",
    "an elementwise op",
    "elementwise",
    .least_operands = 1,
    .is_variadic = true,
    .functions = SCALAR_FUNCTIONS,
    .implied_type = implied_type,
    .infer = infer,
    .verify = verify,
    .obstacle = obstacle,
    .operand_role = operand_role,
    .plan = plan,
    .lines_up = is_of_lower_rank,
};
