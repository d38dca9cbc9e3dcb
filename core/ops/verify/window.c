#include "core/ops/verify/window.h"
#include "core/ops/fields/dimensions.h"

static bool pads_in_pairs(Verifier *verifier)
{
    Span text;
    if (!op_field(verifier->op, FIELD_PADDING, &text) || !span_starts_with(text, "dense"))
        return true;
    const Type *type = literal_read(op_scope(verifier->op), text).type;
    return type->rank != 2 || type->extents[1] == 2 ||
           refuse(verifier, "its padding is %s and should hold pairs", shown_type(type).text);
}

bool read_sliding_list(Verifier *verifier, Field field, int count, int64_t absent, Ints *list)
{
    if (!sliding_list_read(verifier->op, field, count, absent, list))
        return refuse(verifier, "its %s should be given as integers", field_infos[field].title);
    return has_length(verifier, field, list, count);
}

bool read_sliding(Verifier *verifier, int rank, Sliding *sliding)
{
    return pads_in_pairs(verifier) &&
           read_sliding_list(verifier, FIELD_WINDOW_STRIDES, rank, 1, &sliding->strides) &&
           read_sliding_list(verifier, FIELD_PADDING, 2 * rank, 0, &sliding->padding) &&
           read_sliding_list(verifier, FIELD_BASE_DILATIONS, rank, 1, &sliding->base_dilations) &&
           read_sliding_list(verifier, FIELD_WINDOW_DILATIONS, rank, 1,
                             &sliding->window_dilations) &&
           all_at_least(verifier, FIELD_WINDOW_STRIDES, &sliding->strides, 1) &&
           all_at_least(verifier, FIELD_BASE_DILATIONS, &sliding->base_dilations, 1) &&
           all_at_least(verifier, FIELD_WINDOW_DILATIONS, &sliding->window_dilations, 1);
}

static int64_t dilated(int64_t extent, int64_t dilation)
{
    return extent ? saturating_add(saturating_multiply(extent - 1, dilation), 1) : 0;
}

int64_t window_positions(const Sliding *sliding, int axis, int64_t extent, int64_t size)
{
    if (extent == DYNAMIC_EXTENT || size == DYNAMIC_EXTENT)
        return DYNAMIC_EXTENT;
    const int64_t *padding = &sliding->padding.at[2 * axis];
    const int64_t padded = saturating_add(dilated(extent, sliding->base_dilations.at[axis]),
                                          saturating_add(padding[0], padding[1]));
    const int64_t reach = dilated(size, sliding->window_dilations.at[axis]);
    if (padded <= 0 || reach > padded)
        return 0;
    return saturating_add((padded - reach) / sliding->strides.at[axis], 1);
}
