/* Each spelling that a typed op has had is understood, and means the same. */
#include "core/ops/fields/dimensions.h"
#include "core/ops/fields/fields.h"
#include "tests/support/reading.h"

TEST(a_transposed_type_may_be_less_exact_or_of_rank_0)
{
    assert_valid(
        "%t = stablehlo.transpose %x, dims = [1, 0] : (tensor<4x5xf32>) -> (tensor<?x4xf32>)");
    assert_valid(
        "%t = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<4x5xf32>) -> tensor<*xf32>");
    assert_valid(
        "%t = tosa.transpose %x, %order : (tensor<4x5xf32>, tensor<2xi32>) -> tensor<?x?xf32>");
    assert_valid("%t = stablehlo.transpose %x, dims = [] : (tensor<f32>) -> tensor<f32>");
    assert_valid("%t = vector.transpose %x, [] : vector<f32> to vector<f32>");
}

TEST(tosa_reshape_and_const)
{
    assert_valid(
        "%r = \"tosa.reshape\"(%x) {new_shape = [20]} : (tensor<4x5xf32>) -> tensor<20xf32>");
    assert_valid(
        "%r = \"tosa.reshape\"(%x) <{new_shape = array<i64: -1, 2>}> : (tensor<4x5xf32>) -> "
        "tensor<10x2xf32>");
    assert_valid("%r = tosa.reshape %x {new_shape = array<i64: 20>} : (tensor<4x5xf32>) -> "
                 "tensor<20xf32>");
    assert_valid(
        "%s = tosa.const_shape {values = dense<4> : tensor<2xindex>} : () -> !tosa.shape<2> %r "
        "= tosa.reshape %x, %s : (tensor<16xf32>, !tosa.shape<2>) -> tensor<4x4xf32>");
    assert_valid(
        "%s = tosa.const_shape {value = dense<> : tensor<0xindex>} : () -> !tosa.shape<0> %r = "
        "tosa.reshape %x, %s : (tensor<1xf32>, !tosa.shape<0>) -> tensor<f32>");
    assert_valid(
        "%c = \"tosa.const\"() {value = dense<[4, 5]> : tensor<2xi8>} : () -> tensor<2xi8>");
    assert_valid("%c = \"tosa.const\"() <{values = dense<[4, 5]> : tensor<2xi8>}> : () -> "
                 "tensor<2x!quant.uniform<i8:f32, 0.5>>");
}

TEST(vector_contract)
{
    assert_valid(
        "%c = vector.contract {indexing_maps = [affine_map<(r, c, s) -> (r, s)>, "
        "affine_map<(r, c, s) -> (s, c)>, affine_map<(r, c, s) -> (r, c)>], iterator_types = "
        "[\"parallel\", \"parallel\", \"reduction\"], kind = #vector.kind<maxf>} %a, %b, %z "
        "{my.tag} : vector<4x5xf32>, vector<5x6xf32> into vector<4x6xf32>");
    assert_valid(
        "#i = affine_map<(n) -> (n)> #maps = [#i, #i, affine_map<(n) -> ()>] #dot = "
        "{indexing_maps = #maps, iterator_types = [\"reduction\"]} %c = vector.contract #dot "
        "%a, %a, %z : vector<4xf32>, vector<4xf32> into f32");
    assert_valid(
        "%c = \"vector.contract\"(%a, %b, %z) <{indexing_maps = [affine_map<(r, c, s) -> (r, "
        "s)>, affine_map<(r, c, s) -> (s, c)>, affine_map<(r, c, s) -> (r, c)>], "
        "iterator_types = [#vector.iterator_type<parallel>, #vector.iterator_type<parallel>, "
        "#vector.iterator_type<reduction>]}> : (vector<4x5xf32>, vector<5x6xf32>, "
        "vector<4x6xf32>) -> vector<4x6xf32>");
    assert_valid(
        "%m = vector.constant_mask [1, 1] : vector<4x4xi1> %c = vector.contract {indexing_maps "
        "= [affine_map<(r, c, s) -> (r, s)>, affine_map<(r, c, s) -> (s, c)>, affine_map<(r, "
        "c, s) -> (r, c)>], iterator_types = [\"parallel\", \"parallel\", \"reduction\"]} %a, "
        "%a, %a, %m, %m : vector<4x4xf32>, vector<4x4xf32> into vector<4x4xf32>");
    assert_valid(
        "%c = vector.mask %on { vector.contract {indexing_maps = [affine_map<(r, c, s) -> (r, "
        "s)>, affine_map<(r, c, s) -> (s, c)>, affine_map<(r, c, s) -> (r, c)>], "
        "iterator_types = [\"parallel\", \"parallel\", \"reduction\"]} %a, %b, %z : "
        "vector<4x5xf32>, vector<5x6xf32> into vector<4x6xf32> } : vector<4x6x5xi1> -> "
        "vector<4x6xf32>");
}

