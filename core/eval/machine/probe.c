#include "core/eval/machine/probe.h"

#include <math.h>

#include "core/base/hash.h"
#include "core/ops/fields.h"

/* Every element of the inputs has a code of its own. A narrow format shows a few of its bits in
 * each probe. One probe instead has small positive numbers, which logarithms, roots, shifts and
 * divisions need. */
enum { CODE_BITS = 24, POSITIVE_PROBE = 1 };
enum { MAX_ELEMENTS_ALIVE = 1 << 26, UNRANKED_RANK = 2 };

void probe_free(Probe *probe)
{
    for (size_t i = 0; i < probe->inputs.capacity; i++)
        if (probe->inputs.entries[i].used)
            tensor_release(probe->inputs.entries[i].pointer);
    for (size_t i = 0; i < probe->assumptions.count; i++)
        tensors_free(&probe->assumptions.at[i].inputs);
    map_free(&probe->inputs);
    VEC_FREE(probe->assumptions);
    map_free(&probe->last_assumption);
    buffer_free(&probe->why);
}

bool probe_stop(Probe *probe, Stop stop, const char *format, ...)
{
    probe->stop = stop;
    buffer_truncate(&probe->why, 0);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&probe->why, format, arguments);
    va_end(arguments);
    return false;
}

bool probe_spend(Probe *probe, double work)
{
    if (probe->work + work > probe->budget)
        return probe_stop(probe, STOP_TOO_LARGE, "it takes more than %.0f million operations",
                          ceil(probe->budget / 1e6));
    probe->work += work;
    return progress_continues(probe->progress, "checking values", 0, 0) ||
           probe_stop(probe, STOP_INTERRUPTED, "interrupted");
}

Tensor *probe_tensor(Probe *probe, const Ints *shape, Format format)
{
    /* An empty tensor's other extents count too, since strides multiply them. */
    double reach = 1;
    for (int i = 0; i < shape->count; i++) {
        if (shape->at[i] < 0) {
            probe_stop(probe, STOP_MISFIT, "an extent comes out negative");
            return NULL;
        }
        reach *= fmax((double)shape->at[i], 1);
    }
    if (reach + (double)probe->elements_alive > MAX_ELEMENTS_ALIVE) {
        probe_stop(probe, STOP_TOO_LARGE, "it needs more than 1 GiB of memory");
        return NULL;
    }
    if (!probe_spend(probe, 100 + 8 * shape_size(shape)))
        return NULL;
    return tensor_create(shape, format, &probe->elements_alive);
}

int64_t probe_extent(Probe *probe, int64_t extent)
{
    if (extent == DYNAMIC_EXTENT) {
        probe->met_dynamic = true;
        extent = probe->sizes.dynamic;
    }
    const int64_t kept = probe->sizes.largest_kept;
    if (kept == 0 || extent <= kept + 3)
        return extent;
    probe->shrank = true;
    return kept + 1 + extent % 3;
}

Ints probe_shape(Probe *probe, const Type *type)
{
    Ints shape = {.count = type->rank};
    for (int axis = 0; axis < type->rank; axis++)
        shape.at[axis] =
            probe_extent(probe, type->extents[axis]) * (type->scalable >> axis & 1 ? VSCALE : 1);
    return shape;
}

/* An unranked value takes its rank from a transpose of it, or from a ranked result. */
static int likely_rank(const Value *value)
{
    FOR_EACH_USE (use, value) {
        Ints axes;
        const Op *user = use->user;
        if (op_kind(user) == OP_TRANSPOSE && op_ints(user, FIELD_PERMUTATION, &axes))
            return axes.count;
        if (op_kind(user) == OP_ELEMENTWISE && user->result_count && user->results->type->ranked)
            return user->results->type->rank;
    }
    return UNRANKED_RANK;
}

static Ints input_shape(Probe *probe, const Value *value)
{
    const Type *type = value->type;
    if (!type || type->kind == TYPE_SCALAR || type->rank > MAX_RANK)
        return (Ints){0};
    if (type->ranked)
        return probe_shape(probe, type);
    Ints shape = {.count = likely_rank(value)};
    for (int axis = 0; axis < shape.count; axis++)
        shape.at[axis] = probe_extent(probe, DYNAMIC_EXTENT);
    return shape;
}

