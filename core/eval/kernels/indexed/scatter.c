/* Ops that combine updates into places that their data chooses. */
#include "core/eval/kernels/indexed/picks.h"
#include "core/ops/commutation.h"
#include "core/ops/fields/indexing.h"

typedef struct Scatter {
    Indexing indexing;
    const Tensor *whole, *indices, *updates;
    Ints kept, batch, batch_axes; /* of the whole, the indices and the updates */
} Scatter;

typedef enum Landing { LANDS, MISSES, STRADDLES } Landing;

/* The specification drops each element that falls outside, and XLA its whole window. */
static Landing find_target(const Scatter *scatter, const Ints *point, size_t *target)
{
    const Indexing *indexing = &scatter->indexing;
    const int rank = scatter->whole->shape.count;
    Ints start = {.count = rank}, within = {.count = rank}, size = {.count = rank};
    int64_t offset = 0;
    for (int i = 0; i < scatter->batch.count; i++) {
        const int64_t at = point->at[scatter->batch_axes.at[i]];
        const int paired = ints_find(&indexing->index_batching, scatter->batch.at[i]);
        offset += at * axis_stride(scatter->indices, scatter->batch.at[i]);
        if (paired >= 0)
            start.at[indexing->batching.at[paired]] = at;
    }
    for (int entry = 0; entry < indexing->index_map.count; entry++) {
        const int64_t step = entry ? axis_stride(scatter->indices, indexing->vector_axis) : 0;
        start.at[indexing->index_map.at[entry]] =
            scatter->indices->data[offset + entry * step].integer;
    }
    for (int i = 0; i < scatter->kept.count; i++) {
        within.at[scatter->kept.at[i]] = point->at[indexing->windows.at[i]];
        size.at[scatter->kept.at[i]] = scatter->updates->shape.at[indexing->windows.at[i]];
    }
    Landing landing = LANDS;
    *target = 0;
    for (int axis = 0; axis < rank; axis++) {
        const int64_t extent = scatter->whole->shape.at[axis], first = start.at[axis];
        if (first >= extent - within.at[axis] || first < -within.at[axis])
            return MISSES;
        landing = first < 0 || first > extent - size.at[axis] ? STRADDLES : landing;
        *target += (size_t)((first + within.at[axis]) * axis_stride(scatter->whole, axis));
    }
    return landing;
}

static bool read_scatter(Machine *machine, const Op *op, Scatter *scatter)
{
    const size_t count = op->result_count;
    *scatter = (Scatter){.whole = machine_operand(machine, op, 0),
                         .indices = machine_operand(machine, op, count),
                         .updates = machine_operand(machine, op, count + 1)};
    const Ints *index_shape = &scatter->indices->shape;
    for (size_t i = 0; i < op->operand_count; i++)
        if (!op_operand_type(op, i)->ranked || machine->probe->found.shrank ||
            (i > count && op_operand_type(op, i)->element->scalar !=
                              op_entry(op, 0)->arguments[i - 1]->type->element->scalar))
            return machine_decline(machine);
    indexing_read(op, &scatter->indexing);
    const int64_t vector_axis = scatter->indexing.vector_axis;
    scatter->kept = indexing_kept_axes(&scatter->indexing, scatter->whole->shape.count);
    scatter->batch = other_axes(&(Ints){1, {vector_axis}}, index_shape->count);
    scatter->batch_axes = other_axes(&scatter->indexing.windows, scatter->updates->shape.count);
    bool fits = vector_axis == index_shape->count ||
                machine_extents_agree(machine, index_shape->at[vector_axis],
                                      scatter->indexing.index_map.count);
    for (int i = 0; fits && i < scatter->batch.count; i++)
        fits = machine_extents_agree(machine, index_shape->at[scatter->batch.at[i]],
                                     scatter->updates->shape.at[scatter->batch_axes.at[i]]);
    for (size_t i = 1; fits && i < count; i++)
        fits = machine_shapes_agree(machine, &machine_operand(machine, op, i)->shape,
                                    &scatter->whole->shape) &&
               machine_shapes_agree(machine, &machine_operand(machine, op, count + 1 + i)->shape,
                                    &scatter->updates->shape);
    return fits;
}

/* Several updates of one place come in any order, so unless they commute it has no one value. */
static void find_targets(const Scatter *scatter, bool commutes, Picks *targets, Picks *sources,
                         Picks *unknown)
{
    bool *is_hit = memory_zeroed(scatter->whole->count + 1, sizeof *is_hit);
    Ints point = {.count = scatter->updates->shape.count};
    for (size_t i = 0; i < scatter->updates->count;
         i++, index_advance(&point, &scatter->updates->shape)) {
        size_t target;
        const Landing landing = find_target(scatter, &point, &target);
        if (landing == MISSES)
            continue;
        if (landing == STRADDLES || (is_hit[target] && !commutes)) {
            VEC_PUSH(*unknown, target);
            continue;
        }
        is_hit[target] = true;
        VEC_PUSH(*targets, target);
        VEC_PUSH(*sources, i);
    }
    free(is_hit);
}

