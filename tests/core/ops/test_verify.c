#include "tests/support/reading.h"

TEST(a_fault_has_its_position_line_and_caret)
{
    assert_fault("my.op\n"
                 "\t%r = stablehlo.iota dim = 1 : tensor<4xf32>\n",
                 "input.mlir:2:2: error: %r: tensor<4xf32> has no axis 1\n"
                 "\t%r = stablehlo.iota dim = 1 : tensor<4xf32>\n"
                 "\t^\n");
}

typedef struct Breakage {
    const char *old, *replacement, *fault;
} Breakage;

/* The text is valid, and each replacement of the first `old` in it gives a fault. */
static void assert_rules(const char *text, const Breakage *breakages)
{
    assert_valid(text);
    for (const Breakage *breakage = breakages; breakage->old; breakage++) {
        const char *at = strstr(text, breakage->old);
        assert_non_null(at);
        Buffer broken = {0};
        buffer_printf(&broken, "%.*s%s%s", (int)(at - text), text, breakage->replacement,
                      at + strlen(breakage->old));
        assert_fault(buffer_text(&broken), breakage->fault);
        buffer_free(&broken);
    }
}

#define RULES(text, ...) assert_rules(text, (const Breakage[]){__VA_ARGS__, {0}})

TEST(faults_of_transposes_are_found)
{
    RULES("%t = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x3x4xf32>) -> "
          "tensor<3x4x2xf32>",
          {"1, 2, 0", "2, 0, 1", "should have the shape 4x2x3"},
          {"1, 2, 0", "1, 1, 0", "[1, 1, 0] is not a permutation"},
          {"1, 2, 0", "1, 0", "should have length 3"}, {"2xf32>", "2xi8>", "the same element type"},
          {" : (", " (", "types are missing"}, {"2xf32>", "2xf32> oops", "after its types"});
    RULES("%t = vector.transpose %x, [1, 0] : vector<[4]x2xf32> to vector<2x[4]xf32>",
          {"2x[4]", "[2]x4", "should have the shape 2x[4]"});
    RULES("%t = tosa.transpose %x {perms = array<i32: 0>} : (tensor<*xf32>) -> tensor<*xf32>",
          {": 0", "", "no transpose of rank 0"});
    RULES("%t = linalg.transpose ins(%x : tensor<?x2xf32>) outs(%o : tensor<2x?xf32>) "
          "permutation = [1, 0]",
          {"2x?", "2x3", "should have the shape 2x?"});
    RULES("%t = stablehlo.transpose %x, dims = [1, 0] : (tensor<1x1x!quant.uniform<i8:f32:0, "
          "{0.5}>>) -> tensor<1x1x!quant.uniform<i8:f32:1, {0.5}>>",
          {"f32:1", "f32:0", "quantized axis"});
}

TEST(faults_of_values_and_functions_are_found)
{
    RULES("func.func @f(%x: i8) -> i8 {\n"
          "  %a = arith.addi %x, %x : i8\n"
          "  %b = call @f(%a) : (i8) -> i8\n"
          "  return %b : i8\n"
          "}",
          {"%x : i8", "%x : i16", "2:3: error: %a: %x is written as i16 here, and is i8 elsewhere"},
          {"%x, %x", "%x, %y", "%y: this value is used and never defined"},
          {"%x, %x", "%x, %b", "%b is used before it is defined"},
          {"return %b : i8", "return", "number of results of @f is 1, not 0"},
          {"(%a) : (i8)", "() : ()", "number of arguments of @f"},
          {"%x, %x", "%x", "does not take 1 operands"});
}

TEST(faults_of_elementwise_ops_are_found)
{
    RULES("%r = stablehlo.select %on, %a, %b : (tensor<i1>, tensor<4xf32>, tensor<?xf32>) -> "
          "tensor<4xf32>",
          {"<i1", "<i8", "elements of type i1"}, {"<?", "<5", "the same shape"});
    RULES("%r = stablehlo.abs %a : (tensor<4xcomplex<f32>>) -> tensor<4xf32>",
          {"4xf32", "4xf64", "the same element type"});
    RULES("%r = stablehlo.sine %a : tensor<4xf32>", {"f32", "i8", "takes no elements of type i8"},
          {"<4", "<[4]", "is no vector"});
    RULES("%r = tosa.add %a, %b : (tensor<4x1xf32>, tensor<1x5xf32>) -> tensor<4x5xf32>",
          {"1x5", "2x5", "does not broadcast"}, {"4x5", "4x1", "should have the shape 4x5"});
    RULES("%r = math.exp %a : vector<4xf32>", {"f32", "i32", "takes no elements"},
          {"<4", "<0", "a positive number"});
    RULES("%r = arith.extf %a : vector<4xf16> to vector<4xf32>",
          {"f16", "f64", "cannot turn f64 into f32"}, {"f16", "i8", "cannot turn i8 into f32"},
          {"4xf16", "5xf16", "the same shape"});
    RULES("%r = linalg.exp ins(%a : tensor<4xf32>) outs(%o : tensor<4xf32>) -> tensor<4xf32>",
          {"a : tensor<4", "a : tensor<5", "the same shape"});
}

