/* Times the transposing kernel against memcpy on 48 MB of random bytes, for seeded shapes of each
 * rank and element size. A line for each case: rank, size, kernel and memcpy seconds, description.
 */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "core/base/transpose.h"
#include "tests/support/random.h"

enum { BYTES = 48 * 1000 * 1000, SHAPES = 3, REPEATS = 5, LEAST_RANK = 2, MOST_RANK = 6 };

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_times(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *times)
{
    qsort(times, REPEATS, sizeof *times, compare_times);
    return times[REPEATS / 2];
}

/* Each extent is between half and twice an even share. Returns the number of elements. */
static size_t choose_extents(Random *random, int rank, size_t most, int64_t *extents)
{
    size_t count = 1;
    for (int i = 0; i < rank; i++) {
        const size_t left = most / count;
        const double share = pow((double)left, 1.0 / (rank - i));
        extents[i] = i + 1 < rank ? random_between(random, (int)(share / 2) + 1, (int)(share * 2))
                                  : (int64_t)left;
        count *= (size_t)extents[i];
    }
    return count;
}

/* The innermost axis always moves: a permutation that keeps it only copies rows. */
static Perm choose_perm(Random *random, int rank)
{
    Perm perm;
    do
        perm = random_perm(random, rank);
    while (perm.axis[rank - 1] == rank - 1);
    return perm;
}

static bool agrees_on_samples(Random *random, const Transposition *job, size_t count,
                              const uint8_t *source, const uint8_t *target)
{
    for (int sample = 0; sample < 1000; sample++) {
        size_t index[MAX_RANK] = {0}, from = 0, to = 0;
        for (int i = 0; i < job->perm->rank; i++) {
            index[i] = (size_t)random_below(random, (int)job->extents[i]);
            from = from * (size_t)job->extents[i] + index[i];
        }
        for (int i = 0; i < job->perm->rank; i++)
            to = to * (size_t)job->extents[job->perm->axis[i]] + index[job->perm->axis[i]];
        const size_t size = job->element_size;
        if (to >= count || memcmp(target + to * size, source + from * size, size) != 0)
            return false;
    }
    return true;
}

static bool measure(Random *random, int rank, size_t size, const uint8_t *source, uint8_t *target)
{
    int64_t extents[MAX_RANK] = {0};
    const size_t count = choose_extents(random, rank, BYTES / size, extents);
    const Perm perm = choose_perm(random, rank);
    const Transposition job = {extents, &perm, size, false};
    double kernel[REPEATS], copy[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        const double start = seconds();
        memcpy(target, source, count * size);
        const double between = seconds();
        transpose_bytes(&job, source, target);
        kernel[i] = seconds() - between;
        copy[i] = between - start;
    }
    printf("%d %zu %.6f %.6f ", rank, size, median(kernel), median(copy));
    for (int i = 0; i < rank; i++)
        printf("%lld%s", (long long)extents[i], i + 1 < rank ? "x" : " by ");
    puts(perm_text(&perm).text);
    return agrees_on_samples(random, &job, count, source, target);
}

int main(void)
{
    uint8_t *source = memory_resize(NULL, BYTES, 1), *target = memory_resize(NULL, BYTES, 1);
    memory_expect_dense_use(source, BYTES);
    memory_expect_dense_use(target, BYTES);
    Random data = {1}, shapes = {2};
    random_fill(&data, source, BYTES);
    memset(target, 0, BYTES);
    bool right = true;
    for (int rank = LEAST_RANK; rank <= MOST_RANK; rank++)
        for (size_t size = 1; size <= 8; size *= 2)
            for (int shape = 0; shape < SHAPES; shape++)
                right &= measure(&shapes, rank, size, source, target);
    free(source);
    free(target);
    return right ? 0 : 1;
}
