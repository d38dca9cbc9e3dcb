/* The rules for StableHLO's ops that move data, for batch normalisation and for control flow. */
#include <inttypes.h>

#include "core/ops/families/verify_rules.h"

static bool has_static_result(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    /* Later releases let a bound stand in for an extent. */
    return type_is_static(result) || result->encoding.length ||
           refuse(verifier, "the result is %s and should have a static shape",
                  shown_type(result).text);
}

static bool keeps_elements(Verifier *verifier)
{
    return same_elements(verifier, operand_type(verifier, 0), result_type(verifier));
}

/* The operand's extents; for an unranked one, `rank` unknown ones. */
static void operand_extents(const Verifier *verifier, int rank, Ints *extents)
{
    const Type *operand = operand_type(verifier, 0);
    type_extents(operand, extents);
    while (!operand->ranked && extents->count < rank && extents->count < MAX_RANK)
        extents->at[extents->count++] = DYNAMIC_EXTENT;
}

/* Reads the list that sets the rank where the operand has none. */
static bool read_first_list(Verifier *verifier, Field field, Ints *list, Ints *extents)
{
    if (!read_list(verifier, field, list))
        return false;
    operand_extents(verifier, list->count, extents);
    return has_length(verifier, field, list, extents->count);
}

static bool verify_iota(Verifier *verifier)
{
    int64_t axis;
    return has_static_result(verifier) && read_axis(verifier, result_type(verifier), &axis);
}

static bool verify_reshape(Verifier *verifier)
{
    return has_static_result(verifier) && keeps_elements(verifier) &&
           same_element_counts(verifier, operand_type(verifier, 0), result_type(verifier));
}

static bool verify_broadcast(Verifier *verifier)
{
    const Type *result = result_type(verifier);
    Ints axes;
    Ints extents;
    if (!has_static_result(verifier) || !keeps_elements(verifier) ||
        !read_first_list(verifier, FIELD_DIMENSIONS, &axes, &extents) ||
        !are_axes(verifier, "dimensions", &axes, result))
        return false;
    for (int i = 0; i < axes.count; i++)
        if (extents.at[i] != 1 && !extents_agree(extents.at[i], result->extents[axes.at[i]]))
            return refuse(verifier,
                          "axis %d of the operand is %" PRId64 " and should be 1 or %" PRId64
                          ", as axis %" PRId64 " of the result is",
                          i, extents.at[i], result->extents[axes.at[i]], axes.at[i]);
    return true;
}

static bool verify_slice(Verifier *verifier)
{
    Ints start;
    Ints limit;
    Ints strides;
    Ints extents;
    if (!keeps_elements(verifier) || !read_first_list(verifier, FIELD_START, &start, &extents) ||
        !read_sized_list(verifier, FIELD_LIMIT, start.count, &limit) ||
        !read_sized_list(verifier, FIELD_STRIDES, start.count, &strides) ||
        !all_at_least(verifier, FIELD_START, &start, 0) ||
        !all_at_least(verifier, FIELD_STRIDES, &strides, 1))
        return false;
    for (int i = 0; i < start.count; i++) {
        if (limit.at[i] < start.at[i] || (extents.at[i] >= 0 && limit.at[i] > extents.at[i]))
            return refuse(verifier, "%" PRId64 ":%" PRId64 " is no range within axis %d of %s",
                          start.at[i], limit.at[i], i, shown_type(operand_type(verifier, 0)).text);
        const int64_t length = limit.at[i] - start.at[i];
        extents.at[i] = length / strides.at[i] + (length % strides.at[i] != 0);
    }
    return has_shape(verifier, "the result", result_type(verifier), &extents);
}

static bool has_start_indices(Verifier *verifier, size_t first, int rank)
{
    const size_t count = verifier->op->operand_count - first;
    if (count != (size_t)rank)
        return refuse(verifier, "its number of start indices is %zu and should be %d", count, rank);
    for (size_t i = first; i < first + count; i++) {
        const Type *index = operand_type(verifier, i);
        const ScalarKind scalar = index->element->scalar;
        if (scalar != SCALAR_INTEGER && scalar != SCALAR_UNSIGNED)
            return refuse(verifier, "a start index is %s and should be an integer",
                          shown_type(index).text);
        if (!has_rank(verifier, "a start index", index, 0) ||
            !same_elements(verifier, index, operand_type(verifier, first)))
            return false;
    }
    return true;
}

static bool fits_operand(Verifier *verifier, const Ints *sizes, const Ints *extents)
{
    for (int i = 0; i < sizes->count; i++)
        if (extents->at[i] != DYNAMIC_EXTENT && sizes->at[i] > extents->at[i])
            return refuse(verifier, "a slice of %" PRId64 " does not fit axis %d of %s",
                          sizes->at[i], i, shown_type(operand_type(verifier, 0)).text);
    return true;
}

static bool verify_dynamic_slice(Verifier *verifier)
{
    Ints sizes;
    Ints extents;
    return keeps_elements(verifier) && read_first_list(verifier, FIELD_SIZES, &sizes, &extents) &&
           has_start_indices(verifier, 1, sizes.count) &&
           all_at_least(verifier, FIELD_SIZES, &sizes, 0) &&
           fits_operand(verifier, &sizes, &extents) &&
           has_shape(verifier, "the result", result_type(verifier), &sizes);
}

