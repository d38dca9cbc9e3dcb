/* Ops that only a rule file describes, from reading to the verdict. */
#include "core/session/rule_files.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define CUBE "tensor<3x3x3xf32>"
#define UNARY " : (" CUBE ") -> " CUBE "\n"
#define TURN(result, operand) result " = \"my.permute\"(" operand ") {order = [1, 2, 0]}" UNARY
#define TURN_BACK(result, operand) result " = \"my.permute\"(" operand ") {order = [2, 0, 1]}" UNARY

static const char dialect[] = "op my.permute is transpose\n"
                              "    permutation = order\n"
                              "op my.swap is transpose\n"
                              "    swap = a, b\n"
                              "op my.act is elementwise\n"
                              "op my.minus is elementwise\n"
                              "    computes = subtract\n"
                              "op my.scan is along\n"
                              "    dimension = axis or -1\n"
                              "op my.norm is reduce\n"
                              "    dimensions = axes\n"
                              "    keep_dimensions = keep\n"
                              "op my.join is concat\n"
                              "    dimension = axis\n"
                              "op my.matmul is product\n"
                              "    formula = \"b m k, b k n -> b m n\"\n";

static Workbench open_with(const char *rules, const char *text)
{
    Workbench bench = workbench_open(NULL);
    Buffer module = {0};
    buffer_add_text(&module, text);
    assert_true(session_load_rules(bench.session, "my.rules", span_of(rules), &bench.err));
    assert_true(session_open_text(bench.session, "my.mlir", &module, &bench.err));
    return bench;
}

/* `best` leaves no transpose, every step is equal, and the result holds `part`. */
static void assert_clears(const char *rules, const char *text, const char *part)
{
    Workbench bench = open_with(rules, text);
    workbench_run(&bench, "best");
    workbench_run(&bench, "expect transposes 0");
    assert_contains(workbench_run(&bench, "check all"), "checked; given the declaration of ");
    assert_contains(workbench_run(&bench, "print"), part);
    workbench_close(&bench);
}

TEST(an_op_joins_a_family_of_a_built_in_dialect)
{
    assert_clears("op tosa.swish is elementwise",
                  "%a = tosa.transpose %x {perms = array<i32: 1, 2, 0>}" UNARY
                  "%b = tosa.swish %a" UNARY
                  "%c = tosa.transpose %b {perms = array<i32: 2, 0, 1>}" UNARY,
                  "tosa.swish %x");
}

TEST(the_transposes_of_another_dialect_cross_one_that_has_none)
{
    assert_clears("op my.act is elementwise\nop my.scan is along\n dimension = axis",
                  "%a = tosa.transpose %x {perms = array<i32: 1, 2, 0>}" UNARY
                  "%b = my.scan %a {axis = 0}" UNARY "%c = my.act %b" UNARY
                  "%d = tosa.transpose %c {perms = array<i32: 2, 0, 1>}" UNARY,
                  "my.scan %x {axis = 1}");
}

TEST(a_whole_dialect_needs_no_c)
{
    assert_clears(
        dialect,
        TURN("%a",
             "%x") "%s = \"my.swap\"(%y) <{a = 0 : si32, b = -2 : si32}>" UNARY
                   "%b = \"my.swap\"(%s) <{a = 1 : si32, b = 2 : si32}>" UNARY
                   "%c = my.minus %a, %b : " CUBE "\n"
                   "%d = \"my.join\"(%c, %c) {axis = 0} : (" CUBE ", " CUBE
                   ") -> tensor<6x3x3xf32>\n"
                   "%e = my.norm %d axes = array<i64: 2> : tensor<6x3x3xf32> -> tensor<6x3xf32>\n",
        "my.norm %d_1 axes = array<i64: 0> : tensor<3x6x3xf32> -> tensor<6x3xf32>");
}

TEST(a_field_left_to_its_default_is_written_once_it_moves)
{
    assert_clears(dialect, TURN("%a", "%x") "%b = \"my.scan\"(%a)" UNARY TURN_BACK("%c", "%b"),
                  "\"my.scan\"(%x) {axis = 0 : i64} :");
}

TEST(a_bias_of_lower_rank_is_reshaped_to_follow)
{
    assert_clears("op my.permute is transpose\n permutation = order\n"
                  "op my.act is elementwise\n"
                  "op my.view is reshape\n shape = to\n list = \"[0]\"\n",
                  TURN("%a", "%x") "%b = \"my.act\"(%a, %bias) : (" CUBE ", tensor<3xf32>) -> " CUBE
                                   "\n" TURN_BACK("%c", "%b"),
                  "\"my.view\"(%bias) {to = [3, 1, 1]} : (tensor<3xf32>) -> tensor<3x1x1xf32>");
}

TEST(a_new_transpose_is_spelled_as_the_files_are)
{
    Workbench bench = open_with(dialect, "%a = \"my.swap\"(%x) {a = 0, b = 1}" UNARY
                                         "%b = \"my.swap\"(%a) {a = 1, b = 2}" UNARY
                                         "%c = my.permute %z {fast, order = dense<[0, 2, 1]> : "
                                         "tensor<3xi32>}" UNARY);
    workbench_run(&bench, "apply my.compose %%b");
    assert_contains(workbench_run(&bench, "print"),
                    "%b = my.permute %x {fast, order = dense<[1, 2, 0]> : tensor<3xi32>} :");
    workbench_close(&bench);
}

