/* A gather, as one lookup for each entry of an index. */
#include "core/eval/kernels/semantics.h"
#include "core/ops/fields/indexing.h"

typedef struct Gather {
    Indexing indexing;
    Tensor *whole, *indices;
    Ints sizes, loops;
    Ints loop_of_axis;  /* of the whole; -1 for a collapsed one */
    Ints loop_of_index; /* by axis of the indices; -1 for the one within an index */
} Gather;

/* A slice that takes all of an axis takes all of it at any size. */
static bool fit_sizes(Machine *machine, const Op *op, Gather *gather)
{
    const Type *type = op_operand_type(op, 0);
    for (int axis = 0; axis < type->rank; axis++) {
        const int64_t extent = gather->whole->shape.at[axis];
        int64_t *size = &gather->sizes.at[axis];
        const bool is_shrunk =
            type->extents[axis] != DYNAMIC_EXTENT && extent != type->extents[axis];
        if (is_shrunk && *size == type->extents[axis])
            *size = extent;
        else if (is_shrunk && (*size > 1 || ints_find(&gather->indexing.index_map, axis) >= 0))
            return machine_decline(machine);
        if (*size > extent)
            return machine_misfit(machine);
    }
    return true;
}

static void assign_loops(Gather *gather)
{
    const Indexing *indexing = &gather->indexing;
    const Ints *index_shape = &gather->indices->shape;
    const Ints kept = indexing_kept_axes(indexing, gather->sizes.count);
    const Ints batch = other_axes(&(Ints){1, {indexing->vector_axis}}, index_shape->count);
    const Ints batch_loops = other_axes(&indexing->windows, kept.count + batch.count);
    gather->loops.count = kept.count + batch.count;
    gather->loop_of_axis = loops_open(gather->sizes.count);
    gather->loop_of_index = loops_open(index_shape->count);
    for (int i = 0; i < kept.count; i++) {
        gather->loop_of_axis.at[kept.at[i]] = indexing->windows.at[i];
        gather->loops.at[indexing->windows.at[i]] = gather->sizes.at[kept.at[i]];
    }
    for (int i = 0; i < batch.count; i++) {
        gather->loop_of_index.at[batch.at[i]] = batch_loops.at[i];
        gather->loops.at[batch_loops.at[i]] = index_shape->at[batch.at[i]];
    }
    for (int i = 0; i < indexing->batching.count; i++)
        gather->loop_of_axis.at[indexing->batching.at[i]] =
            gather->loop_of_index.at[indexing->index_batching.at[i]];
}

static Tensor *combine(Machine *machine, Operation operation, Tensor *a, Tensor *b)
{
    const Arithmetic arithmetic = arithmetic_of(operation);
    return a && b ? loops_map(machine, &arithmetic, (Tensor *[]){a, b}, format_of_index()) : NULL;
}

static Tensor *number(Machine *machine, int64_t value)
{
    return machine_splat(machine, &(Ints){0}, format_of_index(), (Element){.integer = value});
}

/* The place along the axis of entry `entry`, at each point. Its extent is 1 where it is constant.
 */
static Tensor *places_along(Machine *machine, const Gather *gather, int entry)
{
    const int64_t axis = gather->indexing.index_map.at[entry];
    Ints unit = gather->loops;
    for (int loop = 0; loop < unit.count; loop++)
        unit.at[loop] = 1;
    Ints shape = unit;
    Access from = {.tensor = gather->indices};
    for (int i = 0; i < gather->loop_of_index.count; i++) {
        const int64_t loop = gather->loop_of_index.at[i];
        if (loop < 0) {
            from.offset = entry * axis_stride(gather->indices, i);
            continue;
        }
        from.strides[loop] = axis_stride(gather->indices, i);
        shape.at[loop] = gather->loops.at[loop];
    }
    Tensor *start = loops_convert(machine, loops_gather(machine, &shape, &from), SIGN_OF_TYPE,
                                  format_of_index());
    const int64_t last = gather->whole->shape.at[axis] - gather->sizes.at[axis];
    start = combine(machine, DO_MINIMUM, combine(machine, DO_MAXIMUM, start, number(machine, 0)),
                    number(machine, last));
    const int64_t loop = gather->loop_of_axis.at[axis];
    if (loop < 0 || !start)
        return start;
    unit.at[loop] = gather->loops.at[loop];
    return combine(machine, DO_ADD, start,
                   loops_iota(machine, &unit, (int)loop, 0, format_of_index()));
}

static bool run_gather(Machine *machine, const Op *op)
{
    Gather gather = {.whole = machine_operand(machine, op, 0),
                     .indices = machine_operand(machine, op, 1)};
    const Ints *index_map = &gather.indexing.index_map;
    if (!op_operand_type(op, 0)->ranked || !op_operand_type(op, 1)->ranked ||
        !indexing_read(op, &gather.indexing) || !op_ints(op, FIELD_SIZES, &gather.sizes))
        return machine_decline(machine);
    if (!fit_sizes(machine, op, &gather))
        return false;
    assign_loops(&gather);
    Access from = {.tensor = gather.whole};
    for (int axis = 0; axis < gather.sizes.count; axis++)
        if (gather.loop_of_axis.at[axis] >= 0 && ints_find(index_map, axis) < 0)
            from.strides[gather.loop_of_axis.at[axis]] += axis_stride(gather.whole, axis);
    Lookup *lookups = memory_zeroed((size_t)index_map->count + 1, sizeof *lookups);
    bool ran = true;
    for (int entry = 0; ran && entry < index_map->count; entry++) {
        Tensor *places = places_along(machine, &gather, entry);
        lookups[entry] = (Lookup){(int)index_map->at[entry], {.tensor = places}};
        for (int loop = 0; places && loop < gather.loops.count; loop++)
            lookups[entry].index.strides[loop] =
                places->shape.at[loop] == 1 ? 0 : axis_stride(places, loop);
        ran = places != NULL;
    }
    ran = ran && machine_result(machine, op,
                                loops_lookup(machine, &gather.loops, &from, lookups,
                                             (size_t)index_map->count));
    free(lookups);
    return ran;
}

const Kernel gather_kernel = {run_gather, KERNEL_LOOPS, "indices_are_sorted"};