TEST(faults_of_stablehlo_data_movement_are_found)
{
    RULES("%r = stablehlo.reshape %x : (tensor<4x5xf32>) -> tensor<20xf32>",
          {"20", "21", "number of elements"}, {"20", "?", "static shape"});
    RULES("%r = stablehlo.broadcast_in_dim %x, dims = [2, 0] : (tensor<4x1xf32>) -> "
          "tensor<6x5x4xf32>",
          {"2, 0", "1, 0", "should be 1 or 5"}, {"2, 0", "2, 2", "occurs twice"},
          {"2, 0", "2, 3", "is no axis"});
    RULES("%r = stablehlo.slice %x [1:8:3] : (tensor<8xf32>) -> tensor<3xf32>",
          {"1:8", "1:9", "no range within axis 0"}, {":3", ":4", "should have the shape 2"});
    RULES("%r = stablehlo.dynamic_slice %x, %i, sizes = [3] : (tensor<8xf32>, tensor<i32>) -> "
          "tensor<3xf32>",
          {"<8", "<2", "does not fit"}, {"<i32", "<f32", "should be an integer"});
    RULES("%r = stablehlo.dynamic_update_slice %x, %u, %i : (tensor<8xf32>, tensor<3xf32>, "
          "tensor<i32>) -> tensor<8xf32>",
          {"<3", "<9", "does not fit"});
    RULES("%r = stablehlo.pad %x, %z, low = [1], high = [-2], interior = [3] : (tensor<4xf32>, "
          "tensor<f32>) -> tensor<12xf32>",
          {"[3]", "[2]", "should have the shape 9"}, {"[3]", "[-1]", "nothing below 0"});
    RULES("%r = stablehlo.concatenate %a, %b, dim = 1 : (tensor<4x2xf32>, tensor<4x3xf32>) -> "
          "tensor<4x5xf32>",
          {"dim = 1", "dim = 0", "as in the other operands"},
          {"dim = 1", "dim = 2", "has no axis 2"});
    RULES("%r = stablehlo.reverse %x, dims = [1] : tensor<4x5xf32>", {"[1]", "[2]", "is no axis"});
    RULES("%r = stablehlo.iota dim = 1 : tensor<4x5xf32>", {"= 1", "= 2", "has no axis 2"});
}

TEST(faults_of_stablehlo_sums_and_control_are_found)
{
    RULES("%r = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [0] : "
          "(tensor<4x5xf32>, tensor<f32>) -> tensor<5xf32>",
          {"[0]", "[1]", "should have the shape 4"});
    RULES("%r = \"stablehlo.reduce_window\"(%x, %z) <{window_dimensions = array<i64: 3>, "
          "window_strides = array<i64: 2>}> ({ ^b(%l: tensor<f32>, %k: tensor<f32>): "
          "stablehlo.return %l : tensor<f32> }) : (tensor<9xf32>, tensor<f32>) -> tensor<4xf32>",
          {": 2>", ": 3>", "should have the shape 3"},
          {", %k: tensor<f32>", "", "number of arguments of its region"});
    RULES("%r = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], "
          "window = {stride = [2]} {batch_group_count = 1, feature_group_count = 2} : "
          "(tensor<1x6x8xf32>, tensor<4x3x2xf32>) -> tensor<1x4x4xf32>",
          {"count = 2", "count = 1", "6 features a group and the kernel 3"},
          {"[o, i", "[i, o", "cannot be split into 2 groups"},
          {"[2]", "[2, 2]", "should have length 1"}, {"[2]", "[1]", "should have the shape 1x4x7"});
    RULES("%r = stablehlo.dot_general %a, %b, contracting_dims = [0] x [1] : (tensor<4x5xf32>, "
          "tensor<6x4xf32>) -> tensor<5x6xf32>",
          {"[0] x", "[1] x", "differ in extent"}, {"5x6", "6x5", "should have the shape 5x6"});
    RULES("%r = \"stablehlo.batch_norm_inference\"(%x, %p, %p, %p, %p) {epsilon = 0.5 : f32, "
          "feature_index = 1} : (tensor<4x5xf32>, tensor<5xf32>, tensor<5xf32>, tensor<5xf32>, "
          "tensor<5xf32>) -> tensor<4x5xf32>",
          {"index = 1", "index = 0", "per-feature operand"});
    RULES("%r = \"stablehlo.if\"(%on) ({ stablehlo.return %x : tensor<4xf32> }, { "
          "stablehlo.return %x : tensor<4xf32> }) : (tensor<i1>) -> tensor<4xf32>",
          {"<i1", "<2xi1", "should be tensor<i1>"},
          {"return %x : tensor<4xf32>", "return", "number of values that its region 1 gives"});
}