/* One to one on numbers of CODE_BITS bits. */
static uint32_t scramble(uint32_t serial)
{
    const uint32_t mask = (1U << CODE_BITS) - 1;
    for (int round = 0; round < 3; round++) {
        serial = (serial * 0x9E3779U + 0x5BD1E9U) & mask;
        serial ^= serial >> 11;
    }
    return serial;
}

static bool is_tiny_float(const FloatFormat *floats)
{
    return floats->exponent_bits < 4 || floats->fraction_bits == 0;
}

/* How many bits of a code one element shows. */
static int bits_shown(const Format *format)
{
    int bits = format->bits;
    if (format->floats)
        bits = is_tiny_float(format->floats) ? 1 : format->floats->fraction_bits + 1;
    return bits < 1 ? 1 : bits > CODE_BITS ? CODE_BITS : bits;
}

/* Distinct for distinct digits. Floats lie between -0.5 and 0.5. */
static Element element_of_digit(uint32_t digit, const Format *format)
{
    const int bits = bits_shown(format);
    const uint32_t values = 1U << bits;
    digit &= values - 1;
    if (!format->floats)
        return element_fit((Element){.integer = (int64_t)digit - values / 2}, format);
    if (is_tiny_float(format->floats))
        return (Element){.real = 1 + digit};
    const uint32_t other = format->domain == DOMAIN_COMPLEX ? scramble(digit) % values : 0;
    return (Element){.real = (digit + 0.5) / values - 0.5, .imaginary = (double)other / values};
}

Element probe_element(uint64_t seed, const Format *format)
{
    return element_of_digit((uint32_t)hash_mix(seed, 0), format);
}

/* Larger tensors get smaller numbers, so that long sums of products stay finite. */
static double positive_scale(const Tensor *tensor)
{
    const FloatFormat *floats = tensor->format.floats;
    if (!floats || floats->exponent_bits < 5)
        return 1;
    return fmax(1 / sqrt((double)tensor->count), 1.0 / 256);
}

static Element positive_element(uint32_t code, const Format *format, double scale)
{
    if (!format->floats)
        return element_from_integer(1 + code % 6, format);
    Element element = element_of_digit(code, format);
    element.real = (element.real + 0.5) * scale;
    element.imaginary *= scale;
    return element_fit(element, format);
}

static void fill(Probe *probe, Tensor *tensor)
{
    const Format *format = &tensor->format;
    const int bits = bits_shown(format);
    const int digits = (CODE_BITS + bits - 1) / bits;
    const int digit = (probe->number - (probe->number > POSITIVE_PROBE)) % digits;
    /* A lone integer is as a rule an index, a bound or a condition. */
    const bool is_index =
        tensor->count == 1 && !format->floats && (!format->is_abstract || tensor->shape.count == 0);
    const int wanted = is_index ? PROBES_FOR_INDICES : digits + 1;
    probe->probes_wanted = wanted > probe->probes_wanted ? wanted : probe->probes_wanted;
    const double scale = positive_scale(tensor);
    for (size_t i = 0; i < tensor->count; i++) {
        const uint32_t code = scramble(probe->elements_drawn++);
        if (is_index && format->bits == 1)
            tensor->data[i].integer = (code >> probe->number / 2 ^ probe->number) & 1;
        else if (is_index)
            tensor->data[i] = element_from_integer(
                (int64_t)(hash_mix(code, probe->number) % (probe->number % 2 ? 3 : 5)), format);
        else if (probe->number == POSITIVE_PROBE && !format->is_abstract)
            tensor->data[i] = positive_element(code, format, scale);
        else
            tensor->data[i] = element_of_digit(code >> digit * bits, format);
    }
}

Tensor *probe_input(Probe *probe, uint64_t key, const Value *value)
{
    Tensor *tensor = map_get(&probe->inputs, key);
    if (tensor)
        return tensor;
    const Ints shape = input_shape(probe, value);
    tensor = probe_tensor(probe, &shape, format_of(value->type));
    if (!tensor)
        return NULL;
    fill(probe, tensor);
    tensor->is_input = true;
    map_entry(&probe->inputs, key)->pointer = tensor;
    return tensor;
}
