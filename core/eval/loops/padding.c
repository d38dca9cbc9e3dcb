#include <math.h>

#include "core/eval/loops/loops.h"
#include "core/ops/fields/dimensions.h"

/* How many elements, `step` apart, a negative edge padding takes off. */
static int64_t cropped(int64_t edge, int64_t step)
{
    return edge < 0 ? (step - 1 - edge) / step : 0;
}

static bool is_moderate(const Ints *amounts, int rank)
{
    for (int i = 0; i < amounts->count; i++)
        if (fabs((double)amounts->at[i]) > INT32_MAX)
            return false;
    return amounts->count == rank;
}

Tensor *loops_pad(Machine *machine, Tensor *tensor, Element value, const Padding *padding)
{
    const int rank = tensor->shape.count;
    if (!is_moderate(&padding->low, rank) || !is_moderate(&padding->high, rank) ||
        !is_moderate(&padding->interior, rank)) {
        machine_misfit(machine);
        return NULL;
    }
    Ints shape = tensor->shape;
    for (int i = 0; i < rank; i++)
        shape.at[i] += padding->low.at[i] + padding->high.at[i] +
                       (shape.at[i] ? shape.at[i] - 1 : 0) * padding->interior.at[i];
    Tensor *result = machine_splat(machine, &shape, tensor->format, value);
    if (!result)
        return NULL;
    Access from = access_in_order(tensor), to = access_in_order(result);
    Ints kept = tensor->shape;
    for (int i = 0; i < rank; i++) {
        const int64_t step = padding->interior.at[i] > 0 ? padding->interior.at[i] + 1 : 1;
        const int64_t first = cropped(padding->low.at[i], step);
        kept.at[i] -= first + cropped(padding->high.at[i], step);
        if (kept.at[i] <= 0)
            return result;
        from.offset += first * from.strides[i];
        to.offset += (padding->low.at[i] + first * step) * to.strides[i];
        to.strides[i] *= step;
    }
    return loops_copy(machine, &kept, &to, &from) ? result : NULL;
}

static bool read_window_list(const Op *op, Field field, int count, int64_t absent, Ints *list)
{
    if (!sliding_list_read(op, field, count, absent, list))
        return false;
    for (int i = 0; absent == 1 && i < list->count; i++)
        if (list->at[i] < 1)
            return false;
    return is_moderate(list, count);
}

bool window_read(const Op *op, int count, Window *window)
{
    return read_window_list(op, FIELD_WINDOW_STRIDES, count, 1, &window->strides) &&
           read_window_list(op, FIELD_BASE_DILATIONS, count, 1, &window->base_dilations) &&
           read_window_list(op, FIELD_WINDOW_DILATIONS, count, 1, &window->dilations) &&
           read_window_list(op, FIELD_PADDING, 2 * count, 0, &window->padding);
}

Tensor *window_pad(Machine *machine, Tensor *tensor, Element value, const Window *window,
                   const Ints *axes)
{
    const Ints zeros = {.count = tensor->shape.count};
    Padding padding = {zeros, zeros, zeros};
    for (int i = 0; i < axes->count; i++) {
        padding.low.at[axes->at[i]] = window->padding.at[2 * i];
        padding.high.at[axes->at[i]] = window->padding.at[2 * i + 1];
        padding.interior.at[axes->at[i]] = window->base_dilations.at[i] - 1;
    }
    return loops_pad(machine, tensor, value, &padding);
}

int64_t window_places(const Window *window, int index, int64_t size, int64_t padded_extent)
{
    if (size > padded_extent || padded_extent == 0)
        return 0;
    const int64_t reach = size ? (size - 1) * window->dilations.at[index] + 1 : 0;
    return reach > padded_extent ? 0 : (padded_extent - reach) / window->strides.at[index] + 1;
}
