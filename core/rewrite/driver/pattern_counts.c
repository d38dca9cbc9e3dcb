#include "core/rewrite/driver/pattern_counts.h"

void pattern_counts_add(PatternCounts *counts, const Pattern *pattern)
{
    size_t i = 0;
    while (i < counts->count && counts->at[i].pattern != pattern)
        i++;
    if (i == counts->count)
        VEC_PUSH(*counts, (PatternCount){pattern, 0});
    counts->at[i].steps++;
}

static int compare_counts(const void *left, const void *right)
{
    const PatternCount *a = left, *b = right;
    if (a->steps != b->steps)
        return a->steps > b->steps ? -1 : 1;
    return a->pattern->index < b->pattern->index ? -1 : 1;
}

void pattern_counts_sort(PatternCounts *counts)
{
    if (counts->count)
        qsort(counts->at, counts->count, sizeof *counts->at, compare_counts);
}

void pattern_counts_print(Buffer *out, PatternCounts *counts)
{
    pattern_counts_sort(counts);
    for (size_t i = 0; i < counts->count; i++)
        buffer_printf(out, "%8lld  %s\n", (long long)counts->at[i].steps,
                      counts->at[i].pattern->name);
}
