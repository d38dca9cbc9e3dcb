/* What `best` makes of the products and reshapes of the dialects in which models arrive. */
#include "core/session/rule_files.h"
#include "tests/support/shorthand.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define UNARY " : ($3x3x3) -> $3x3x3\n"
#define BINARY " : ($3x3x3, $3x3x3) -> $3x3x3\n"
#define TURN(result, operand) result " = \"onnx.Transpose\"(" operand ") {perm = [0, 2, 1]}" UNARY

static const char dialect[] = "op my.permute is transpose\n"
                              "    permutation = order\n"
                              "op my.rows is product\n"
                              "    formula = \"m b k, b k n -> b m n\"\n";

/* The command leaves so many transposes, every step is equal, and the result holds `part`. */
static void assert_leaves(const char *command, const char *text, int transposes, const char *part)
{
    Workbench bench = workbench_open(with_tensors(text));
    assert_true(session_load_rules(bench.session, "my.rules", span_of(dialect), &bench.err));
    workbench_run(&bench, "%s", command);
    workbench_run(&bench, "expect transposes %d", transposes);
    assert_lacks(workbench_run(&bench, "check all"), "not checked");
    assert_contains(workbench_run(&bench, "print"), part);
    workbench_close(&bench);
}

TEST(three_transposes_around_a_product_swap_its_factors)
{
    assert_leaves("run",
                  TURN("%x", "%a")
                      TURN("%y", "%b") "%m = \"onnx.MatMul\"(%x, %y)" BINARY TURN("%r", "%m"),
                  0, "\"onnx.MatMul\"(%b, %a)");
    assert_leaves("run",
                  "%x = \"my.permute\"(%a) {order = [2, 0, 1]}" UNARY
                  "%y = \"my.permute\"(%b) {order = [1, 2, 0]}" UNARY
                  "%m = \"my.rows\"(%x, %y)" BINARY
                  "%r = \"my.permute\"(%m) {order = [0, 2, 1]}" UNARY,
                  0, "\"my.rows\"(%b, %a)");
}

TEST(two_transposes_around_a_product_become_one)
{
    assert_leaves("best", TURN("%x", "%a") TURN("%y", "%b") "%m = \"onnx.MatMul\"(%x, %y)" BINARY,
                  1, "\"onnx.MatMul\"(%b, %a)");
    assert_leaves("best", TURN("%x", "%a") "%m = \"onnx.MatMul\"(%x, %b)" BINARY TURN("%r", "%m"),
                  1, ", %a)");
}

TEST(a_product_with_flags_takes_in_a_transpose_of_its_result)
{
    assert_leaves("best",
                  "%m = \"ttir.matmul\"(%a, %b) {transpose_a = true}" BINARY
                  "%r = \"ttir.permute\"(%m) {permutation = array<i64: 0, 2, 1>}" UNARY,
                  0, "\"ttir.matmul\"(%b, %a)");
}

TEST(a_bias_keeps_the_factors_in_place)
{
    assert_leaves("best",
                  "%m = \"onnx.Gemm\"(%a, %b, %c) : ($3x3, $3x3, $3) -> $3x3\n"
                  "%r = \"onnx.Transpose\"(%m) {perm = [1, 0]} : ($3x3) -> $3x3\n",
                  1, "(%a, %b, %c)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_transposes_around_a_product_swap_its_factors),
        cmocka_unit_test(two_transposes_around_a_product_become_one),
        cmocka_unit_test(a_product_with_flags_takes_in_a_transpose_of_its_result),
        cmocka_unit_test(a_bias_keeps_the_factors_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
