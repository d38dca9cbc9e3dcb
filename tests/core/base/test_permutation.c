#include "core/base/permutation.h"

#include "tests/support/random.h"
#include "tests/support/testing.h"

TEST(composition_reads_the_inner_permutation_at_the_outer)
{
    const Perm inner = {4, {1, 2, 0, 3}}, outer = {4, {3, 1, 0, 2}};
    const Perm both = perm_compose(&inner, &outer);
    assert_string_equal(perm_text(&both).text, "[3, 2, 1, 0]");
}

TEST(an_inverse_undoes_from_either_side)
{
    Random random = {1};
    for (int rank = 0; rank <= MAX_RANK; rank++) {
        const Perm perm = random_perm(&random, rank), inverse = perm_inverse(&perm);
        const Perm left = perm_compose(&inverse, &perm), right = perm_compose(&perm, &inverse);
        assert_true(perm_is_identity(&left) && perm_equal(&left, &right));
    }
}

TEST(only_a_list_of_every_axis_once_is_a_permutation)
{
    Perm perm;
    assert_true(perm_from_ints(&(Ints){3, {1, 2, 0}}, &perm));
    assert_false(perm_is_identity(&perm));
    assert_false(perm_from_ints(&(Ints){3, {1, 1, 0}}, &perm));
    assert_false(perm_from_ints(&(Ints){2, {1, 2}}, &perm));
    assert_false(perm_from_ints(&(Ints){2, {-1, 0}}, &perm));
    assert_false(perm_from_ints(&(Ints){2, {257, 0}}, &perm));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(composition_reads_the_inner_permutation_at_the_outer),
        cmocka_unit_test(an_inverse_undoes_from_either_side),
        cmocka_unit_test(only_a_list_of_every_axis_once_is_a_permutation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
