/* A sort, as Batcher's merge network: each stage compares its pairs of all lines at once. */
#include "core/eval/kernels/indexed/picks.h"

typedef struct Sort {
    Machine *machine;
    const Op *op;
    size_t length, stride, count;
    size_t *order; /* at each offset, the offset of the element that stands there now */
    Picks lows, highs;
    bool *is_less, *is_greater; /* by pair: the low element against the high one */
} Sort;

static size_t place_in_line(const Sort *sort, size_t offset)
{
    return offset / sort->stride % sort->length;
}

static bool compare_pairs(Sort *sort)
{
    const size_t pairs = sort->lows.count, inputs = sort->op->operand_count;
    size_t *offsets = memory_zeroed(2 * pairs + 1, sizeof *offsets);
    for (size_t i = 0; i < pairs; i++) {
        offsets[i] = sort->order[sort->lows.at[i]];
        offsets[pairs + i] = sort->order[sort->highs.at[i]];
    }
    Picked *arguments = memory_zeroed(2 * inputs, sizeof *arguments);
    bool ran = true;
    for (size_t turned = 0; ran && turned < 2; turned++) {
        for (size_t i = 0; i < 2 * inputs; i++)
            arguments[i] = (Picked){machine_operand(sort->machine, sort->op, i / 2),
                                    offsets + (i + turned) % 2 * pairs};
        ran = picks_test(sort->machine, op_entry(sort->op, 0), arguments, pairs,
                         turned ? sort->is_greater : sort->is_less);
    }
    free(arguments);
    free(offsets);
    return ran;
}

/* Pairs that are `distance` apart within runs of twice `run`; for a run of 0, all neighbours. */
static void choose_pairs(Sort *sort, size_t run, size_t distance)
{
    sort->lows.count = sort->highs.count = 0;
    for (size_t offset = 0; offset < sort->count; offset++) {
        const size_t low = place_in_line(sort, offset), high = low + distance;
        if (high >= sort->length || (run && (low / (2 * run) != high / (2 * run) ||
                                             low / distance % 2 != (distance < run))))
            continue;
        VEC_PUSH(sort->lows, offset);
        VEC_PUSH(sort->highs, offset + distance * sort->stride);
    }
}

/* Ties keep their first order. */
static bool run_stage(Sort *sort, size_t run, size_t distance)
{
    choose_pairs(sort, run, distance);
    if (!compare_pairs(sort))
        return false;
    for (size_t i = 0; i < sort->lows.count; i++) {
        size_t *low = &sort->order[sort->lows.at[i]], *high = &sort->order[sort->highs.at[i]];
        const size_t held = *low;
        if (sort->is_less[i] == sort->is_greater[i] ? *low > *high : sort->is_greater[i]) {
            *low = *high;
            *high = held;
        }
    }
    return true;
}

/* The pairs are all neighbours. A run of ties may come in any order, unless all are the same. */
static void forget_ties(const Sort *sort, Element *data)
{
    for (size_t sweep = 0; sweep < 2; sweep++)
        for (size_t k = 0; k < sort->lows.count; k++) {
            const size_t i = sweep ? sort->lows.count - 1 - k : k;
            Element *low = &data[sort->lows.at[i]], *high = &data[sort->highs.at[i]];
            if (sort->is_less[i] == sort->is_greater[i] && !elements_identical(*low, *high))
                *low = *high = element_undefined();
        }
}

static bool give_results(Sort *sort)
{
    Span stable;
    const bool is_stable = op_attribute(sort->op, "is_stable", &stable) && span_is(stable, "true");
    choose_pairs(sort, 0, 1);
    if (!is_stable && !compare_pairs(sort))
        return false;
    for (size_t i = 0; i < sort->op->result_count; i++) {
        const Tensor *input = machine_operand(sort->machine, sort->op, i);
        Tensor *result = machine_tensor(sort->machine, &input->shape, input->format);
        if (!result)
            return false;
        for (size_t k = 0; k < sort->count; k++)
            result->data[k] = input->data[sort->order[k]];
        if (!is_stable)
            forget_ties(sort, result->data);
        machine_bind(sort->machine, &sort->op->results[i], result);
    }
    return true;
}

static bool run_sort(Machine *machine, const Op *op)
{
    const Tensor *first = machine_operand(machine, op, 0);
    int64_t axis;
    if (!op_int(op, FIELD_AXIS, &axis) || axis < 0 || axis >= first->shape.count)
        return machine_decline(machine);
    for (size_t i = 1; i < op->operand_count; i++)
        if (!machine_shapes_agree(machine, &machine_operand(machine, op, i)->shape, &first->shape))
            return false;
    Sort sort = {machine,
                 op,
                 (size_t)first->shape.at[axis],
                 (size_t)axis_stride(first, axis),
                 first->count,
                 .order = memory_zeroed(first->count + 1, sizeof(size_t)),
                 .is_less = memory_zeroed(first->count + 1, sizeof(bool)),
                 .is_greater = memory_zeroed(first->count + 1, sizeof(bool))};
    for (size_t i = 0; i < sort.count; i++)
        sort.order[i] = i;
    bool ran = true;
    for (size_t run = 1; ran && run < sort.length; run *= 2)
        for (size_t distance = run; ran && distance; distance /= 2)
            ran = run_stage(&sort, run, distance);
    ran = ran && give_results(&sort);
    free(sort.order);
    free(sort.is_less);
    free(sort.is_greater);
    VEC_FREE(sort.lows);
    VEC_FREE(sort.highs);
    return ran;
}

const Kernel sort_kernel = {run_sort, 0, "is_stable"};
