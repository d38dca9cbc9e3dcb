/* Reads windows at places that indices give, or combines updates into them. The whole tensor has
 * the full layout, and the tensor of windows a part. */
#include <inttypes.h>

#include "core/ops/fields/indexing.h"
#include "core/ops/verify/verifier.h"

static bool ascends(Verifier *verifier, Field field, const Ints *list)
{
    for (int i = 1; i < list->count; i++)
        if (list->at[i - 1] >= list->at[i])
            return refuse(verifier, "its %s %s should ascend", field_infos[field].title,
                          shown_ints(list).text);
    return true;
}

static bool are_axes_together(Verifier *verifier, const char *what, const Ints *a, const Ints *b,
                              const Type *type)
{
    Ints both = *a;
    for (int i = 0; i < b->count; i++)
        both.at[both.count++] = b->at[i];
    return are_axes(verifier, what, &both, type);
}

static bool fits_indices(Verifier *verifier, const Indexing *indexing, const Type *whole,
                         const Type *indices)
{
    const int64_t axis = indexing->vector_axis;
    if (indices->element->scalar != SCALAR_INTEGER && indices->element->scalar != SCALAR_UNSIGNED)
        return refuse(verifier, "its indices are %s and should be integers",
                      shown_type(indices).text);
    if (axis < 0 || axis > indices->rank || ints_find(&indexing->index_batching, axis) >= 0)
        return refuse(verifier, "axis %" PRId64 " of %s cannot hold the indices", axis,
                      shown_type(indices).text);
    const int64_t entries = axis < indices->rank ? indices->extents[axis] : 1;
    if (!extents_agree(entries, indexing->index_map.count))
        return refuse(verifier, "an index has %" PRId64 " entries, and its index map has %d",
                      entries, indexing->index_map.count);
    if (!are_axes(verifier, "index batching dimensions", &indexing->index_batching, indices) ||
        !has_length(verifier, FIELD_INDEX_BATCHING, &indexing->index_batching,
                    indexing->batching.count))
        return false;
    for (int i = 0; i < indexing->batching.count; i++)
        if (!extents_agree(whole->extents[indexing->batching.at[i]],
                           indices->extents[indexing->index_batching.at[i]]))
            return refuse(verifier, "the batching axes of %s and %s differ in extent",
                          shown_type(whole).text, shown_type(indices).text);
    return true;
}

/* The shape of the tensor of windows, where `sizes` has a window's extent on every axis. */
static bool infer_windows(Verifier *verifier, const Indexing *indexing, const Type *indices,
                          const Ints *sizes, Shape *shape)
{
    const Type *whole = operand_type(verifier, 0);
    if (!ascends(verifier, FIELD_WINDOW_AXES, &indexing->windows) ||
        !ascends(verifier, FIELD_COLLAPSED_AXES, &indexing->collapsed) ||
        !ascends(verifier, FIELD_BATCHING_AXES, &indexing->batching) ||
        !are_axes_together(verifier, "collapsed and batching dimensions", &indexing->collapsed,
                           &indexing->batching, whole) ||
        !are_axes_together(verifier, "indexed and batching dimensions", &indexing->index_map,
                           &indexing->batching, whole) ||
        !fits_indices(verifier, indexing, whole, indices))
        return false;
    const Ints kept = indexing_kept_axes(indexing, whole->rank);
    const Ints batch = other_axes(&(Ints){1, {indexing->vector_axis}}, indices->rank);
    const Ints *windows = &indexing->windows;
    const int rank = kept.count + batch.count;
    if (!has_length(verifier, FIELD_WINDOW_AXES, windows, kept.count))
        return false;
    if (rank > MAX_RANK ||
        (kept.count && (windows->at[0] < 0 || windows->at[kept.count - 1] >= rank)))
        return refuse(verifier, "its window dimensions %s are no axes of rank %d",
                      shown_ints(windows).text, rank);
    *shape = (Shape){.known = true, .extents.count = rank};
    for (int axis = 0, next = 0; axis < rank; axis++) {
        const int place = ints_find(windows, axis);
        shape->extents.at[axis] =
            place >= 0 ? sizes->at[kept.at[place]] : indices->extents[batch.at[next++]];
    }
    return true;
}

