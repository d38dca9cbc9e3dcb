/* What `best` makes of the products and reshapes of the dialects in which models arrive. */
#include "core/session/rule_files.h"
#include "tests/support/rewriting.h"
#include "tests/support/shorthand.h"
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

TEST(a_transpose_of_rows_and_columns_does_not_sink_below_a_product)
{
    assert_contains(refusal(with_tensors(TURN("%x", "%a") "%m = \"onnx.MatMul\"(%x, %b)" BINARY),
                            "onnx.sink-product", "%m", VERDICT_DECLINED),
                    "not one of its batch axes");
}

TEST(a_bias_keeps_the_factors_in_place)
{
    assert_leaves("best",
                  "%m = \"onnx.Gemm\"(%a, %b, %c) : ($3x3, $3x3, $3) -> $3x3\n"
                  "%r = \"onnx.Transpose\"(%m) {perm = [1, 0]} : ($3x3) -> $3x3\n",
                  1, "(%a, %b, %c)");
}

#define TOSA_TURN(result, operand)                                                                 \
    result " = tosa.transpose " operand " {perms = array<i32: 0, 2, 1>}" UNARY
#define FACTORS TOSA_TURN("%x", "%a") TOSA_TURN("%y", "%b")
#define AROUND_MATMUL(rest) FACTORS "%m = tosa.matmul %x, %y" rest TOSA_TURN("%r", "%m")
#define POINTS ", %i, %j : ($3x3x3, $3x3x3, $1, $1) -> $3x3x3\n"
#define POINT(name, value)                                                                         \
    name " = \"tosa.const\"() <{values = dense<" value "> : $1}> : () -> $1\n"

TEST(zero_points_go_with_their_factors)
{
    assert_leaves("run", AROUND_MATMUL(BINARY), 0, "tosa.matmul %b, %a :");
    assert_leaves("run", POINT("%i", "0.0") POINT("%j", "0.0") AROUND_MATMUL(POINTS), 0,
                  "tosa.matmul %b, %a");
    assert_contains(rewritten(with_tensors(AROUND_MATMUL(POINTS)), "default"),
                    "tosa.matmul %b, %a, %j, %i");
    assert_contains(
        refusal(with_tensors(AROUND_MATMUL(
                    " {quantization_info = #tosa.matmul_quant<a_zp = 1, b_zp = 2>}" BINARY)),
                "tosa.product-result", "%r", VERDICT_DECLINED),
        "quantization");
}

TEST(a_zero_point_that_is_not_zero_is_not_ignored)
{
    Workbench bench =
        workbench_open(with_tensors(POINT("%i", "1.0") POINT("%j", "0.0") AROUND_MATMUL(POINTS)));
    workbench_run(&bench, "run");
    workbench_try(&bench, "check all");
    assert_contains(buffer_text(&bench.out), "not checked");
    workbench_close(&bench);
}

TEST(a_matmul_of_tosa_takes_no_transposed_operand)
{
    Workbench bench =
        workbench_open(with_tensors(TOSA_TURN("%x", "%a") "%m = tosa.matmul %x, %b" BINARY));
    const char *listed = workbench_run(&bench, "transposes");
    assert_contains(listed, "%m tosa.matmul takes no transposed operand");
    assert_lacks(listed, "nothing describes it");
    workbench_close(&bench);
}

#define SPLIT_BATCH(shape)                                                                         \
    "%s = onnx.Constant dense<" shape "> : tensor<4xi64>\n"                                        \
    "%t = \"onnx.Transpose\"(%a) {perm = [1, 2, 0]} : ($4x?x2) -> $?x2x4\n"                        \
    "%m = \"onnx.Reshape\"(%t, %s) : ($?x2x4, tensor<4xi64>) -> $?x2x2x2\n"                        \
    "%r = \"onnx.Transpose\"(%m) {perm = [2, 3, 0, 1]} : ($?x2x2x2) -> $2x2x?x2\n"

TEST(transposes_cross_a_reshape_with_one_dynamic_extent)
{
    assert_leaves("best", SPLIT_BATCH("[-1, 2, 2, 2]"), 0, "[2, 2, -1, 2]");
    assert_leaves("best", SPLIT_BATCH("[0, 0, 2, 2]"), 0, "[2, 2, -1, 2]");
    assert_contains(rewritten(with_tensors(SPLIT_BATCH("[0, 0, -1, 2]")), "sink"), "[2, 2, -1, 2]");
    assert_leaves(
        "best",
        "%t = \"ttir.permute\"(%a) {permutation = array<i64: 1, 2, 0>} : ($2x?x2) -> $?x2x2\n"
        "%m = \"ttir.reshape\"(%t) {shape = [-1 : i32, 2 : i32]} : ($?x2x2) -> $?x2\n"
        "%r = \"ttir.permute\"(%m) {permutation = array<i64: 1, 0>} : ($?x2) -> $2x?\n",
        0, "[2 : i32, -1 : i32]");
}

TEST(a_dynamic_extent_that_changes_places_joins_the_axes_between)
{
    assert_leaves("best",
                  "%t = \"ttir.permute\"(%a) {permutation = array<i64: 1, 0>} : ($2x?) -> $?x2\n"
                  "%m = \"ttir.reshape\"(%t) {shape = [2 : i32, -1 : i32]} : ($?x2) -> $2x?\n"
                  "%r = \"ttir.permute\"(%m) {permutation = array<i64: 1, 0>} : ($2x?) -> $?x2\n",
                  2, "\"ttir.reshape\"(%t)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_transposes_around_a_product_swap_its_factors),
        cmocka_unit_test(two_transposes_around_a_product_become_one),
        cmocka_unit_test(a_product_with_flags_takes_in_a_transpose_of_its_result),
        cmocka_unit_test(a_transpose_of_rows_and_columns_does_not_sink_below_a_product),
        cmocka_unit_test(a_bias_keeps_the_factors_in_place),
        cmocka_unit_test(zero_points_go_with_their_factors),
        cmocka_unit_test(a_zero_point_that_is_not_zero_is_not_ignored),
        cmocka_unit_test(a_matmul_of_tosa_takes_no_transposed_operand),
        cmocka_unit_test(transposes_cross_a_reshape_with_one_dynamic_extent),
        cmocka_unit_test(a_dynamic_extent_that_changes_places_joins_the_axes_between),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