TEST(stablehlo_convolution)
{
    assert_valid("%c = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, 0, f], "
                 "window = {reverse = [true], stride = [2], pad = [[1, 0]], rhs_dilate = [2], "
                 "lhs_dilate = [1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : "
                 "(tensor<1x3x8xf32>, tensor<5x3x2xf32>) -> tensor<1x4x5xf32>");
    assert_valid(
        "%c = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0] x [o, i, 0] -> [b, 0, f], "
        "window = {stride = [], pad = []} {batch_group_count = 1 : i64, feature_group_count = "
        "1 : i64} : (tensor<1x3x8xf32>, tensor<5x3x2xf32>) -> tensor<1x7x5xf32>");
    assert_valid(
        "%c = \"mhlo.convolution\"(%x, %w) {dimension_numbers = #mhlo.conv<[b, f, 0]x[o, i, "
        "0]->[b, 0, f]>, window_strides = dense<2> : tensor<1xi64>, padding = dense<1> : "
        "tensor<1x2xi64>, batch_group_count = 1 : i64, feature_group_count = 1 : i64} : "
        "(tensor<1x3x8xf32>, tensor<5x3x2xf32>) -> tensor<1x5x5xf32>");
    assert_valid(
        "%c = \"stablehlo.convolution\"(%x, %w) <{dimension_numbers = #stablehlo.conv<raw "
        "input_batch_dimension = 0, input_feature_dimension = 1, input_spatial_dimensions = "
        "[2], kernel_output_feature_dimension = 0, kernel_input_feature_dimension = 1, "
        "kernel_spatial_dimensions = [2], output_batch_dimension = 0, "
        "output_spatial_dimensions = [1], output_feature_dimension = 2>, window_reversal = "
        "array<i1: true>, batch_group_count = 1 : i64, feature_group_count = 1 : i64}> : "
        "(tensor<1x3x8xf32>, tensor<5x3x2xf32>) -> tensor<1x7x5xf32>");
    assert_valid(
        "%c = \"mhlo.convolution\"(%x, %w) {dimension_numbers = {input_batch_dimension = 0 : "
        "i64, input_feature_dimension = 1 : i64, input_spatial_dimensions = dense<2> : "
        "tensor<1xi64>, kernel_output_feature_dimension = 0 : i64, "
        "kernel_input_feature_dimension = 1 : i64, kernel_spatial_dimensions = dense<2> : "
        "tensor<1xi64>, output_batch_dimension = 0 : i64, output_spatial_dimensions = dense<1> "
        ": tensor<1xi64>, output_feature_dimension = 2 : i64}, batch_group_count = 1 : i64, "
        "feature_group_count = 1 : i64} : (tensor<1x3x8xf32>, tensor<5x3x2xf32>) -> "
        "tensor<1x7x5xf32>");
}

TEST(stablehlo_dot_general_and_einsum)
{
    assert_valid(
        "%d = stablehlo.dot_general %a, %b, batching_dims = [2] x [0], contracting_dims = [0] "
        "x [1], precision = [HIGH, HIGH], algorithm = <lhs_precision_type = tf32, "
        "num_primitive_operations = 1> : (tensor<4x5x6xf32>, tensor<6x4xf32>) -> "
        "tensor<6x5xf32>");
    assert_valid(
        "%d = \"stablehlo.dot_general\"(%a, %b) <{dot_dimension_numbers = "
        "#stablehlo.dot<rhs_contracting_dimensions = [1], lhs_contracting_dimensions = [0]>}> "
        ": (tensor<4x5xf32>, tensor<6x4xf32>) -> tensor<5x6xf32>");
    assert_valid(
        "%d = \"stablehlo.dot_general\"(%a, %b) {dot_dimension_numbers = #stablehlo.dot<>} : "
        "(tensor<4xf32>, tensor<6xf32>) -> tensor<4x6xf32>");
    assert_valid(
        "%d = \"mhlo.dot_general\"(%a, %b) {dot_dimension_numbers = {lhs_batching_dimensions = "
        "dense<> : tensor<0xi64>, lhs_contracting_dimensions = dense<0> : tensor<1xi64>, "
        "rhs_batching_dimensions = dense<> : tensor<0xi64>, rhs_contracting_dimensions = "
        "dense<1> : tensor<1xi64>}} : (tensor<4x5xf32>, tensor<6x4xf32>) -> tensor<5x6xf32>");
    assert_valid("%e = stablehlo.einsum %a, %b, config = \"ab,cb->ac\" : (tensor<4x5xf32>, "
                 "tensor<6x5xf32>) -> tensor<4x6xf32> %u = stablehlo.unary_einsum %e, config = "
                 "\"ab->a\" : (tensor<4x6xf32>) -> tensor<4xf32>");
    assert_valid("%e = \"stablehlo.einsum\"(%a, %a) {einsum_config = \"...?\"} : (tensor<4xf32>, "
                 "tensor<4xf32>) -> tensor<4xf32>");
}

