/* The ops of ONNX and TTIR, which no tool here can run, against what their specifications make of
 * them in StableHLO, whose kernels are held to XLA. */
#include "core/analysis/compare.h"
#include "tests/support/rewriting.h"

/* In each text `$2x3` is a tensor of f32. The arguments come first, and %r is the result. */
typedef struct Case {
    const char *arguments, *result, *described, *spelled_out;
} Case;

#define ZERO "%z = stablehlo.constant dense<0.0> : tensor<f32>\n"
#define NONE "%n = \"onnx.NoValue\"() {value} : () -> none\n"
#define GROUPS(count) " {batch_group_count = 1 : i64, feature_group_count = " #count " : i64}"
#define WINDOW(input, start, op, attributes, types)                                                \
    "\"stablehlo.reduce_window\"(" input ", " start ") <{" attributes "}> ({\n"                    \
    "^bb0(%p: tensor<f32>, %q: tensor<f32>):\n%s = stablehlo." op " %p, %q : tensor<f32>\n"        \
    "stablehlo.return %s : tensor<f32>\n}) : " types "\n"
#define POOLED_WINDOW                                                                              \
    "window_dimensions = array<i64: 1, 1, 2, 3>, padding = dense<[[0, 0], [0, 0], [1, 0], [0, "    \
    "2]]> : tensor<4x2xi64>"

/* clang-format off */
static const Case cases[] = {
    {"%x: $1x4x5x5, %w: $6x2x2x3, %b: $6", "$1x6x3x3",
     "%r = \"onnx.Conv\"(%x, %w, %b) {group = 2 : si64, pads = [1, 0, 0, 2], strides = [2, 1], dilations = [1, 2]} : ($1x4x5x5, $6x2x2x3, $6) -> $1x6x3x3",
     "%c = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {stride = [2, 1], pad = [[1, 0], [0, 2]], rhs_dilate = [1, 2]}" GROUPS(2) " : ($1x4x5x5, $6x2x2x3) -> $1x6x3x3\n"
     "%d = stablehlo.broadcast_in_dim %b, dims = [1] : ($6) -> $1x6x3x3\n%r = stablehlo.add %c, %d : $1x6x3x3"},
    {"%x: $1x4x4x3, %w: $3x3x3x3", "$1x2x1x3",
     "%r = \"ttir.conv2d\"(%x, %w) <{dilation = 1 : i32, groups = 1 : i32, padding = array<i32: 1, 0>, stride = 2 : i32}> : ($1x4x4x3, $3x3x3x3) -> $1x2x1x3",
     "%r = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[o, i, 0, 1]->[b, 0, 1, f], window = {stride = [2, 2], pad = [[1, 1], [0, 0]]}" GROUPS(1) " : ($1x4x4x3, $3x3x3x3) -> $1x2x1x3"},
    {"%x: $1x3x3x3", "$1x3x3x3",
     "%r = \"onnx.MaxPoolSingleOut\"(%x) {kernel_shape = [2, 3], pads = [1, 0, 0, 2]} : ($1x3x3x3) -> $1x3x3x3",
     "%z = stablehlo.constant dense<0xFF800000> : tensor<f32>\n%r = " WINDOW("%x", "%z", "maximum", POOLED_WINDOW, "($1x3x3x3, tensor<f32>) -> $1x3x3x3")},
    {"%x: $1x3x3x3", "$1x3x3x3",
     "%r = \"onnx.AveragePool\"(%x) {count_include_pad = 1 : si64, kernel_shape = [2, 3], pads = [1, 0, 0, 2]} : ($1x3x3x3) -> $1x3x3x3",
     ZERO "%t = " WINDOW("%x", "%z", "add", POOLED_WINDOW, "($1x3x3x3, tensor<f32>) -> $1x3x3x3")
     "%c = stablehlo.constant dense<6.0> : $1x3x3x3\n%r = stablehlo.divide %t, %c : $1x3x3x3"},
    {"%x: $3x3, %y: $3x3, %c: $3", "$3x3",
     "%r = \"onnx.Gemm\"(%x, %y, %c) {alpha = 1.000000e+00 : f32, transA = 1 : si64} : ($3x3, $3x3, $3) -> $3x3",
     "%p = stablehlo.dot_general %x, %y, contracting_dims = [0] x [0] : ($3x3, $3x3) -> $3x3\n"
     "%d = stablehlo.broadcast_in_dim %c, dims = [1] : ($3) -> $3x3\n%r = stablehlo.add %p, %d : $3x3"},
    {"%x: $3x3x3, %y: $3", "$3x3",
     "%r = \"onnx.MatMul\"(%y, %x) : ($3, $3x3x3) -> $3x3",
     "%r = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : ($3x3x3, $3) -> $3x3"},
    {"%x: $1x3x3, %y: $3x3x3", "$3x3x3",
     "%r = \"ttir.matmul\"(%x, %y) <{transpose_b = true}> : ($1x3x3, $3x3x3) -> $3x3x3",
     "%w = stablehlo.broadcast_in_dim %x, dims = [0, 1, 2] : ($1x3x3) -> $3x3x3\n"
     "%r = stablehlo.dot_general %w, %y, batching_dims = [0] x [0], contracting_dims = [2] x [2] : ($3x3x3, $3x3x3) -> $3x3x3"},
    {"%x: $3x3", "$3x3",
     "%r = \"onnx.Softmax\"(%x) {axis = -2 : si64} : ($3x3) -> $3x3",
     ZERO "%l = stablehlo.constant dense<0xFF800000> : tensor<f32>\n%m = stablehlo.reduce(%x init: %l) applies stablehlo.maximum across dimensions = [0] : ($3x3, tensor<f32>) -> $3\n"
     "%b = stablehlo.broadcast_in_dim %m, dims = [1] : ($3) -> $3x3\n%s = stablehlo.subtract %x, %b : $3x3\n"
     "%e = stablehlo.exponential %s : $3x3\n%t = stablehlo.reduce(%e init: %z) applies stablehlo.add across dimensions = [0] : ($3x3, tensor<f32>) -> $3\n"
     "%d = stablehlo.broadcast_in_dim %t, dims = [1] : ($3) -> $3x3\n%r = stablehlo.divide %e, %d : $3x3"},
    {"%x: $4x4x4", "$4",
     "%r = \"ttir.mean\"(%x) <{dim_arg = [0 : i32, -1 : i32], keep_dim = false}> : ($4x4x4) -> $4",
     ZERO "%t = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [0, 2] : ($4x4x4, tensor<f32>) -> $4\n"
     "%c = stablehlo.constant dense<16.0> : $4\n%r = stablehlo.divide %t, %c : $4"},
    {"%x: $5x5", "$5x2",
     "%a = onnx.Constant dense<[-2]> : tensor<1xi64>\n%b = onnx.Constant dense<[-9223372036854775808]> : tensor<1xi64>\n%c = onnx.Constant dense<[1]> : tensor<1xi64>\n"
     "%r = \"onnx.Slice\"(%x, %a, %b, %c, %a) : ($5x5, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> $5x2",
     "%s = stablehlo.slice %x [0:5, 1:4:2] : ($5x5) -> $5x2\n%r = stablehlo.reverse %s, dims = [1] : $5x2"},
    {"%x: tensor<?x4x4xf32>", "tensor<?x4x2x2xf32>",
     "%s = onnx.Constant dense<[0, 0, -1, 2]> : tensor<4xi64>\n%r = \"onnx.Reshape\"(%x, %s) : (tensor<?x4x4xf32>, tensor<4xi64>) -> tensor<?x4x2x2xf32>",
     "%s = onnx.Constant dense<[-1, 4, 2, 2]> : tensor<4xi64>\n%r = \"onnx.Reshape\"(%x, %s) : (tensor<?x4x4xf32>, tensor<4xi64>) -> tensor<?x4x2x2xf32>"},
    {"%x: $2x2", "$4x4",
     NONE "%e = onnx.Constant dense<[2, 1, 0, 1]> : tensor<4xi64>\n%r = \"onnx.Pad\"(%x, %e, %n, %n) : ($2x2, tensor<4xi64>, none, none) -> $4x4",
     ZERO "%r = stablehlo.pad %x, %z, low = [2, 1], high = [0, 1], interior = [0, 0] : ($2x2, tensor<f32>) -> $4x4"},
    {"%x: $4x4", "$4x3",
     NONE "%q, %r = \"onnx.Split\"(%x, %n) {axis = 1 : si64} : ($4x4, none) -> ($4x1, $4x3)",
     "%r = stablehlo.slice %x [0:4, 1:4] : ($4x4) -> $4x3"},
    {"%x: $3x3, %y: $3", "$3x3",
     "%p = \"onnx.Relu\"(%x) : ($3x3) -> $3x3\n%r = \"onnx.Sum\"(%p, %y, %x) : ($3x3, $3, $3x3) -> $3x3",
     "%z = stablehlo.constant dense<0.0> : $3x3\n%p = stablehlo.maximum %x, %z : $3x3\n%d = stablehlo.broadcast_in_dim %y, dims = [1] : ($3) -> $3x3\n"
     "%s = stablehlo.add %p, %d : $3x3\n%r = stablehlo.add %s, %x : $3x3"},
    {"%x: $3x3x3", "$3x3x3",
     "%r = \"onnx.Transpose\"(%x) : ($3x3x3) -> $3x3x3",
     "%r = stablehlo.transpose %x, dims = [2, 1, 0] : ($3x3x3) -> $3x3x3"},
};
/* clang-format on */