static bool verify_dynamic_update_slice(Verifier *verifier)
{
    const Type *update = operand_type(verifier, 1);
    Ints sizes;
    Ints extents;
    type_extents(update, &sizes);
    operand_extents(verifier, (int)verifier->op->operand_count - 2, &extents);
    return keeps_elements(verifier) && same_elements(verifier, update, result_type(verifier)) &&
           has_rank(verifier, "the update", update, extents.count) &&
           has_start_indices(verifier, 2, extents.count) &&
           fits_operand(verifier, &sizes, &extents) &&
           has_shape(verifier, "the result", result_type(verifier), &extents);
}

static bool verify_pad(Verifier *verifier)
{
    const Type *filler = operand_type(verifier, 1);
    Ints low;
    Ints high;
    Ints interior;
    Ints extents;
    if (!keeps_elements(verifier) || !same_elements(verifier, filler, result_type(verifier)) ||
        !has_rank(verifier, "the padding value", filler, 0) ||
        !read_first_list(verifier, FIELD_LOW, &low, &extents) ||
        !read_sized_list(verifier, FIELD_HIGH, low.count, &high) ||
        !read_optional_list(verifier, FIELD_INTERIOR, low.count, 0, &interior) ||
        !all_at_least(verifier, FIELD_INTERIOR, &interior, 0))
        return false;
    for (int i = 0; i < low.count; i++) {
        const int64_t extent = extents.at[i];
        if (extent == DYNAMIC_EXTENT)
            continue;
        const int64_t gaps = saturating_multiply(extent ? extent - 1 : 0, interior.at[i]);
        extents.at[i] =
            saturating_add(saturating_add(extent, gaps), saturating_add(low.at[i], high.at[i]));
        if (extents.at[i] < 0)
            return refuse(verifier, "the padding leaves axis %d with an extent of %" PRId64, i,
                          extents.at[i]);
    }
    return has_shape(verifier, "the result", result_type(verifier), &extents);
}

static bool verify_reverse(Verifier *verifier)
{
    Ints axes;
    return keeps_elements(verifier) &&
           same_shapes(verifier, operand_type(verifier, 0), result_type(verifier)) &&
           read_axes(verifier, FIELD_DIMENSIONS, operand_type(verifier, 0), &axes);
}

/* The first operand and result, and a gradient's last operand, are whole; all else is per feature.
 */
static bool verify_batch_norm(Verifier *verifier)
{
    const Op *op = verifier->op;
    const Span name = span_of(op->def->name);
    const Type *input = operand_type(verifier, 0);
    int64_t axis;
    if (!has_results(verifier, span_ends_with(name, "inference") ? 1 : 3) ||
        !read_axis(verifier, input, &axis) || !keeps_elements(verifier) ||
        !same_shapes(verifier, input, result_type(verifier)))
        return false;
    const Ints features = {1, {input->ranked ? input->extents[axis] : DYNAMIC_EXTENT}};
    for (size_t i = 1; i < op->operand_count; i++) {
        const Type *operand = operand_type(verifier, i);
        const bool whole = i + 1 == op->operand_count && span_ends_with(name, "grad");
        if (!same_elements(verifier, input, operand) ||
            !(whole ? same_shapes(verifier, input, operand)
                    : has_shape(verifier, "a per-feature operand", operand, &features)))
            return false;
    }
    for (size_t i = 1; i < op->result_count; i++)
        if (!has_shape(verifier, "a per-feature result", op->results[i].type, &features))
            return false;
    return true;
}

static bool verify_while(Verifier *verifier)
{
    const Op *op = verifier->op;
    const size_t count = op->operand_count;
    if (op->result_count && !has_results(verifier, count))
        return false;
    for (size_t i = 0; i < op->result_count; i++)
        if (!same_shapes(verifier, operand_type(verifier, i), op->results[i].type))
            return false;
    return has_region_arity(verifier, 0, count, 1) && has_region_arity(verifier, 1, count, count);
}

static bool verify_if(Verifier *verifier)
{
    const Type *condition = operand_type(verifier, 0);
    const size_t count = verifier->op->result_count;
    if (!type_is_boolean(condition) || condition->rank)
        return refuse(verifier, "the condition is %s and should be tensor<i1>",
                      shown_type(condition).text);
    return has_region_arity(verifier, 0, 0, count) && has_region_arity(verifier, 1, 0, count);
}

/* Upstream asks for the string, and nothing of it. */
static bool verify_einsum(Verifier *verifier)
{
    Span letters;
    return op_field(verifier->op, FIELD_EINSUM, &letters) ||
           refuse(verifier, "it has no einsum string");
}

bool verify_stablehlo(Verifier *verifier)
{
    static bool (*const rules[OP_KIND_COUNT])(Verifier *) = {
        [OP_IOTA] = verify_iota,
        [OP_RESHAPE] = verify_reshape,
        [OP_BROADCAST] = verify_broadcast,
        [OP_SLICE] = verify_slice,
        [OP_DYNAMIC_SLICE] = verify_dynamic_slice,
        [OP_DYNAMIC_UPDATE_SLICE] = verify_dynamic_update_slice,
        [OP_PAD] = verify_pad,
        [OP_REVERSE] = verify_reverse,
        [OP_REDUCE] = verify_reduce,
        [OP_REDUCE_WINDOW] = verify_reduce_window,
        [OP_BATCH_NORM] = verify_batch_norm,
        [OP_WHILE] = verify_while,
        [OP_IF] = verify_if,
        [OP_CONVOLUTION] = verify_convolution,
        [OP_DOT_GENERAL] = verify_dot_general,
        [OP_EINSUM] = verify_einsum,
    };
    return rules[verifier->op->def->kind](verifier);
}
