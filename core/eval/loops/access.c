#include "core/eval/loops/loops.h"

int64_t axis_stride(const Tensor *tensor, int64_t axis)
{
    int64_t stride = 1;
    for (int64_t later = axis + 1; later < tensor->shape.count; later++)
        stride *= tensor->shape.at[later];
    return stride;
}

Access access_in_order(Tensor *tensor)
{
    Access access = {.tensor = tensor};
    for (int axis = 0; axis < tensor->shape.count; axis++)
        access.strides[axis] = axis_stride(tensor, axis);
    return access;
}

bool access_tie(Access *access, int64_t axis, Ints *loops, int loop)
{
    if (axis < 0 || axis >= access->tensor->shape.count || loop < 0 || loop >= loops->count)
        return false;
    const int64_t extent = access->tensor->shape.at[axis];
    if (loops->at[loop] < 0)
        loops->at[loop] = extent;
    access->strides[loop] += axis_stride(access->tensor, axis);
    if (loops->at[loop] == extent)
        return true;
    access->tensor->pool->clash[0] = extent;
    access->tensor->pool->clash[1] = loops->at[loop];
    return false;
}

Ints first_axes(int count)
{
    Ints axes = {.count = count};
    for (int i = 0; i < count; i++)
        axes.at[i] = i;
    return axes;
}

Ints loops_open(int count)
{
    Ints loops = {.count = count};
    for (int i = 0; i < count; i++)
        loops.at[i] = -1;
    return loops;
}

bool access_stays_inside(const Access *access, const Ints *loops)
{
    double least = (double)access->offset, most = least;
    for (int i = 0; i < loops->count; i++) {
        const double reach = (double)access->strides[i] * (double)(loops->at[i] - 1);
        *(reach < 0 ? &least : &most) += reach;
        if (loops->at[i] < 0)
            return false;
    }
    return least >= 0 && most < (double)access->tensor->count;
}

bool access_box(Machine *machine, Tensor *tensor, const Box *box, Access *access)
{
    if (box->sizes.count != tensor->shape.count)
        return machine_misfit(machine);
    *access = access_in_order(tensor);
    for (int axis = 0; axis < tensor->shape.count; axis++) {
        const int64_t start = box->start.at[axis], size = box->sizes.at[axis];
        const int64_t stride = size > 1 && box->strides.count ? box->strides.at[axis] : 1;
        const double last = (double)start + (double)(size - 1) * (double)stride;
        if (last >= (double)tensor->shape.at[axis] && last < INT32_MAX)
            return machine_extents_agree(machine, tensor->shape.at[axis], (int64_t)last + 1);
        if (start < 0 || size < 0 || last < -1 || last >= (double)tensor->shape.at[axis])
            return machine_misfit(machine);
        access->offset += start * access->strides[axis];
        access->strides[axis] *= stride;
    }
    return true;
}
