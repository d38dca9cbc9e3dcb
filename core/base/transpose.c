/* Unit axes are dropped, and axes that stay adjacent are merged. A tile then takes its columns from
 * the source's innermost axes and its rows from the target's, so both sides move in long runs. The
 * remaining axes, and what a tile leaves of its own, are plain loops around it. */
#include "core/base/transpose.h"

#include "core/base/processor.h"
#include "core/base/transpose_tile.h"

enum { RUN_BYTES = 256, LEAST_SIDE = 4, WANTED_SIDE = 128, MAX_SIDE = 2 * WANTED_SIDE };

typedef struct Axis {
    size_t extent;
    size_t source_stride, target_stride;
    size_t block; /* how much of it one tile takes; 0 unless it is a tile's */
} Axis;

/* Axes are in the target's order, innermost first. */
typedef struct Plan {
    Axis axes[MAX_RANK];
    int rank;
    size_t element_size;
} Plan;

/* The rows or the columns of a tile: whole axes, then a block of one more. */
typedef struct Side {
    size_t starts[MAX_SIDE];
    size_t length;
    const Axis *last;
} Side;

static void plan_axes(const Transposition *job, Plan *plan)
{
    size_t source_strides[MAX_RANK];
    size_t stride = job->element_size;
    for (int i = job->perm->rank; i-- > 0; stride *= (size_t)job->extents[i])
        source_strides[i] = stride;

    *plan = (Plan){.element_size = job->element_size};
    stride = job->element_size;
    for (int i = job->perm->rank; i-- > 0;) {
        const int from = job->perm->axis[i];
        const Axis axis = {(size_t)job->extents[from], source_strides[from], stride, 0};
        Axis *inner = plan->rank ? &plan->axes[plan->rank - 1] : NULL;
        stride *= axis.extent;
        if (axis.extent == 1)
            continue;
        if (!inner && axis.source_stride == plan->element_size)
            plan->element_size *= axis.extent;
        else if (inner && axis.source_stride == inner->source_stride * inner->extent)
            inner->extent *= axis.extent;
        else
            plan->axes[plan->rank++] = axis;
    }
}

/* Adds the free axis that continues the side's contiguous run. False once there is none to add. */
static bool side_grow(Side *side, Plan *plan, bool of_rows)
{
    const size_t run = RUN_BYTES / plan->element_size;
    const size_t wanted = run < LEAST_SIDE ? LEAST_SIDE : run < WANTED_SIDE ? run : WANTED_SIDE;
    if (side->length >= wanted)
        return false;
    for (Axis *axis = plan->axes; axis < plan->axes + plan->rank; axis++) {
        const size_t along = of_rows ? axis->target_stride : axis->source_stride;
        const size_t across = of_rows ? axis->source_stride : axis->target_stride;
        if (axis->block || along != side->length * plan->element_size)
            continue;
        const size_t block = (wanted + side->length - 1) / side->length;
        axis->block = block < axis->extent ? block : axis->extent;
        for (size_t i = side->length; i < side->length * axis->block; i++)
            side->starts[i] = side->starts[i - side->length] + across;
        side->length *= axis->block;
        side->last = axis;
        return true;
    }
    return false;
}

static size_t side_length_at(const Side *side, const Plan *plan, const size_t *index)
{
    const size_t left = side->last->extent - index[side->last - plan->axes];
    return left < side->last->block ? side->length / side->last->block * left : side->length;
}

static bool next_tile(const Plan *plan, size_t *index, Tile *tile)
{
    for (int i = 0; i < plan->rank; i++) {
        const Axis *axis = &plan->axes[i];
        const size_t step = axis->block ? axis->block : 1;
        if (index[i] + step < axis->extent) {
            index[i] += step;
            tile->source += step * axis->source_stride;
            tile->target += step * axis->target_stride;
            return true;
        }
        tile->source -= index[i] * axis->source_stride;
        tile->target -= index[i] * axis->target_stride;
        index[i] = 0;
    }
    return false;
}

void transpose_bytes(const Transposition *job, const void *source, void *target)
{
    for (int i = 0; i < job->perm->rank; i++)
        if (job->extents[i] == 0)
            return;
    Plan plan;
    plan_axes(job, &plan);
    Side rows = {.length = 1}, columns = {.length = 1};
    for (bool grew = true; grew;) {
        grew = side_grow(&rows, &plan, true);
        grew |= side_grow(&columns, &plan, false);
    }
    if (!rows.last || !columns.last) {
        memcpy(target, source, plan.element_size);
        return;
    }

    void (*const move)(const Tile *, const Tile *) =
        !job->portable && processor_has_vectors() ? tile_move_vector : tile_move_portable;
    Tile next = {source,      target,         rows.starts,      columns.starts,
                 rows.length, columns.length, plan.element_size};
    size_t index[MAX_RANK] = {0};
    for (bool more = true; more;) {
        const Tile tile = next;
        more = next_tile(&plan, index, &next);
        next.rows = more ? side_length_at(&rows, &plan, index) : 0;
        next.columns = more ? side_length_at(&columns, &plan, index) : 0;
        move(&tile, &next);
    }
}
