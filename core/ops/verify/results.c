/* The checks of verifier.h that relate an op's results to its operands. */
#include "core/ops/verify/verifier.h"

void operand_shape(const Verifier *verifier, int rank, Shape *shape)
{
    const Type *operand = operand_type(verifier, 0);
    Ints *extents = &shape->extents;
    shape->known = true;
    shape->scalable = operand->scalable;
    type_extents(operand, extents);
    for (int axis = 0; !operand->ranked && axis < rank && axis < MAX_RANK; axis++) {
        extents->at[axis] = DYNAMIC_EXTENT;
        extents->count = axis + 1;
    }
}

bool read_first_list(Verifier *verifier, Field field, Ints *list, Shape *shape)
{
    if (!read_list(verifier, field, list))
        return false;
    operand_shape(verifier, list->count, shape);
    return has_length(verifier, field, list, shape->extents.count);
}

bool read_shaping(Verifier *verifier, Field field, int per_axis, Ints *list, Shape *shape)
{
    const Type *input = operand_type(verifier, 0);
    const Type *ranked = input->ranked ? input : result_type(verifier);
    operand_shape(verifier, 0, shape);
    shape->known = false;
    if (!has_rank(verifier, "the result", result_type(verifier), ranked->rank))
        return false;
    if (op_field_is_dynamic(verifier->op, field))
        return true;
    shape->known = input->ranked;
    return read_list(verifier, field, list) &&
           (!ranked->ranked || has_length(verifier, field, list, per_axis * ranked->rank)) &&
           (!has_trait(verifier, HAS_PLAIN_AXES) ||
            all_at_least(verifier, field, list, DYNAMIC_EXTENT));
}

void add_other_extents(Shape *shape, const Type *type, const Ints *dropped)
{
    Ints *extents = &shape->extents;
    for (int i = 0; i < type->rank; i++) {
        if (ints_find(dropped, i) >= 0)
            continue;
        if (axis_is_scalable(type, i))
            shape->scalable |= 1ULL << extents->count % MAX_RANK;
        extents->at[extents->count++] = type->extents[i];
    }
}

bool has_inferred_shape(Verifier *verifier)
{
    const Op *op = verifier->op;
    Shape shape;
    shape.known = false;
    shape.extents.count = 0;
    shape.scalable = 0;
    if (!op->def->family->infer(verifier, &shape))
        return false;
    for (size_t i = 0; shape.known && i < op->result_count; i++) {
        const Type *result = op->results[i].type;
        if (!(checks(verifier, CHECK_EXACT_SHAPES)
                  ? has_exact_shape(verifier, "the result", result, &shape.extents, shape.scalable)
                  : has_shape(verifier, "the result", result, &shape.extents)))
            return false;
    }
    return true;
}

bool keeps_elements(Verifier *verifier)
{
    return same_elements(verifier, operand_type(verifier, 0), result_type(verifier));
}

bool verify_movement(Verifier *verifier)
{
    return keeps_elements(verifier) && has_inferred_shape(verifier);
}

bool has_static_result(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    /* Later releases let a bound stand in for an extent. */
    return !has_trait(verifier, HAS_STATIC_RESULT) || type_is_static(result) ||
           result->encoding.length ||
           refuse(verifier, "the result is %s and should have a static shape",
                  shown_type(result).text);
}

bool results_match_outs(Verifier *verifier, size_t input_count)
{
    const Op *op = verifier->op;
    size_t tensors = 0;
    for (size_t i = input_count; i < op->operand_count; i++) {
        const Type *outs = operand_type(verifier, i);
        if (outs->kind != TYPE_TENSOR)
            continue;
        if (tensors < op->result_count && !same_types(verifier, outs, op->results[tensors].type))
            return false;
        tensors++;
    }
    return has_results(verifier, tensors);
}

bool has_initial_values(Verifier *verifier)
{
    const Op *op = verifier->op;
    const size_t count = op->operand_count / 2;
    if (!count || op->operand_count % 2)
        return refuse(verifier, "each input should have one initial value");
    if (!has_results(verifier, count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!same_shapes(verifier, operand_type(verifier, 0), operand_type(verifier, i)) ||
            !has_rank(verifier, "an initial value", operand_type(verifier, count + i), 0))
            return false;
    Span applied;
    if (op->region_count || !reduce_applied_op(op, &applied))
        return has_region_arity(verifier, 0, 2 * count, count);
    return has_results(verifier, 1) &&
           same_elements(verifier, operand_type(verifier, 0), result_type(verifier));
}

bool broadcast_into(Verifier *verifier, Ints *shape, const Type *operand)
{
    for (int i = 0; i < operand->rank; i++) {
        int64_t *joined = &shape->at[shape->count - operand->rank + i];
        const int64_t extent = operand->extents[i];
        if (extent != 1 && *joined != 1 && !extents_agree(extent, *joined))
            return refuse(verifier, "axis %d of %s does not broadcast with the other operands", i,
                          shown_type(operand).text);
        if (*joined == 1 || (*joined == DYNAMIC_EXTENT && extent != 1))
            *joined = extent;
    }
    return true;
}

bool read_mixed_list(Verifier *verifier, Field field, MixedList *list)
{
    return mixed_list_read(verifier->op, field, list) ||
           refuse(verifier, "its list of %s is missing or malformed", field_infos[field].title);
}

static bool strides_agree(int64_t a, int64_t b)
{
    return a == b || a == UNKNOWN_STRIDE || b == UNKNOWN_STRIDE;
}

bool has_strides(Verifier *verifier, const Type *type, const Strides *wanted)
{
    Strides own;
    if (!strides_read(op_scope(verifier->op), type, &own) || own.steps.count != wanted->steps.count)
        return true;
    bool agree = strides_agree(own.offset, wanted->offset);
    for (int axis = 0; axis < type->rank; axis++)
        agree &= type_axis_is_unit(type, axis) ||
                 strides_agree(own.steps.at[axis], wanted->steps.at[axis]);
    if (agree)
        return true;
    Buffer layout = {0};
    strides_print(&layout, wanted);
    refuse(verifier, "%s should have the layout %s", shown_type(type).text, buffer_text(&layout));
    buffer_free(&layout);
    return false;
}
