#include "core/eval/check/extents.h"

enum { MAX_STATIC_CHOICES = 6, OTHER_SIZES = 5 };
enum { MOST_GROWN = 8, WORK_PAST_A_TILE = 32 * 1000 * 1000 };

void experiment_note_type(Experiment *experiment, const Type *type)
{
    Ints *extents = &experiment->extents;
    for (int i = 0; type && i < type->rank && extents->count < MAX_STATIC_CHOICES; i++) {
        const bool is_scalable = i < MAX_RANK && type->scalable >> i & 1;
        const int64_t extent = type->extents[i] * (is_scalable ? FIRST_VSCALE : 1);
        if (extent > 1 && ints_find(extents, extent) < 0)
            extents->at[extents->count++] = extent;
    }
}

static bool is_static(const Experiment *experiment, int64_t size)
{
    return ints_find(&experiment->extents, size) >= 0;
}

/* They skip the static extents, so that a clash tells which of its two is dynamic. */
Sizes first_sizes(const Experiment *experiment, int64_t largest_kept)
{
    Sizes sizes = {.largest_kept = largest_kept, .vscale = experiment->vscale};
    for (int64_t i = 0, size = LEAST_SIZE + experiment->growth; i < MAX_DYNAMIC_EXTENTS;
         i++, size++) {
        while (is_static(experiment, size))
            size++;
        sizes.dynamic[i] = size;
    }
    return sizes;
}

bool sizes_repair(Sizes *sizes, const Experiment *experiment, int dynamic_extents,
                  const int64_t clash[2])
{
    const int high = clash[1] > clash[0];
    bool replaced = false;
    for (int tried = 0; tried < 2 && !replaced; tried++) {
        const int64_t from = clash[high ^ tried], to = clash[!high ^ tried];
        for (int i = 0; i < dynamic_extents && i < MAX_DYNAMIC_EXTENTS; i++)
            if (sizes->dynamic[i] == from && !is_static(experiment, from)) {
                sizes->dynamic[i] = to;
                replaced = true;
            }
    }
    return replaced;
}

static bool misfits(const Series *series)
{
    return series->stop == STOP_MISFIT && series->dynamic_extents > 0;
}

/* Grows the extents of size `only`, or all if that is 0. */
static Sizes grown(const Experiment *experiment, Sizes sizes, int64_t only, int64_t growth)
{
    for (int i = 0; i < MAX_DYNAMIC_EXTENTS; i++)
        if (!is_static(experiment, sizes.dynamic[i]) && (!only || sizes.dynamic[i] == only))
            sizes.dynamic[i] += growth;
    return sizes;
}

static Series confirm_at(Experiment *experiment, Sizes sizes, double budget, Series series)
{
    if (series.result.answer == CHECK_DIFFERENT || series.result.interrupted)
        return series;
    const Series other = series_run(experiment, &sizes, budget);
    if (other.result.answer == CHECK_EQUAL && !other.one_way_branch)
        series.one_way_branch = NULL;
    return other.result.answer == CHECK_DIFFERENT || other.result.interrupted ? other : series;
}

/* An extent of 1 is a special case to many ops and lowerings. And while an extent is below the size
 * of a tile, there is no second tile to go wrong. They change one by one, so the runs stay small.
 */
static Series confirm_one_by_one(Experiment *experiment, Sizes sizes, Series series)
{
    const int64_t tile_and_a_half = series.largest_count * 3 / 2;
    Ints done = {0};
    for (int i = 0; i < series.dynamic_extents && i < MAX_DYNAMIC_EXTENTS; i++) {
        const int64_t size = sizes.dynamic[i];
        if (done.count == MOST_GROWN || ints_find(&done, size) >= 0 || is_static(experiment, size))
            continue;
        done.at[done.count++] = size;
        series = confirm_at(experiment, grown(experiment, sizes, size, 1 - size), WORK_PAST_A_TILE,
                            series);
        if (series.largest_count > OTHER_SIZES)
            series = confirm_at(experiment, grown(experiment, sizes, size, tile_and_a_half),
                                WORK_PAST_A_TILE, series);
    }
    return series;
}

