/* Gathers, scatters and sorts: values worked out from the specification, and their rewrites. */
#include "core/analysis/compare.h"
#include "tests/support/rewriting.h"

#define CUBE "tensor<2x2x2xi32>"
#define MATRIX "tensor<2x3xi32>"
#define ARGUMENTS "{\n^bb0(%a: tensor<i32>, %b: tensor<i32>"
#define SUM                                                                                        \
    ARGUMENTS "):\n%c = stablehlo.add %a, %b : tensor<i32>\nstablehlo.return %c : tensor<i32>\n}"
#define LAST ARGUMENTS "):\nstablehlo.return %b : tensor<i32>\n}"
#define TEST_BY(direction)                                                                         \
    "):\n%c = stablehlo.compare " direction                                                        \
    ", %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>\n"                                        \
    "stablehlo.return %c : tensor<i1>\n}"
#define SCATTER(body)                                                                              \
    "%r = \"stablehlo.scatter\"(%m, %at, %n) <{scatter_dimension_numbers = #stablehlo.scatter<"    \
    "update_window_dims = [0], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], "   \
    "index_vector_dim = 1>}> (" body ") : (" MATRIX ", tensor<3xi32>, " MATRIX ") -> " MATRIX
#define SORT(stable)                                                                               \
    "%k, %r = \"stablehlo.sort\"(%n, %m) <{is_stable = " stable "}> (" ARGUMENTS                   \
    ", %d: tensor<i32>, %e: tensor<i32>" TEST_BY("LT") ") : (" MATRIX ", " MATRIX ") -> (" MATRIX  \
                                                       ", " MATRIX ")"

static CheckAnswer against_literal(const char *op, const char *literal)
{
    Module *modules[2];
    for (int side = 0; side < 2; side++) {
        Buffer text = {0};
        buffer_add_text(&text,
                        "func.func @f() -> " MATRIX " {\n"
                        "%m = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : " MATRIX "\n"
                        "%n = stablehlo.constant dense<[[30, 10, 30], [20, 90, 10]]> : " MATRIX "\n"
                        "%at = stablehlo.constant dense<[2, 7, 2]> : tensor<3xi32>\n"
                        "%zero = stablehlo.constant dense<0> : tensor<i32>\n");
        buffer_printf(&text, side ? "%%r = stablehlo.constant dense<%s> : " MATRIX : "%s",
                      side ? literal : op);
        buffer_add_text(&text, "\nreturn %r : " MATRIX "\n}\n");
        modules[side] = open_cleanly(buffer_text(&text));
        buffer_free(&text);
    }
    const CheckResult result = compare_values(modules[0], modules[1], CHECK_QUICK, NULL);
    module_free(modules[0]);
    module_free(modules[1]);
    return result.answer;
}

TEST(each_gives_its_value_and_no_other)
{
    static const struct {
        const char *op, *right, *wrong;
    } cases[] = {
        {"%r = \"stablehlo.gather\"(%m, %at) <{dimension_numbers = #stablehlo.gather<offset_dims = "
         "[0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1>, "
         "slice_sizes = array<i64: 2, 1>}> : (" MATRIX ", tensor<3xi32>) -> " MATRIX,
         "[[3, 3, 3], [6, 6, 6]]", "[[3, 2, 3], [6, 5, 6]]"},
        {SCATTER(SUM), "[[1, 2, 63], [4, 5, 36]]", "[[1, 2, 73], [4, 5, 126]]"},
        {SORT("true"), "[[2, 1, 3], [6, 4, 5]]", "[[2, 3, 1], [6, 4, 5]]"},
        {"%r = \"stablehlo.select_and_scatter\"(%n, %m, %zero) <{window_dimensions = array<i64: 1, "
         "3>, padding = dense<[[0, 0], [1, 1]]> : tensor<2x2xi64>}> (" ARGUMENTS TEST_BY(
             "GE") ", " SUM ") : (" MATRIX ", " MATRIX ", tensor<i32>) -> " MATRIX,
         "[[3, 0, 3], [0, 15, 0]]", "[[1, 0, 5], [0, 15, 0]]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(against_literal(cases[i].op, cases[i].right), CHECK_EQUAL);
        assert_int_equal(against_literal(cases[i].op, cases[i].wrong), CHECK_DIFFERENT);
    }
}

TEST(an_order_that_is_left_open_is_no_difference)
{
    assert_int_not_equal(against_literal(SORT("false"), "[[2, 3, 1], [6, 4, 5]]"), CHECK_DIFFERENT);
    assert_int_equal(against_literal(SORT("false"), "[[2, 3, 1], [6, 5, 4]]"), CHECK_DIFFERENT);
    assert_int_not_equal(against_literal(SCATTER(LAST), "[[1, 2, 30], [4, 5, 20]]"),
                         CHECK_DIFFERENT);
    assert_int_equal(against_literal(SCATTER(LAST), "[[1, 3, 30], [4, 5, 20]]"), CHECK_DIFFERENT);
}

#define AFTER_TRANSPOSE(op)                                                                        \
    "func.func @f(%x: " CUBE ", %i: tensor<2xi32>, %z: tensor<i32>) -> " CUBE " {\n"               \
    "%t = stablehlo.transpose %x, dims = [1, 2, 0] : (" CUBE ") -> " CUBE "\n%r = " op " -> " CUBE \
    "\nreturn %r : " CUBE "\n}\n"

TEST(a_gather_picks_along_the_axis_that_the_transpose_brought)
{
    const char *const text = AFTER_TRANSPOSE(
        "\"stablehlo.gather\"(%t, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1, "
        "2], "
        "collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = "
        "array<i64: 1, 2, 2>}> : (" CUBE ", tensor<2xi32>)");
    assert_contains(refusal(text, "stablehlo.merge-gather", "%r", VERDICT_DECLINED),
                    "reorders the axes of a slice");
    assert_contains(rewritten(text, "stablehlo.sink-gather"),
                    "offset_dims = [0, 2], collapsed_slice_dims = [1], start_index_map = [1], "
                    "index_vector_dim = 1>, slice_sizes = array<i64: 2, 1, 2>");
}

TEST(a_window_keeps_its_order_for_the_sake_of_ties)
{
    const char *const text = AFTER_TRANSPOSE(
        "\"stablehlo.select_and_scatter\"(%t, %t, %z) <{window_dimensions = array<i64: 2, 1, 2>, "
        "padding = dense<[[0, 1], [0, 0], [0, 1]]> : tensor<3x2xi64>}> (" ARGUMENTS TEST_BY(
            "GE") ", " SUM ") : (" CUBE ", " CUBE ", tensor<i32>)");
    assert_contains(refusal(text, "stablehlo.sink-select-and-scatter", "%r", VERDICT_DECLINED),
                    "the winner of a tie");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gives_its_value_and_no_other),
        cmocka_unit_test(an_order_that_is_left_open_is_no_difference),
        cmocka_unit_test(a_gather_picks_along_the_axis_that_the_transpose_brought),
        cmocka_unit_test(a_window_keeps_its_order_for_the_sake_of_ties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