TEST(faults_of_tosa_data_movement_are_found)
{
    RULES("%r = tosa.reshape %x {new_shape = array<i64: 2, -1>} : (tensor<4x5xf32>) -> "
          "tensor<2x10xf32>",
          {"2, -1", "5, -1", "should have the shape 5x?"});
    RULES("%r = tosa.slice %x {start = array<i64: 1>, size = array<i64: 2>} : (tensor<4xf32>) -> "
          "tensor<2xf32>",
          {": 2>", ": 3>", "should have the shape 3"});
    RULES("%p = arith.constant dense<[[1, 2]]> : tensor<1x2xi32> %r = tosa.pad %x, %p : "
          "(tensor<4xf32>, tensor<1x2xi32>) -> tensor<7xf32>",
          {"1, 2", "1, 3", "should have the shape 8"});
    RULES("%r = tosa.tile %x {multiples = array<i64: 3>} : (tensor<4xf32>) -> tensor<12xf32>",
          {": 3", ": 2", "should have the shape 8"});
    RULES("%r = tosa.reduce_max %x {axis = 1 : i32} : (tensor<4x5xf32>) -> tensor<4x1xf32>",
          {"= 1", "= 0", "should have the shape 1x5"});
}

TEST(faults_of_vector_ops_are_found)
{
    RULES("%r = vector.shape_cast %x : vector<4x5xf32> to vector<20xf32>",
          {"20", "[20]", "number of elements"});
    RULES("%r = vector.broadcast %x : vector<1x5xf32> to vector<6x4x5xf32>",
          {"1x5", "5x1", "does not broadcast"});
    RULES("%r = vector.contract {indexing_maps = [affine_map<(r, c, s) -> (r, s)>, "
          "affine_map<(r, c, s) -> (s, c)>, affine_map<(r, c, s) -> (r, c)>], iterator_types = "
          "[\"parallel\", \"parallel\", \"reduction\"]} %a, %b, %z : vector<4x5xf32>, "
          "vector<5x6xf32> into vector<4x6xf32>",
          {"(s, c)", "(c, s)", "whose extent is 5"},
          {"\"reduction\"", "\"parallel\"", "should index the accumulator"});
    RULES("%r = vector.multi_reduction <add>, %x, %z [0] : vector<4x5xf32> to vector<5xf32>",
          {"[0]", "[1]", "should have the shape 4"});
    RULES("%r = vector.constant_mask [2, 5] : vector<4x5xi1>",
          {"2, 5", "5, 2", "does not fit axis 0"}, {"2, 5", "0, 5", "all 0"});
    RULES("%r = vector.transfer_read %m[%i, %i], %z {permutation_map = affine_map<(y, x) -> (x, "
          "0)>} : memref<?x?xf32>, vector<4x5xf32>",
          {"x, 0", "x, x", "only select and reorder"}, {"(x, 0)", "(x)", "give 2"});
}

TEST(faults_of_linalg_and_tensor_ops_are_found)
{
    RULES("%r = linalg.broadcast ins(%x : tensor<4xf32>) outs(%o : tensor<4x5xf32>) dimensions = "
          "[1]",
          {"[1]", "[0]", "should have the shape 5"});
    RULES("%r = linalg.generic {indexing_maps = [affine_map<(y, x) -> (x, y)>, affine_map<(y, x) "
          "-> (y, x)>], iterator_types = [\"parallel\", \"parallel\"]} ins(%x : tensor<4x5xf32>) "
          "outs(%o : tensor<5x4xf32>) { ^b(%e: f32, %old: f32): linalg.yield %e : f32 } -> "
          "tensor<5x4xf32>",
          {"(x, y)", "(y, x)", "follows loop"}, {", \"parallel\"", "", "should take the 1 loops"});
    RULES("%r = tensor.empty(%n) : tensor<?x5xf32>", {"?x5", "?x?", "one for each ?"});
    RULES("%r = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>",
          {"[0, 1], [2]", "[0], [1, 2]", "should have the shape 2x12"});
}

TEST(faults_of_constants_are_found)
{
    RULES("%c = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi4>",
          {"3, 4", "3", "shape of its list"}, {"4]", "16]", "out of range"},
          {"4]", "4.0]", "decimal point"}, {"2x2x", "?x2x", "no static shape"});
    RULES("%c = arith.constant dense<\"0x01020304\"> : tensor<2xi16>",
          {"04", "", "does not fit its type"}, {"04", "0G", "pairs of hex digits"});
    RULES("%c = arith.constant sparse<[[1]], [2.0]> : tensor<2xf32>", {"[1]", "[2]", "outside"},
          {"2.0", "2", "no decimal point"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_has_its_position_line_and_caret),
        cmocka_unit_test(faults_of_transposes_are_found),
        cmocka_unit_test(faults_of_values_and_functions_are_found),
        cmocka_unit_test(faults_of_elementwise_ops_are_found),
        cmocka_unit_test(faults_of_stablehlo_data_movement_are_found),
        cmocka_unit_test(faults_of_stablehlo_sums_and_control_are_found),
        cmocka_unit_test(faults_of_tosa_data_movement_are_found),
        cmocka_unit_test(faults_of_vector_ops_are_found),
        cmocka_unit_test(faults_of_linalg_and_tensor_ops_are_found),
        cmocka_unit_test(faults_of_constants_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