static bool run_scatter(Machine *machine, const Op *op)
{
    const size_t count = op->result_count;
    Scatter scatter;
    if (!read_scatter(machine, op, &scatter))
        return false;
    Tensors totals = {0}, updates = {0};
    Picks targets = {0}, sources = {0}, unknown = {0};
    bool ran = true;
    for (size_t i = 0; ran && i < count; i++) {
        VEC_PUSH(totals,
                 machine_copy(machine, machine_operand(machine, op, i), &scatter.whole->shape));
        VEC_PUSH(updates, machine_operand(machine, op, count + 1 + i));
        ran = VEC_LAST(totals) != NULL;
    }
    if (ran)
        find_targets(&scatter, reduction_commutes(op), &targets, &sources, &unknown);
    ran = ran && totals.count &&
          picks_combine(machine, op_entry(op, 0), totals.at, updates.at, &targets, &sources);
    for (size_t i = 0; ran && i < count; i++) {
        for (size_t k = 0; k < unknown.count; k++)
            totals.at[i]->data[unknown.at[k]] = element_undefined();
        machine_bind(machine, &op->results[i], totals.at[i]);
    }
    VEC_FREE(totals);
    VEC_FREE(updates);
    VEC_FREE(targets);
    VEC_FREE(sources);
    VEC_FREE(unknown);
    return ran;
}

const Kernel scatter_kernel = {run_scatter, 0, "indices_are_sorted|unique_indices"};

#define NOTHING SIZE_MAX

/* The offset of the element at `within` of the window at `place`; NOTHING in the padding. */
static size_t window_element(const Tensor *input, const Window *window, const Ints *place,
                             const Ints *within)
{
    int64_t offset = 0;
    for (int axis = 0; axis < input->shape.count; axis++) {
        const int64_t at = place->at[axis] * window->strides.at[axis] + within->at[axis] -
                           window->padding.at[2 * axis];
        if (at < 0 || at >= input->shape.at[axis])
            return NOTHING;
        offset += at * axis_stride(input, axis);
    }
    return (size_t)offset;
}

/* In every window at once, the element selected so far meets the one at `within`. */
static bool challenge(Machine *machine, const Op *op, const Window *window, const Ints *within,
                      size_t *selected)
{
    const Tensor *input = machine_operand(machine, op, 0),
                 *source = machine_operand(machine, op, 1);
    Picks windows = {0}, holders = {0}, rivals = {0};
    Ints place = {.count = source->shape.count};
    for (size_t i = 0; i < source->count; i++, index_advance(&place, &source->shape)) {
        const size_t rival = window_element(input, window, &place, within);
        if (selected[i] == NOTHING) {
            selected[i] = rival;
        } else if (rival != NOTHING) {
            VEC_PUSH(windows, i);
            VEC_PUSH(holders, selected[i]);
            VEC_PUSH(rivals, rival);
        }
    }
    bool *holds = memory_zeroed(windows.count + 1, sizeof *holds);
    const bool ran =
        picks_test(machine, op_entry(op, 0), (Picked[]){{input, holders.at}, {input, rivals.at}},
                   windows.count, holds);
    for (size_t i = 0; ran && i < windows.count; i++)
        selected[windows.at[i]] = holds[i] ? holders.at[i] : rivals.at[i];
    free(holds);
    VEC_FREE(windows);
    VEC_FREE(holders);
    VEC_FREE(rivals);
    return ran;
}

static bool run_select_and_scatter(Machine *machine, const Op *op)
{
    const Tensor *input = machine_operand(machine, op, 0);
    Tensor *source = machine_operand(machine, op, 1);
    const int rank = input->shape.count;
    Ints sizes, places = {.count = rank}, within = {.count = rank};
    Window window;
    if (!op_ints(op, FIELD_WINDOW, &sizes) || sizes.count != rank ||
        !window_read(op, rank, &window))
        return machine_decline(machine);
    for (int axis = 0; axis < rank; axis++)
        places.at[axis] = window_places(&window, axis, sizes.at[axis],
                                        input->shape.at[axis] + window.padding.at[2 * axis] +
                                            window.padding.at[2 * axis + 1]);
    Tensor *total = machine_shapes_agree(machine, &source->shape, &places)
                        ? machine_copy(machine, machine_operand(machine, op, 2), &input->shape)
                        : NULL;
    size_t *selected = memory_resize(NULL, source->count + 1, sizeof *selected);
    memset(selected, 0xFF, source->count * sizeof *selected);
    bool ran = total != NULL;
    for (bool more = source->count > 0; ran && more; more = index_advance(&within, &sizes))
        ran = challenge(machine, op, &window, &within, selected);
    Picks targets = {0}, sources = {0};
    for (size_t i = 0; ran && i < source->count; i++)
        if (selected[i] != NOTHING) {
            VEC_PUSH(targets, selected[i]);
            VEC_PUSH(sources, i);
        }
    ran = ran && picks_combine(machine, op_entry(op, 1), &total, &source, &targets, &sources) &&
          machine_result(machine, op, total);
    free(selected);
    VEC_FREE(targets);
    VEC_FREE(sources);
    return ran;
}

const Kernel select_and_scatter_kernel = {run_select_and_scatter, 0, ""};