bool sizes_single_out(Sizes *sizes, const Experiment *experiment, int dynamic_extents, int index)
{
    const int64_t size = sizes->dynamic[index];
    bool has_partner = is_static(experiment, size);
    for (int i = 0; i < dynamic_extents && i < MAX_DYNAMIC_EXTENTS; i++)
        has_partner |= i != index && sizes->dynamic[i] == size;
    sizes->dynamic[index] = 1;
    return has_partner;
}

CheckResult blame_lost_broadcast(const char *misfit)
{
    return check_result(CHECK_NOT_CHECKED, "it no longer broadcasts a dynamic extent of 1: %s",
                        misfit);
}

static Series confirm_broadcasts(Experiment *experiment, const Sizes *sizes, Series series)
{
    for (int i = 0; series.broadcasts && series.result.answer == CHECK_EQUAL &&
                    i < series.dynamic_extents && i < MAX_DYNAMIC_EXTENTS;
         i++) {
        Sizes lone = *sizes;
        if (!sizes_single_out(&lone, experiment, series.dynamic_extents, i))
            continue;
        const Series other = series_run(experiment, &lone, WORK_PAST_A_TILE);
        if (other.result.answer == CHECK_DIFFERENT || other.result.interrupted)
            return other;
        if (other.stop == STOP_MISFIT && other.stopped_side == SIDE_AFTER)
            series.result = blame_lost_broadcast(other.result.detail);
    }
    return series;
}

/* An extent may equal a constant, or divide by one, by chance. */
static Series confirm_at_other_sizes(Experiment *experiment, Sizes sizes, double budget,
                                     Series series)
{
    if (series.stop || !series.dynamic_extents)
        return series;
    if (series.work <= budget)
        series = confirm_at(experiment, grown(experiment, sizes, 0, OTHER_SIZES), budget, series);
    if (experiment->is_local || series.work > WORK_PAST_A_TILE)
        return series;
    return confirm_broadcasts(experiment, &sizes, confirm_one_by_one(experiment, sizes, series));
}

/* `*strained` gets the last misfit that only the second program had. */
static Series run_repairing(Experiment *experiment, int64_t largest_kept, double budget,
                            Series *strained)
{
    Sizes sizes = first_sizes(experiment, largest_kept);
    Series series = series_run(experiment, &sizes, budget);
    double work = 0;
    for (int repairs = 0;
         misfits(&series) && repairs < MOST_REPAIRS && (work += series.work) < 4 * budget;
         repairs++) {
        if (series.stopped_side == SIDE_AFTER)
            *strained = series;
        if (!sizes_repair(&sizes, experiment, series.dynamic_extents, series.clash))
            break;
        series = series_run(experiment, &sizes, budget);
    }
    return confirm_at_other_sizes(experiment, sizes, budget, series);
}

Series series_run_fitted(Experiment *experiment, int64_t largest_kept, double budget)
{
    Series strained = {0};
    double work = 0;
    Series series = run_repairing(experiment, largest_kept, budget, &strained);
    const bool must_simplify =
        series.dynamic_extents && (series.stop == STOP_MISFIT || series.stop == STOP_TOO_LARGE);
    for (int i = -1; must_simplify && series.stop && i < experiment->extents.count; i++) {
        Sizes sizes = {.largest_kept = largest_kept, .vscale = experiment->vscale};
        for (int k = 0; k < MAX_DYNAMIC_EXTENTS; k++)
            sizes.dynamic[k] = i < 0 ? LEAST_SIZE : experiment->extents.at[i];
        series = series_run(experiment, &sizes, budget);
        if (!misfits(&series) || (work += series.work) > budget)
            break;
    }
    if (series.result.answer == CHECK_EQUAL && strained.stop && !experiment->is_local)
        series.result =
            check_result(CHECK_NOT_CHECKED, "it now needs equal extents where it did not: %s",
                         strained.result.detail);
    return series;
}
