#include "core/eval/machine/probe.h"

#include <math.h>

#include "core/base/hash.h"
#include "core/ops/fields/fields.h"

enum { MAX_ELEMENTS_ALIVE = 1 << 26, UNRANKED_RANK = 2, MAX_TINY_EXTENT = 16 };

void findings_note_declared(Findings *found, const Op *op)
{
    size_t place = 0;
    while (place + 1 < MAX_DECLARED && found->declared[place] &&
           !span_equal(op_name(found->declared[place]), op_name(op)))
        place++;
    found->declared[place] = op;
}

Probe probe_start(const ProbeSettings *settings)
{
    return (Probe){*settings,
                   .pool = {settings->rounds, .blurs = settings->rounds && !settings->terms}};
}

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
    if (probe->stop)
        return false;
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
    if (probe->stop || probe->work + work > probe->settings.budget)
        return probe_stop(probe, STOP_TOO_LARGE, "it takes more than %.0f million operations",
                          ceil(probe->settings.budget / 1e6));
    probe->work += work;
    return progress_continues(probe->settings.progress, "checking values", 0, 0) ||
           probe_stop(probe, STOP_INTERRUPTED, "interrupted");
}

bool shape_is_tiny(const Ints *shape)
{
    return shape->count <= 1 ? shape_size(shape) <= MAX_TINY_EXTENT : shape_size(shape) == 0;
}

Tensor *probe_tensor(Probe *probe, const Ints *shape, Format format, bool needs_data)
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
    Terms *terms = needs_data || shape_is_tiny(shape) ? NULL : probe->settings.terms;
    if (terms ? reach > 0x1p50 : reach + (double)probe->pool.elements_alive > MAX_ELEMENTS_ALIVE) {
        probe_stop(probe, STOP_TOO_LARGE, "it needs more than 1 GiB of memory");
        return NULL;
    }
    if (!probe_spend(probe, terms ? 100 : 100 + 8 * shape_size(shape)))
        return NULL;
    const View *zeros = terms ? term_splat(terms, (Element){0}, &format, (int64_t)reach) : NULL;
    return tensor_create(shape, format, zeros, &probe->pool);
}

int64_t probe_extent(Probe *probe, int64_t extent)
{
    const Sizes *sizes = &probe->settings.sizes;
    if (extent == DYNAMIC_EXTENT)
        extent = sizes->dynamic[probe->found.dynamic_extents++ % MAX_DYNAMIC_EXTENTS];
    if (sizes->largest_kept == 0 || extent <= sizes->largest_kept + 3)
        return extent;
    probe->found.shrank = true;
    return sizes->largest_kept + 1 + extent % 3;
}

int64_t probe_scaled_extent(Probe *probe, int64_t extent, uint64_t scalable, int axis)
{
    const bool is_scalable = scalable >> axis & 1;
    probe->found.met_scalable |= is_scalable;
    return probe_extent(probe, extent) * (is_scalable ? probe->settings.sizes.vscale : 1);
}

Ints probe_shape(Probe *probe, const Type *type)
{
    Ints shape = {.count = type->rank};
    for (int axis = 0; axis < type->rank; axis++)
        shape.at[axis] = probe_scaled_extent(probe, type->extents[axis], type->scalable, axis);
    return shape;
}

/* An unranked value takes its rank from a transpose of it, or from a ranked result. */
static int likely_rank(const Value *value)
{
    FOR_EACH_USE (use, value) {
        Ints axes;
        const Op *user = use->user;
        if (op_is_transpose(user) && op_ints(user, FIELD_PERMUTATION, &axes))
            return axes.count;
        if (op_is_elementwise(user) && user->result_count && user->results->type->ranked)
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

Tensor *probe_input(Probe *probe, uint64_t key, const Value *value)
{
    Tensor *tensor = map_get(&probe->inputs, key);
    if (tensor)
        return tensor;
    const ProbeSettings *settings = &probe->settings;
    const Ints shape = input_shape(probe, value);
    tensor = probe_tensor(probe, &shape, format_of(value->type), false);
    if (!tensor)
        return NULL;
    map_entry(&probe->inputs, key)->pointer = tensor;
    tensor->lineage = (Lineage){hash_mix(key, 0), .varies = true};
    if (settings->terms && tensor->count) {
        const Term input = {TERM_INPUT, .size = (int64_t)tensor->count, .format = tensor->format};
        tensor_set_view(tensor,
                        term_whole(settings->terms, term_intern(settings->terms, &input, key)));
        view_note_shape(settings->terms, tensor->view, &shape);
        return tensor;
    }
    if (!probe_spend(probe, WORK_OF_AN_INPUT * (double)tensor->count))
        return NULL;
    input_fill(tensor, &(Draw){settings->range, hash_mix(settings->number, probe->inputs.count),
                               &settings->landmarks, (double)tensor->count, 1});
    return tensor;
}