TEST(constant_ops)
{
    assert_valid("%c = stablehlo.constant {my.tag} dense<2.5> : tensor<4xf32>");
    assert_valid("%c = \"stablehlo.constant\"() <{value = dense<2.5> : tensor<4xf32>}> : () -> "
                 "tensor<4xf32>");
    assert_valid(
        "%c = stablehlo.constant() {value = dense<2.5> : tensor<4xf32>} : () -> tensor<4xf32>");
    assert_valid("#data = dense<2.5> : tensor<4xf32>\n"
                 "%c = arith.constant #data");
    assert_valid("%c = arith.constant dense_resource<__elided__> : tensor<4xf32>");
    assert_valid(
        "%c = arith.constant opaque<\"elided_large_const\", \"0xDEADBEEF\"> : tensor<4xf32>");
}

#define FROM "tensor<2x3x4xf32>"
#define TO "tensor<3x4x2xf32>"
#define TYPES " : (" FROM ") -> " TO
#define WITH_ORDER(type) " : (" FROM ", tensor<3x" type ">) -> (" TO ")"
#define VECTORS " : (vector<2x3x4xf32>) -> vector<3x4x2xf32>"

TEST(every_transpose_gives_its_permutation)
{
    static const char *const spellings[] = {
        "%t = stablehlo.transpose %x, dims = [1, 2, 0] {my.tag}" TYPES,
        "%t = \"stablehlo.transpose\"(%x) <{permutation = array<i64: 1, 2, 0>}>" TYPES,
        "%t = \"stablehlo.transpose\"(%x) {\"permutation\" = array<i64: 1, 2, 0>}" TYPES,
        "%t = \"mhlo.transpose\"(%x) {permutation = dense<[1, 2, 0]> : tensor<3xi64>}" TYPES,
        "#p = array<i32: 1, 2, 0>\n%t = tosa.transpose %x {perms = #p}" TYPES,
        "%t = \"tosa.transpose\"(%x) <{perms = array<i32: 1, 2, 0>}>" TYPES,
        "%p = arith.constant dense<[1, 2, 0]> : tensor<3xi64>\n"
        "%t = \"tosa.transpose\"(%x, %p)" WITH_ORDER("i64"),
        "%p = \"tosa.const\"() <{value = dense<\"0x010000000200000000000000\"> : tensor<3xi32>}>"
        " : () -> tensor<3xi32>\n%t = tosa.transpose %x, %p" WITH_ORDER("i32"),
        "%t = vector.transpose %x, [1, 2, 0] {my.tag} : vector<2x3x4xf32> to vector<3x4x2xf32>",
        "%t = \"vector.transpose\"(%x) {transp = [1, 2, 0]}" VECTORS,
        "%t = \"vector.transpose\"(%x) <{permutation = array<i64: 1, 2, 0>}>" VECTORS,
        "%t = linalg.transpose ins(%x : " FROM ") outs(%o : " TO ") permutation = [1, 2, 0]",
        "%t = \"linalg.transpose\"(%x, %o) <{permutation = array<i64: 1, 2, 0>}> ({\n"
        "^b(%e: f32, %old: f32): linalg.yield %e : f32 }) : (" FROM ", " TO ") -> " TO,
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Module *module = open_cleanly(spellings[i]);
        const Op *op = op_at(module, "%t");
        Perm perm;
        assert_int_equal(op_kind(op), OP_TRANSPOSE);
        assert_true(transpose_permutation(op, &perm));
        assert_string_equal(perm_text(&perm).text, "[1, 2, 0]");
        assert_int_equal(op->results[0].type->extents[0], 3);
        module_free(module);
    }
}

TEST(a_transpose_of_buffers_has_no_result_and_is_not_pure)
{
    Module *module = open_cleanly("linalg.transpose ins(%x : memref<4x5xi8>) "
                                  "outs(%o : memref<5x4xi8>) permutation = [1, 0] {my.tag}");
    const Op *op = op_at(module, "linalg.transpose");
    assert_int_equal(op_kind(op), OP_TRANSPOSE);
    assert_int_equal(op->result_count, 0);
    assert_false(op_is_pure(op));
    module_free(module);
}

TEST(only_whole_names_are_transposes)
{
    Module *module = open_cleanly("tosa.transpose_conv2d %x\nmy.transpose %x");
    FOR_EACH_OP_UNDER (op, module->root)
        assert_false(op_is_named_transpose(op));
    module_free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transposed_type_may_be_less_exact_or_of_rank_0),
        cmocka_unit_test(tosa_reshape_and_const),
        cmocka_unit_test(vector_contract),
        cmocka_unit_test(stablehlo_convolution),
        cmocka_unit_test(stablehlo_dot_general_and_einsum),
        cmocka_unit_test(constant_ops),
        cmocka_unit_test(every_transpose_gives_its_permutation),
        cmocka_unit_test(a_transpose_of_buffers_has_no_result_and_is_not_pure),
        cmocka_unit_test(only_whole_names_are_transposes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