static Module *function_of(const Case *each, const char *body, const char *returned)
{
    Buffer terse = {0}, text = {0};
    buffer_printf(
        &terse,
        "func.func @f(%s) -> %s {\n%s\n%%t0 = stablehlo.negate %%r : %s\nreturn %s : %s\n}\n",
        each->arguments, each->result, body, each->result, returned, each->result);
    for (const char *at = buffer_text(&terse); *at; at++) {
        const int length = *at == '$' ? (int)strspn(at + 1, "0123456789x") : 0;
        if (length)
            buffer_printf(&text, "tensor<%.*sxf32>", length, at + 1);
        else
            buffer_add_char(&text, *at);
        at += length;
    }
    Module *module = open_cleanly(buffer_text(&text));
    buffer_free(&terse);
    buffer_free(&text);
    return module;
}

static void assert_verdict(const Case *each, const char *returned, CheckAnswer wanted)
{
    Module *described = function_of(each, each->described, "%r");
    Module *spelled_out = function_of(each, each->spelled_out, returned);
    const RewriteOptions steps = options_with("none");
    Buffer report = {0};
    if (compare_report(&report, described, spelled_out, &steps, NULL) != wanted)
        fail_msg("%s\n%s", each->described, buffer_text(&report));
    buffer_free(&report);
    module_free(described);
    module_free(spelled_out);
}

TEST(each_op_equals_its_expansion_and_differs_from_the_negation_of_that)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_verdict(&cases[i], "%r", CHECK_EQUAL);
        assert_verdict(&cases[i], "%t0", CHECK_DIFFERENT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_op_equals_its_expansion_and_differs_from_the_negation_of_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