static bool read_indexing(Verifier *verifier, Indexing *indexing)
{
    return indexing_read(verifier->op, indexing) ||
           refuse(verifier, "its dimension numbers are malformed");
}

static bool infer_gather(Verifier *verifier, Shape *shape)
{
    const Type *whole = operand_type(verifier, 0), *indices = operand_type(verifier, 1);
    Indexing indexing;
    Ints sizes;
    if (!whole->ranked || !indices->ranked)
        return true;
    if (!read_indexing(verifier, &indexing) ||
        !read_sized_list(verifier, FIELD_SIZES, whole->rank, &sizes) ||
        !all_at_least(verifier, FIELD_SIZES, &sizes, 0) ||
        !infer_windows(verifier, &indexing, indices, &sizes, shape))
        return false;
    const Ints kept = indexing_kept_axes(&indexing, whole->rank);
    for (int axis = 0; axis < whole->rank; axis++)
        if ((ints_find(&kept, axis) < 0 && sizes.at[axis] > 1) ||
            (whole->extents[axis] != DYNAMIC_EXTENT && sizes.at[axis] > whole->extents[axis]))
            return refuse(verifier, "a slice of %" PRId64 " does not fit axis %d", sizes.at[axis],
                          axis);
    return true;
}

static bool updates_fit(Verifier *verifier, const Type *indices, const Type *updates)
{
    const Type *whole = operand_type(verifier, 0);
    Indexing indexing;
    Ints sizes;
    Shape most = {0};
    type_extents(whole, &sizes);
    if (!read_indexing(verifier, &indexing) ||
        !infer_windows(verifier, &indexing, indices, &sizes, &most) ||
        !has_rank(verifier, "the updates", updates, most.extents.count))
        return false;
    for (int axis = 0; axis < updates->rank; axis++) {
        const int64_t extent = updates->extents[axis], limit = most.extents.at[axis];
        if (!extents_agree(extent, limit) &&
            (extent > limit || ints_find(&indexing.windows, axis) < 0))
            return refuse(verifier,
                          "axis %d of the updates, %s, does not fit an extent of %" PRId64, axis,
                          shown_type(updates).text, limit);
    }
    return true;
}

static bool infer_scatter(Verifier *verifier, Shape *shape)
{
    operand_shape(verifier, 0, shape);
    shape->known = operand_type(verifier, 0)->ranked;
    return true;
}

static bool verify_scatter(Verifier *verifier)
{
    const size_t count = verifier->op->operand_count / 2;
    if (verifier->op->operand_count % 2 == 0)
        return refuse(verifier, "it should have inputs, indices, and updates for each input");
    if (!has_results(verifier, count) || !has_region_arity(verifier, 0, 2 * count, count))
        return false;
    const Type *indices = operand_type(verifier, count),
               *updates = operand_type(verifier, count + 1);
    for (size_t i = 0; i < count; i++)
        if (!same_shapes(verifier, operand_type(verifier, i), operand_type(verifier, 0)) ||
            !same_shapes(verifier, operand_type(verifier, count + 1 + i), updates))
            return false;
    return has_inferred_shape(verifier) &&
           (!operand_type(verifier, 0)->ranked || !indices->ranked || !updates->ranked ||
            updates_fit(verifier, indices, updates));
}

static PortRole result_is_part(const Op *op, size_t index)
{
    (void)op, (void)index;
    return PORT_PART;
}

static PortRole scatter_role(const Op *op, size_t index)
{
    return index < op->result_count    ? PORT_FULL
           : index == op->result_count ? PORT_FIXED
                                       : PORT_PART;
}

