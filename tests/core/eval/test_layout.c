/* Index maps against the element-by-element walks that they stand for. */
#include "core/eval/terms/term.h"
#include "tests/support/random.h"
#include "tests/support/testing.h"

/* A transpose, reversal, slice and broadcast of a row-major tensor of `size` elements. */
static Layout random_walk(Random *random, int64_t size)
{
    Digit digits[MAX_DIGITS];
    Layout walk = {0};
    int count = 0;
    for (int64_t stride = 1; stride < size; count++) {
        int64_t extent = 2 + random_below(random, 5);
        while (size / stride % extent != 0)
            extent = extent > size / stride ? size / stride : extent + 1;
        digits[count] = (Digit){extent, stride};
        stride *= extent;
    }
    for (; count > 0; count--) {
        Digit *chosen = &digits[random_below(random, count)], digit = *chosen;
        *chosen = digits[count - 1];
        const int cut = random_below(random, 4) ? 0 : random_below(random, (int)digit.extent);
        walk.offset += random_below(random, cut + 1) * digit.stride;
        digit.extent -= cut;
        if (random_below(random, 4) == 0) {
            walk.offset += (digit.extent - 1) * digit.stride;
            digit.stride = -digit.stride;
        }
        layout_push(&walk, digit.extent, digit.stride);
        layout_push(&walk, random_below(random, 8) ? 1 : 2, 0);
    }
    return walk;
}

TEST(a_composition_visits_what_one_walk_after_the_other_does)
{
    Random random = {0};
    int composed = 0;
    for (int round = 0; round < 3000; round++) {
        const Layout base = random_walk(&random, 144),
                     walk = random_walk(&random, layout_size(&base));
        Layout both;
        if (layout_compose(&walk, &base, &both) >= 0)
            continue;
        composed++;
        assert_int_equal(layout_size(&both), layout_size(&walk));
        for (int64_t i = 0; i < layout_size(&walk); i++)
            assert_int_equal(layout_at(&both, i), layout_at(&base, layout_at(&walk, i)));
    }
    assert_true(composed > 500);
}

TEST(a_function_of_reordered_operands_is_the_same_term_reordered)
{
    Random random = {0};
    const Format format = format_of_double();
    const Function subtract = {arithmetic_of(DO_SUBTRACT), format, format};
    for (int round = 0; round < 500; round++) {
        Terms terms = {0};
        const Layout walk = random_walk(&random, 256);
        const View *plain[2], *walked[2];
        for (int i = 0; i < 2; i++) {
            plain[i] = term_whole(&terms, term_intern(&terms, &(Term){TERM_INPUT, .size = 256}, i));
            walked[i] = view_walk(&terms, plain[i], &walk);
        }
        int64_t distinct = 1;
        for (int i = 0; i < walk.count; i++)
            distinct *= walk.digits[i].stride ? walk.digits[i].extent : 1;
        const View *first = view_walk(&terms, term_map(&terms, &subtract, plain, NULL), &walk);
        assert_int_equal(first == term_map(&terms, &subtract, walked, NULL), distinct == 256);
        assert_ptr_not_equal(
            first, term_map(&terms, &subtract, (const View *[]){walked[1], walked[0]}, NULL));
        terms_free(&terms);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_composition_visits_what_one_walk_after_the_other_does),
        cmocka_unit_test(a_function_of_reordered_operands_is_the_same_term_reordered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