TEST(swaps_alone_compose_only_into_a_swap)
{
    Workbench bench = open_with("op my.swap is transpose\n swap = a, b",
                                "%a = \"my.swap\"(%x) {a = 0, b = 1}" UNARY
                                "%b = \"my.swap\"(%a) {a = 1, b = 2}" UNARY
                                "%c = \"my.swap\"(%b) {a = 2, b = 1}" UNARY);
    workbench_try(&bench, "why my.compose %%b");
    assert_contains(buffer_text(&bench.out), "no transpose of this dialect can express [1, 2, 0]");
    workbench_run(&bench, "run");
    workbench_run(&bench, "expect transposes 1");
    workbench_close(&bench);
}

TEST(a_transpose_crosses_a_product_by_its_batch_axes_only)
{
    Workbench bench =
        open_with(dialect, TURN("%a", "%x") TURN("%b", "%y") "%c = \"my.matmul\"(%a, %b) : (" CUBE
                                                             ", " CUBE ") -> " CUBE "\n");
    workbench_try(&bench, "why my.sink-product %%c");
    assert_contains(buffer_text(&bench.out), "only batch axes can change places");
    workbench_close(&bench);
}

TEST(a_declared_op_is_verified)
{
    static const char *const cases[][2] = {
        {"%r = \"my.permute\"(%x) {order = [0, 0, 1]}" UNARY, "is not a permutation"},
        {"%r = \"my.swap\"(%x) {a = 0, b = 3}" UNARY, "3 in its second axis [3] is no axis"},
        {"%r = \"my.scan\"(%x) {axis = -4}" UNARY, "has no axis -4"},
        {"%r = \"my.norm\"(%x) {axes = [1], keep}" UNARY, "should have the shape 3x1x3"},
        {"%r = \"my.act\"(%x, %y) : (" CUBE ", tensor<2xf32>) -> " CUBE, "does not broadcast"},
        {"%r = \"my.matmul\"(%x, %y) : (" CUBE ", tensor<3x2x3xf32>) -> " CUBE, "should be 3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Workbench bench = open_with(dialect, cases[i][0]);
        assert_contains(buffer_text(&bench.err), cases[i][1]);
        workbench_close(&bench);
    }
}

TEST(a_transpose_of_a_foreign_type_counts_and_stays)
{
    Workbench bench = open_with(dialect, "%r = \"my.permute\"(%x) {order = [1, 0]} : "
                                         "(!my.tile<2, 3>) -> !my.tile<3, 2>\n");
    assert_string_equal(buffer_text(&bench.err), "");
    workbench_run(&bench, "run");
    workbench_run(&bench, "expect transposes 1");
    workbench_close(&bench);
}

TEST(an_op_declared_opaque_is_no_suspect)
{
    const char *const text = "%r = \"my.permute\"(%x)" UNARY;
    Workbench bench = open_with("", text);
    assert_int_not_equal(workbench_try(&bench, "expect transposes 0"), STATUS_OK);
    workbench_close(&bench);
    bench = open_with("op my.permute is opaque\nop my.t is transpose\n swap = 0, 1", text);
    workbench_run(&bench, "expect transposes 0");
    workbench_close(&bench);
}

TEST(an_optional_destination_follows_the_result)
{
    Workbench bench = workbench_open(
        "%e = ttir.empty() : tensor<3x2xf32>\n"
        "%a = \"ttir.transpose\"(%x, %e) <{dim0 = 0 : si32, dim1 = 1 : si32}> : (tensor<2x3xf32>, "
        "tensor<3x2xf32>) -> tensor<3x2xf32>\n"
        "%b = \"ttir.exp\"(%a, %e) : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>\n");
    workbench_run(&bench, "apply ttir.sink-elementwise %%b");
    assert_contains(workbench_run(&bench, "print"), "= ttir.empty() : tensor<2x3xf32>");
    assert_contains(workbench_run(&bench, "check"), "equal");
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_op_joins_a_family_of_a_built_in_dialect),
        cmocka_unit_test(the_transposes_of_another_dialect_cross_one_that_has_none),
        cmocka_unit_test(a_whole_dialect_needs_no_c),
        cmocka_unit_test(a_field_left_to_its_default_is_written_once_it_moves),
        cmocka_unit_test(a_bias_of_lower_rank_is_reshaped_to_follow),
        cmocka_unit_test(a_new_transpose_is_spelled_as_the_files_are),
        cmocka_unit_test(swaps_alone_compose_only_into_a_swap),
        cmocka_unit_test(a_transpose_crosses_a_product_by_its_batch_axes_only),
        cmocka_unit_test(a_declared_op_is_verified),
        cmocka_unit_test(a_transpose_of_a_foreign_type_counts_and_stays),
        cmocka_unit_test(an_op_declared_opaque_is_no_suspect),
        cmocka_unit_test(an_optional_destination_follows_the_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
