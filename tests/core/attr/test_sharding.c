#include "core/attr/sharding.h"
#include "tests/support/testing.h"

static const Perm rotation = {3, {1, 2, 0}};

static void assert_permuted(const char *sharding, const Perm *perms, size_t count,
                            const char *expected)
{
    Buffer text = {0};
    const bool printed = sharding_print_permuted(&text, span_of(sharding), perms, count);
    assert_string_equal(printed ? buffer_text(&text) : "refused", expected);
    buffer_free(&text);
}

TEST(each_tile_stays_on_its_device)
{
    static const char *const cases[][2] = {
        {"\"{devices=[4,1,1]<=[4]}\"", "\"{devices=[1,1,4]<=[4]}\""},
        {"\"{devices=[2,2,2]<=[8]}\"", "\"{devices=[2,2,2]<=[2,4]T(1,0)}\""},
        {"\"{devices=[2,3,1]<=[3,2]T(1,0)}\"", "\"{devices=[3,1,2]<=[6]}\""},
        {"\"{devices=[2,3,1]5,1,2,3,4,0}\"", "\"{devices=[3,1,2]5,3,1,4,2,0}\""},
        {"\"{devices=[2,2,1,2]<=[8] last_tile_dim_replicate}\"",
         "\"{devices=[2,1,2,2]<=[2,2,2]T(1,0,2) last_tile_dim_replicate}\""},
        {"\"{devices=[2,3,1]<=[2,3]T(1,0)}\"", "\"{devices=[3,1,2]0,4,3,2,1,5}\""},
        {"\"{replicated}\"", "\"{replicated}\""},
        {"\"{maximal device=3}\"", "\"{maximal device=3}\""},
        {"#sdy.sharding_per_value<[<@m, [{\"x\", ?}p1, {}, {\"y\":(1)2}], replicated={\"z\"}>]>",
         "#sdy.sharding_per_value<[<@m, [{}, {\"y\":(1)2}, {\"x\", ?}p1], replicated={\"z\"}>]>"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_permuted(cases[i][0], &rotation, 1, cases[i][1]);
}

TEST(each_result_of_a_tuple_has_its_own_order)
{
    const Perm perms[] = {perm_identity(1), rotation};
    assert_permuted("\"{{devices=[2]<=[2]}, {devices=[2,1,1]<=[2]}}\"", perms, 2,
                    "\"{{devices=[2]<=[2]}, {devices=[1,1,2]<=[2]}}\"");
}

TEST(what_cannot_be_read_is_refused)
{
    static const char *const cases[] = {"\"\\08\\03\\1A\\02\"",
                                        "\"{devices=[2,2]<=[4]}\"",
                                        "\"{devices=[2,2,2]<=[4]}\"",
                                        "\"{devices=[2,1,1]<=[2]T(1)}\"",
                                        "\"{devices=[99999,99999,1]<=[1]}\"",
                                        "\"{devices=\"",
                                        "#sdy.sharding_per_value<[<@m, [{}, {}]>]>",
                                        "#other.sharding<1>"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_permuted(cases[i], &rotation, 1, "refused");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tile_stays_on_its_device),
        cmocka_unit_test(each_result_of_a_tuple_has_its_own_order),
        cmocka_unit_test(what_cannot_be_read_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
