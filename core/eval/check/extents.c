#include "core/eval/check/extents.h"

enum { MAX_STATIC_CHOICES = 6, MOST_REPAIRS = 2 * MAX_DYNAMIC_EXTENTS };

void experiment_note_type(Experiment *experiment, const Type *type)
{
    Ints *extents = &experiment->extents;
    for (int i = 0; type && i < type->rank && extents->count < MAX_STATIC_CHOICES; i++) {
        const bool is_scalable = i < MAX_RANK && type->scalable >> i & 1;
        const int64_t extent = type->extents[i] * (is_scalable ? VSCALE : 1);
        if (extent > 1 && ints_find(extents, extent) < 0)
            extents->at[extents->count++] = extent;
    }
}

Sizes distinct_sizes(int64_t largest_kept)
{
    Sizes sizes = {.largest_kept = largest_kept};
    for (int i = 0; i < MAX_DYNAMIC_EXTENTS; i++)
        sizes.dynamic[i] = 3 + i;
    return sizes;
}

static int replace(Sizes *sizes, const bool *is_fixed, int count, int64_t from, int64_t to)
{
    int replaced = 0;
    for (int i = 0; i < count; i++)
        if (sizes->dynamic[i] == from && !is_fixed[i]) {
            sizes->dynamic[i] = to;
            replaced++;
        }
    return replaced;
}

static bool misfits(const Series *series)
{
    return series->stop == STOP_MISFIT && series->dynamic_extents > 0;
}

/* Skips the program's static extents, so that a clash tells which of its two is dynamic. */
static Sizes sizes_unlike(const Ints *statics, int64_t largest_kept)
{
    Sizes sizes = distinct_sizes(largest_kept);
    for (int64_t i = 0, size = sizes.dynamic[0]; i < MAX_DYNAMIC_EXTENTS; i++, size++) {
        while (ints_find(statics, size) >= 0)
            size++;
        sizes.dynamic[i] = size;
    }
    return sizes;
}

/* `*strained` gets the last misfit that only the second program had. */
static Series run_repairing(Experiment *experiment, int64_t largest_kept, double budget,
                            Series *strained)
{
    Sizes sizes = sizes_unlike(&experiment->extents, largest_kept);
    bool is_fixed[MAX_DYNAMIC_EXTENTS] = {0};
    Series series = series_run(experiment, &sizes, budget);
    double work = 0;
    for (int repairs = 0;
         misfits(&series) && repairs < MOST_REPAIRS && (work += series.work) < 4 * budget;
         repairs++) {
        const int count = series.dynamic_extents < MAX_DYNAMIC_EXTENTS ? series.dynamic_extents
                                                                       : MAX_DYNAMIC_EXTENTS;
        const int64_t low = series.clash[series.clash[0] > series.clash[1]];
        const int64_t high = series.clash[series.clash[0] <= series.clash[1]];
        if (series.stopped_side == SIDE_AFTER)
            *strained = series;
        if (!replace(&sizes, is_fixed, count, high, low) &&
            !replace(&sizes, is_fixed, count, low, high))
            break;
        for (int i = 0; i < count; i++)
            is_fixed[i] = ints_find(&experiment->extents, sizes.dynamic[i]) >= 0;
        series = series_run(experiment, &sizes, budget);
    }
    return series;
}

Series series_run_fitted(Experiment *experiment, int64_t largest_kept, double budget)
{
    Series strained = {0};
    double work = 0;
    Series series = run_repairing(experiment, largest_kept, budget, &strained);
    const bool must_simplify =
        series.dynamic_extents && (series.stop == STOP_MISFIT || series.stop == STOP_TOO_LARGE);
    for (int i = -1; must_simplify && series.stop && i < experiment->extents.count; i++) {
        Sizes sizes = distinct_sizes(largest_kept);
        for (int k = 0; k < MAX_DYNAMIC_EXTENTS; k++)
            sizes.dynamic[k] = i < 0 ? sizes.dynamic[0] : experiment->extents.at[i];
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
