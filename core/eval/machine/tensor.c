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

void shape_describe_index(Buffer *out, const Ints *shape, int64_t offset)
{
    if (shape->count == 0)
        return;
    Ints index = {.count = shape->count};
    for (int axis = index.count; axis-- > 0; offset /= shape->at[axis])
        index.at[axis] = offset % shape->at[axis];
    buffer_add_char(out, '[');
    ints_print(out, &index);
    buffer_add_char(out, ']');
}

Lineage lineage_merge(Lineage a, Lineage b)
{
    return (Lineage){a.formula,
                     fmax(a.roundoff, b.roundoff),
                     a.varies || b.varies,
                     a.overflows || b.overflows,
                     a.exponents | b.exponents,
                     a.roundings | b.roundings,
                     a.assumed ? a.assumed : b.assumed,
                     a.made_up ? a.made_up : b.made_up};
}

Tensor *tensor_create(const Ints *shape, Format format, const View *view, TensorPool *pool)
{
    const size_t count = view ? (size_t)view->size : (size_t)shape_size(shape);
    Tensor *tensor = memory_zeroed(1, sizeof(Tensor) + (view ? 0 : count) * sizeof(Element));
    memory_expect_dense_use(tensor, (view ? 0 : count) * sizeof(Element));
    tensor->shape = *shape;
    tensor->format = format;
    tensor->references = 1;
    tensor->pool = pool;
    tensor->count = count;
    tensor->view = view;
    tensor->data = view ? NULL : (Element *)(tensor + 1);
    pool->elements_alive += view ? 0 : count;
    return tensor;
}

void tensor_set_view(Tensor *tensor, const View *view)
{
    tensor->pool->elements_alive -= tensor->data ? tensor->count : 0;
    tensor->data = NULL;
    tensor->view = view;
}

const View *tensor_view(const Tensor *tensor, Terms *terms)
{
    return tensor->view ? tensor->view
                        : term_data(terms, tensor->data, (int64_t)tensor->count, &tensor->format);
}

Tensor *tensor_retain(Tensor *tensor)
{
    tensor->references++;
    return tensor;
}

void tensor_release(Tensor *tensor)
{
    while (tensor && --tensor->references == 0) {
        Tensor *root = tensor->alias.root;
        tensor_set_view(tensor, NULL);
        free(tensor->alias.places);
        free(tensor->alias.loaded);
        free(tensor);
        tensor = root;
    }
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

static double blurred(double value)
{
    const double shifted = value * 0x1.00008p17;
    return isfinite(shifted) ? shifted - (shifted - value) : value;
}

Element pool_round(const TensorPool *pool, Element element, const Format *format)
{
    if (pool->blurs && format->floats && format->floats->bits >= 64 && !element_is_unknown(element))
        return (Element){.real = blurred(element.real), .imaginary = blurred(element.imaginary)};
    return element_fit(element, format);
}

Tensor *tensor_finish_arithmetic(Tensor *tensor)
{
    if (tensor->data && (!tensor->format.floats || tensor->pool->rounds))
        for (size_t i = 0; i < tensor->count; i++)
            tensor->data[i] = pool_round(tensor->pool, tensor->data[i], &tensor->format);
    tensor->lineage.roundoff = fmax(tensor->lineage.roundoff, format_roundoff(&tensor->format));
    tensor_note_range(tensor);
    return tensor;
}

void tensor_note_range(Tensor *tensor)
{
    if (!tensor->format.floats)
        return;
    Lineage *lineage = &tensor->lineage;
    lineage->exponents |= 1U << tensor->format.floats->exponent_bits;
    for (size_t i = 0;
         tensor->pool->rounds && tensor->data && !lineage->overflows && i < tensor->count; i++)
        lineage->overflows = !isfinite(tensor->data[i].real);
}

void tensor_note_constant(Tensor *tensor, uint64_t formula)
{
    tensor->lineage.formula = formula;
    /* Sums start at 0, whether or not the text says so. */
    if (tensor->format.floats && formula != element_hash((Element){0}))
        tensor->lineage.roundings |= UINT64_C(1) << formula % 64;
}

size_t tensor_count_unknown(const Tensor *tensor)
{
    size_t count = 0;
    for (size_t i = 0; tensor->data && i < tensor->count; i++)
        count += element_is_unknown(tensor->data[i]);
    return count;
}

bool tensors_comparable(const Tensor *a, const Tensor *b)
{
    return shape_equal(&a->shape, &b->shape) && a->format.domain == b->format.domain;
}

double tensor_typical_magnitude(const Tensor *tensor)
{
    double sum = 0, least = INFINITY;
    for (size_t i = 0; i < tensor->count; i++) {
        const double magnitude = element_magnitude(tensor->data[i], &tensor->format);
        if (magnitude > 0 && isfinite(magnitude) && !element_is_unknown(tensor->data[i])) {
            sum += magnitude / (double)tensor->count;
            least = magnitude < least ? magnitude : least;
        }
    }
    return fmin(sum, 16 * (double)tensor->count * least);
}

static double reals_distance(double x, double y)
{
    if (x == y || (isnan(x) && isnan(y)))
        return 0;
    return isfinite(x) && isfinite(y) ? fabs(x - y) : INFINITY;
}

double elements_distance(Element a, Element b, const Format *format)
{
    if (format->domain == DOMAIN_INTEGER)
        return a.integer == b.integer ? 0 : INFINITY;
    return reals_distance(a.real, b.real) + reals_distance(a.imaginary, b.imaginary);
}

size_t tensors_first_difference(const Tensor *a, const Tensor *b)
{
    const bool is_computed = a->lineage.roundoff > 0 || b->lineage.roundoff > 0;
    double typical = -1;
    for (size_t i = 0; i < a->count; i++) {
        const Element x = a->data[i], y = b->data[i];
        if (elements_identical(x, y) || element_is_unknown(x))
            continue;
        if (element_is_unknown(y) || !a->format.floats)
            return i;
        const double distance = elements_distance(x, y, &a->format);
        typical = typical < 0 ? tensor_typical_magnitude(a) : typical;
        if (isinf(distance) || (!is_computed && !isnan(x.real)) ||
            distance > ORDER_TOLERANCE * (element_magnitude(x, &a->format) + typical))
            return i;
    }
    return a->count;
}

bool tensors_agree(const Tensor *a, const Tensor *b)
{
    return a == b ||
           (tensors_comparable(a, b) &&
            (a->view || b->view ? a->view == b->view : tensors_first_difference(a, b) == a->count));
}

bool zero_signs_agree(const Tensor *a, const Tensor *b)
{
    for (size_t i = 0; a->format.floats && i < a->count; i++) {
        const Element x = a->data[i], y = b->data[i];
        if (element_is_zero(x, &a->format) && element_is_zero(y, &b->format) &&
            !signbit(x.real) != !signbit(y.real))
            return false;
    }
    return true;
}