/* `to` puts its axes in the order that `perm` gives their counterparts in `from`. They take the
 * places of those if `in_place`, and else share their own; the other axes keep their order. */
static Perm follow(const Perm *perm, const Ints *from, const Ints *to, int rank, bool in_place)
{
    const Ints others = other_axes(to, rank);
    Perm followed = perm_identity(rank);
    for (int i = 0, next = 0, next_other = 0; i < perm->rank; i++) {
        const int place = ints_find(from, perm->axis[i]);
        if (place >= 0)
            followed.axis[in_place ? i : to->at[next++]] = (uint8_t)to->at[place];
        else if (in_place)
            followed.axis[i] = (uint8_t)others.at[next_other++];
    }
    return followed;
}

/* Where each picked axis stands in the place of the axis that it picks from, as in a resize, both
 * tensors get one layout, so that it carries on through a network. */
static const char *plan(const Op *op, PortRole role, const Perm *perm, Relayout *layout)
{
    const int rank = op_operand_type(op, 0)->rank;
    const int part_rank = op->def->family == &gather_family
                              ? op->results[0].type->rank
                              : op_operand_type(op, op->operand_count - 1)->rank;
    Indexing indexing;
    indexing_read(op, &indexing);
    const Ints kept = indexing_kept_axes(&indexing, rank);
    const Ints batch = other_axes(&indexing.windows, part_rank);
    const bool in_place = rank == part_rank && ints_equal(&kept, &indexing.windows);
    if (role == PORT_FULL)
        layout->part = follow(perm, &kept, &indexing.windows, part_rank, in_place);
    else
        layout->full = follow(perm, &indexing.windows, &kept, rank, in_place);
    if (!order_is_kept(&batch, &layout->part))
        return "the axes that come from its indices would change order";
    return order_is_kept(&indexing.batching, &layout->full)
               ? NULL
               : "its batching axes would change order";
}

static const char *obstacle(const Op *op)
{
    const OpDef *def = op->def;
    Span site;
    for (size_t i = 0; i < def->source_count; i++)
        if (def->sources[i].reader && op_field_site(op, def->sources[i].field, &site) &&
            !span_holds(op_body(op), site))
            return "its dimension numbers are behind an alias";
    return NULL;
}

#define INDEXING_FIELDS                                                                            \
    {FIELD_WINDOW_AXES, FIELD_NAMES_PART_AXES, "window axes"},                                     \
        {FIELD_COLLAPSED_AXES, FIELD_NAMES_AXES, "collapsed"},                                     \
        {FIELD_BATCHING_AXES, FIELD_LISTS_AXES, "batching"},                                       \
    {                                                                                              \
        FIELD_INDEX_MAP, FIELD_LISTS_AXES, "index map"                                             \
    }

const Family gather_family = {
    "gather",
    "a gather",
    "gather",
    .least_operands = 2,
    .axis_fields = {INDEXING_FIELDS, {FIELD_SIZES, FIELD_PER_AXIS, "slice sizes"}},
    .other_fields = {FIELD_INDEX_BATCHING, FIELD_INDEX_VECTOR},
    .needs = {FIELD_SIZES},
    .infer = infer_gather,
    .verify = verify_movement,
    .obstacle = obstacle,
    .result_role = result_is_part,
    .plan = plan,
};

const Family scatter_family = {
    "scatter",
    "a scatter",
    "scatter",
    .least_operands = 3,
    .is_variadic = true,
    .traits = COUNTS_RESULTS,
    .axis_fields = {INDEXING_FIELDS},
    .other_fields = {FIELD_INDEX_BATCHING, FIELD_INDEX_VECTOR},
    .needs = {FIELD_INDEX_MAP},
    .infer = infer_scatter,
    .verify = verify_scatter,
    .obstacle = obstacle,
    .operand_role = scatter_role,
    .plan = plan,
};
