#include "core/eval/machine/tensor.h"

#include <math.h>

double shape_size(const Ints *shape)
{
    double size = 1;
    for (int i = 0; i < shape->count; i++) {
        if (shape->at[i] == 0)
            return 0;
        size *= (double)shape->at[i];
    }
    return size;
}

bool shape_equal(const Ints *a, const Ints *b)
{
    return a->count == b->count && memcmp(a->at, b->at, (size_t)a->count * sizeof *a->at) == 0;
}

void shape_describe(Buffer *out, const Ints *shape)
{
    buffer_add_text(out, shape->count ? "" : "scalar");
    for (int i = 0; i < shape->count; i++) {
        buffer_add_text(out, i ? "x" : "");
        buffer_add_int(out, shape->at[i]);
    }
}

bool index_advance(Ints *index, const Ints *shape)
{
    for (int axis = shape->count; axis-- > 0;) {
        if (++index->at[axis] < shape->at[axis])
            return true;
        index->at[axis] = 0;
    }
    return false;
}

Lineage lineage_merge(Lineage a, Lineage b)
{
    return (Lineage){fmax(a.tolerance, b.tolerance), a.computed || b.computed,
                     a.assumed || b.assumed};
}

Tensor *tensor_create(const Ints *shape, Format format, size_t *elements_alive)
{
    const size_t count = (size_t)shape_size(shape);
    Tensor *tensor = memory_zeroed(1, sizeof(Tensor) + count * sizeof(Element));
    tensor->shape = *shape;
    tensor->format = format;
    tensor->references = 1;
    tensor->elements_alive = elements_alive;
    tensor->count = count;
    *elements_alive += count;
    return tensor;
}

Tensor *tensor_retain(Tensor *tensor)
{
    tensor->references++;
    return tensor;
}

void tensor_release(Tensor *tensor)
{
    if (!tensor || --tensor->references > 0)
        return;
    *tensor->elements_alive -= tensor->count;
    free(tensor);
}

void tensors_release(Tensors *tensors, size_t kept)
{
    while (tensors->count > kept)
        tensor_release(VEC_POP(*tensors));
}

void tensors_free(Tensors *tensors)
{
    tensors_release(tensors, 0);
    VEC_FREE(*tensors);
}

Tensor *tensor_finish_arithmetic(Tensor *tensor)
{
    for (size_t i = 0; i < tensor->count; i++)
        tensor->data[i] = element_fit(tensor->data[i], &tensor->format);
    const Lineage own = {format_tolerance(&tensor->format), .computed = true};
    tensor->lineage = lineage_merge(tensor->lineage, own);
    return tensor;
}

bool tensors_comparable(const Tensor *a, const Tensor *b)
{
    return shape_equal(&a->shape, &b->shape) && a->format.domain == b->format.domain;
}

static double mean_finite_magnitude(const Tensor *tensor)
{
    double sum = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        const double magnitude = element_magnitude(tensor->data[i], &tensor->format);
        sum += isfinite(magnitude) ? magnitude / (double)tensor->count : 0;
    }
    return sum;
}

static bool reals_agree(double x, double y, double tolerance, double scale)
{
    if (isnan(x) || isnan(y))
        return isnan(x) && isnan(y);
    if (tolerance == 0 || isinf(x) || isinf(y))
        return x == y && !signbit(x) == !signbit(y);
    return fabs(x - y) <= tolerance * (fabs(x) + scale);
}

size_t tensors_first_difference(const Tensor *a, const Tensor *b)
{
    size_t i = 0;
    if (a->format.domain == DOMAIN_INTEGER) {
        while (i < a->count && a->data[i].integer == b->data[i].integer)
            i++;
        return i;
    }
    const double tolerance = fmax(a->lineage.tolerance, b->lineage.tolerance);
    const double scale = tolerance > 0 ? mean_finite_magnitude(a) : 0;
    while (i < a->count && reals_agree(a->data[i].real, b->data[i].real, tolerance, scale) &&
           reals_agree(a->data[i].imaginary, b->data[i].imaginary, tolerance, scale))
        i++;
    return i;
}

bool tensors_agree(const Tensor *a, const Tensor *b)
{
    return a == b || (tensors_comparable(a, b) && tensors_first_difference(a, b) == a->count);
}

bool tensor_is_blind(const Tensor *tensor)
{
    if (!tensor->lineage.computed || tensor->count < 2)
        return false;
    for (size_t i = 0; i < tensor->count; i++)
        if (isfinite(element_magnitude(tensor->data[i], &tensor->format)))
            return false;
    return true;
}

void tensor_describe_index(Buffer *out, const Tensor *tensor, size_t offset)
{
    if (tensor->shape.count == 0)
        return;
    Ints index = {.count = tensor->shape.count};
    for (int axis = index.count; axis-- > 0;) {
        index.at[axis] = (int64_t)offset % tensor->shape.at[axis];
        offset /= (size_t)tensor->shape.at[axis];
    }
    buffer_add_char(out, '[');
    ints_print(out, &index);
    buffer_add_char(out, ']');
}
