#include "core/ops/fields/indexing.h"

static bool read_or_empty(const Op *op, Field field, Ints *list)
{
    Span text;
    list->count = 0;
    return !op_field(op, field, &text) || (op_ints(op, field, list) && list->count <= MAX_RANK);
}

bool indexing_read(const Op *op, Indexing *indexing)
{
    Ints vector_axis;
    if (!read_or_empty(op, FIELD_INDEX_VECTOR, &vector_axis) || vector_axis.count > 1)
        return false;
    indexing->vector_axis = vector_axis.count ? vector_axis.at[0] : 0;
    return read_or_empty(op, FIELD_WINDOW_AXES, &indexing->windows) &&
           read_or_empty(op, FIELD_COLLAPSED_AXES, &indexing->collapsed) &&
           read_or_empty(op, FIELD_BATCHING_AXES, &indexing->batching) &&
           read_or_empty(op, FIELD_INDEX_BATCHING, &indexing->index_batching) &&
           read_or_empty(op, FIELD_INDEX_MAP, &indexing->index_map);
}

Ints other_axes(const Ints *taken, int rank)
{
    Ints others = {0};
    for (int axis = 0; axis < rank; axis++)
        if (ints_find(taken, axis) < 0)
            others.at[others.count++] = axis;
    return others;
}

Ints indexing_kept_axes(const Indexing *indexing, int rank)
{
    Ints lacking = indexing->collapsed;
    for (int i = 0; i < indexing->batching.count; i++)
        lacking.at[lacking.count++] = indexing->batching.at[i];
    return other_axes(&lacking, rank);
}

bool order_is_kept(const Ints *axes, const Perm *perm)
{
    for (int i = 0, next = 0; i < perm->rank; i++) {
        const int place = ints_find(axes, perm->axis[i]);
        if (place >= 0 && place != next++)
            return false;
    }
    return true;
}
