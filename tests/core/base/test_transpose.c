#include "core/base/transpose.h"

#include "tests/support/random.h"
#include "tests/support/testing.h"

static void transpose_naively(const Transposition *job, size_t count, const uint8_t *source,
                              uint8_t *target)
{
    for (size_t to = 0; to < count; to++) {
        size_t index[MAX_RANK] = {0}, rest = to, from = 0;
        for (int i = job->perm->rank; i-- > 0;) {
            index[job->perm->axis[i]] = rest % (size_t)job->extents[job->perm->axis[i]];
            rest /= (size_t)job->extents[job->perm->axis[i]];
        }
        for (int i = 0; i < job->perm->rank; i++)
            from = from * (size_t)job->extents[i] + index[i];
        memcpy(target + to * job->element_size, source + from * job->element_size,
               job->element_size);
    }
}

/* The blocks have their exact sizes, so that the sanitizer sees any access past them. */
static void assert_paths_agree(Random *random, const int64_t *extents, Perm perm, size_t size)
{
    size_t count = 1;
    for (int i = 0; i < perm.rank; i++)
        count *= (size_t)extents[i];
    uint8_t *source = memory_zeroed(count, size), *expected = memory_zeroed(count, size);
    random_fill(random, source, count * size);
    Transposition job = {extents, &perm, size, false};
    transpose_naively(&job, count, source, expected);
    for (int portable = 0; portable < 2; portable++) {
        uint8_t *target = memory_zeroed(count, size);
        job.portable = portable;
        transpose_bytes(&job, source, target);
        if (memcmp(target, expected, count * size) != 0)
            fail_msg("%s of %zu elements of %zu bytes, portable: %d", perm_text(&perm).text, count,
                     size, portable);
        free(target);
    }
    free(source);
    free(expected);
}

TEST(result_axis_i_is_source_axis_perm_i)
{
    const Perm perm = {3, {1, 2, 0}};
    char moved[9] = {0};
    transpose_bytes(&(Transposition){(int64_t[]){2, 2, 2}, &perm, 1, false}, "abcdefgh", moved);
    assert_string_equal(moved, "aebfcgdh");
}

TEST(both_paths_agree_with_a_naive_loop_on_random_shapes)
{
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 3, 10, 16, 40};
    static const int longest[] = {1, 900, 300, 44, 17, 10, 7};
    Random random = {1};
    for (int round = 0; round < 1500; round++) {
        const int rank = random_below(&random, COUNT_OF(longest));
        int64_t extents[MAX_RANK] = {0};
        for (int i = 0; i < rank; i++)
            extents[i] = random_between(&random, 1, random_below(&random, 4) ? longest[rank] : 3);
        assert_paths_agree(&random, extents, random_perm(&random, rank),
                           sizes[random_below(&random, COUNT_OF(sizes))]);
    }
}

TEST(arrays_of_many_tiles_have_exact_edges)
{
    Random random = {2};
    for (size_t size = 1; size <= 8; size *= 2) {
        assert_paths_agree(&random, (int64_t[]){1031, 601}, (Perm){2, {1, 0}}, size);
        assert_paths_agree(&random, (int64_t[]){3, 40001}, (Perm){2, {1, 0}}, size);
        assert_paths_agree(&random, (int64_t[]){40001, 3}, (Perm){2, {1, 0}}, size);
        assert_paths_agree(&random, (int64_t[]){64, 64, 64}, (Perm){3, {1, 2, 0}}, size);
    }
}

TEST(an_array_without_elements_is_left_alone)
{
    char target = 'x';
    transpose_bytes(&(Transposition){(int64_t[]){4, 0}, &(Perm){2, {1, 0}}, 1, false}, "", &target);
    assert_int_equal(target, 'x');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(result_axis_i_is_source_axis_perm_i),
        cmocka_unit_test(both_paths_agree_with_a_naive_loop_on_random_shapes),
        cmocka_unit_test(arrays_of_many_tiles_have_exact_edges),
        cmocka_unit_test(an_array_without_elements_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
