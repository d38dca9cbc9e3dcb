/* A rewrite answers in its input's spelling. Extents are equal, so only the text can tell. */
#include "tests/support/rewriting.h"

#define T "tensor<3x3x3xf32>"
#define V "vector<3x3x3xf32>"
#define T_TO_T " : (" T ") -> " T "\n"
#define HLO(name, operand, axes) name " = stablehlo.transpose " operand ", dims = [" axes "]" T_TO_T
#define VECTOR(name, operand, axes)                                                                \
    name " = vector.transpose " operand ", [" axes "] : " V " to " V "\n"

/* The two texts stand before and after the permutation of a transpose of %x. */
static void assert_composes(const char *before, const char *after)
{
    Buffer text = {0};
    buffer_printf(&text, "%%a = %s1, 2, 0%s\n", before, after);
    const size_t second = text.length;
    buffer_printf(&text, "%%b = %s1, 0, 2%s\n", before, after);
    strstr(text.data + second, "%x")[1] = 'a';
    Buffer expected = {0};
    buffer_printf(&expected, "%%b = %s2, 1, 0%s\n", before, after);
    assert_string_equal(rewritten(buffer_text(&text), "*.compose"), buffer_text(&expected));
    buffer_free(&text);
    buffer_free(&expected);
}

TEST(compose_keeps_each_spelling_of_a_transpose)
{
    assert_composes("stablehlo.transpose %x, dims = [",
                    "] {a.b} : (" T ") -> " T " loc(\"f\":1:2)");
    assert_composes("\"stablehlo.transpose\"(%x) <{permutation = array<i64: ",
                    ">}> : (" T ") -> " T);
    assert_composes("\"mhlo.transpose\"(%x) {permutation = dense<[",
                    "]> : tensor<3xi64>} : (" T ") -> (" T ")");
    assert_composes("tosa.transpose %x {perms = array<i32: ", ">} : (" T ") -> " T);
    assert_composes("vector.transpose %x, [", "] : " V " to " V " // why");
    assert_composes("\"vector.transpose\"(%x) {transp = [", "]} : (" V ") -> " V);
    assert_composes("linalg.transpose ins(%x : " T ") outs(%o : " T ") permutation = [", "]");
}

TEST(a_shared_permutation_operand_is_left_alone)
{
    assert_string_equal(
        rewritten("%p = \"tosa.const\"() {value = dense<[1, 2, 0]> : tensor<3xi64>} : () -> "
                  "tensor<3xi64>\n"
                  "%a = tosa.transpose %x, %p : (" T ", tensor<3xi64>) -> " T "\n"
                  "%b = tosa.transpose %a, %p : (" T ", tensor<3xi64>) -> " T "\n"
                  "x.use %p\n",
                  "default"),
        "%p = \"tosa.const\"() {value = dense<[1, 2, 0]> : tensor<3xi64>} : () -> tensor<3xi64>\n"
        "%b_1 = \"tosa.const\"() {value = dense<[2, 0, 1]> : tensor<3xi64>} : () -> tensor<3xi64>\n"
        "%b = tosa.transpose %x, %b_1 : (" T ", tensor<3xi64>) -> " T "\n"
        "x.use %p\n");
}

TEST(a_tosa_reshape_is_that_of_the_transposes_release)
{
#define TYPES "tensor<1x?x3xf32>"
    assert_string_equal(
        rewritten("%0 = tosa.transpose %x {perms = array<i32: 1, 2, 0>, a.b} : (" TYPES
                  ") -> tensor<?x3x1xf32>\n",
                  "default"),
        "%v0 = tosa.const_shape {values = dense<[-1, 3, 1]> : tensor<3xindex>} : () -> "
        "!tosa.shape<3>\n"
        "%0 = tosa.reshape %x, %v0 {a.b} : (" TYPES ", !tosa.shape<3>) -> tensor<?x3x1xf32>\n");
#define OLD                                                                                        \
    "%p = arith.constant dense<[1, 2, 0]> : tensor<3xi32>\n"                                       \
    "%0 = \"tosa.transpose\"(%x, %p) : (" TYPES ", tensor<3xi32>) -> tensor<?x3x1xf32>\n"
    assert_string_equal(rewritten(OLD, "default"),
                        "%0 = \"tosa.reshape\"(%x) {new_shape = array<i64: -1, 3, 1>} : (" TYPES
                        ") -> tensor<?x3x1xf32>\n");
    assert_contains(rewritten(OLD "%1 = \"tosa.reshape\"(%y) {new_shape = [27]} : (" T
                                  ") -> tensor<27xf32>\n",
                              "default"),
                    "{new_shape = [-1, 3, 1]}");
}

#define GROUPS "batch_group_count = 1 : i64, feature_group_count = 1 : i64"
#define CONV_TYPES " : (" T ", " T ") -> tensor<3x1x3xf32>\n"

TEST(convolution_dimension_numbers_keep_their_form)
{
    assert_contains(
        rewritten(HLO("%t", "%x",
                      "1, 2, 0") "%c = \"stablehlo.convolution\"(%t, %w) {dimension_numbers = "
                                 "#stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, " GROUPS
                                 "}" CONV_TYPES,
                  "default"),
        "(%x, %w) {dimension_numbers = #stablehlo.conv<[f, b, 0]x[0, i, o]->[b, 0, f]>, ");
#define KEYS(batch, feature, spatial)                                                              \
    "input_batch_dimension = " batch " : i64, input_feature_dimension = " feature                  \
    " : i64, input_spatial_dimensions = dense<" spatial "> : tensor<1xi64>"
    assert_contains(
        rewritten(
            "%t = \"mhlo.transpose\"(%x) {permutation = dense<[1, 2, 0]> : tensor<3xi64>}" T_TO_T
            "%c = \"mhlo.convolution\"(%t, %w) {dimension_numbers = {" KEYS(
                "0", "2", "1") ", kernel_input_feature_dimension = 1 : i64, "
                               "kernel_output_feature_dimension = 2 : i64, "
                               "kernel_spatial_dimensions = dense<0> : tensor<1xi64>, "
                               "output_batch_dimension = 0 : i64, "
                               "output_feature_dimension = 2 : i64, output_spatial_dimensions = "
                               "dense<1> : tensor<1xi64>}, " GROUPS "}" CONV_TYPES,
            "default"),
        KEYS("1", "0", "[2]"));
}

TEST(swapping_a_dots_operands_swaps_their_precisions)
{
#define DOT_TYPES " : (" T ", tensor<3x3xf32>) -> " T "\n"
#define SWAPPED_TYPES " : (tensor<3x3xf32>, " T ") -> " T "\n"
    assert_string_equal(
        rewritten("%d = stablehlo.dot_general %x, %y, contracting_dims = [2] x [0], precision = "
                  "[DEFAULT, HIGH]" DOT_TYPES HLO("%r", "%d", "2, 0, 1"),
                  "default"),
        "%r = stablehlo.dot_general %y, %x, contracting_dims = [0] x [2], precision = [HIGH, "
        "DEFAULT]" SWAPPED_TYPES);
    assert_string_equal(
        rewritten(
            "%d = \"stablehlo.dot_general\"(%x, %y) {dot_dimension_numbers = #stablehlo.dot<"
            "rhs_contracting_dimensions = [0], lhs_contracting_dimensions = [2]>}" DOT_TYPES HLO(
                "%r", "%d", "2, 0, 1"),
            "default"),
        "%r = \"stablehlo.dot_general\"(%y, %x) {dot_dimension_numbers = #stablehlo.dot<"
        "lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [2]>}" SWAPPED_TYPES);
}

TEST(a_shared_alias_is_copied_and_never_edited)
{
#define ALIASES                                                                                    \
    "#a = affine_map<(b, m, n, k) -> (b, m, k)>\n"                                                 \
    "#maps = [#a, affine_map<(b, m, n, k) -> (b, k, n)>, #c]\n"                                    \
    "#c = affine_map<(b, m, n, k) -> (b, m, n)>\n"                                                 \
    "#trait = {indexing_maps = #maps, " LOOPS "}\n"
#define LOOPS "iterator_types = [\"parallel\", \"parallel\", \"parallel\", \"reduction\"]"
#define CONTRACT_TYPES " : " V ", " V " into " V "\n"
    assert_string_equal(
        rewritten(ALIASES VECTOR("%t", "%x",
                                 "1, 2, 0") "%r = vector.contract #trait %t, %y, %z" CONTRACT_TYPES,
                  "default"),
        ALIASES "%r = vector.contract {indexing_maps = [affine_map<(b, m, n, k) -> (k, b, m)>, "
                "affine_map<(b, m, n, k) -> (b, k, n)>, #c], " LOOPS "} %x, %y, %z" CONTRACT_TYPES);
}

TEST(a_transfer_gets_the_map_that_it_lacked)
{
#define MAP "permutation_map = affine_map<(d0, d1, d2) -> (d2, d0, d1)>"
#define WRITE(operand, attributes)                                                                 \
    "vector.transfer_write " operand ", %m[%i, %i, %i] " attributes ": " V ", memref<9x9x9xf32>\n"
    assert_string_equal(rewritten(VECTOR("%t", "%x", "1, 2, 0") WRITE("%t", ""), "default"),
                        WRITE("%x", "{" MAP "} "));
    assert_string_equal(rewritten(VECTOR("%t", "%x", "1, 2, 0")
                                      WRITE("%t", "{in_bounds = [true, false, false]} "),
                                  "default"),
                        WRITE("%x", "{in_bounds = [false, true, false], " MAP "} "));
}

TEST(a_generic_loop_gets_new_argument_types)
{
#define A "tensor<2x3xf32>"
#define B "tensor<3x2xf32>"
#define LOOP(name, initial, type)                                                                  \
    name " = \"stablehlo.while\"(" initial ") ({\n^bb0(%a: " type " loc(\"a\")):\n"                \
         "  stablehlo.return %p : tensor<i1>\n}, {\n^bb0(%a: " type "):\n"                         \
         "  %n = stablehlo.negate %a : " type "\n  stablehlo.return %n : " type "\n}) : (" type    \
         ") -> " type "\n"
    const char *text = rewritten("%t = stablehlo.transpose %x, dims = [1, 0] : (" A ") -> " B
                                 "\n" LOOP("%r", "%t", B),
                                 "sink");
    assert_contains(text, "\"stablehlo.while\"(%x) ({\n^bb0(%a: " A " loc(\"a\")):\n");
    assert_contains(text, "^bb0(%a: " A "):\n  %n_2 = stablehlo.negate %a : " A
                          "\n  stablehlo.return %n_2 : " A);
    assert_contains(text, "%r = stablehlo.transpose %r_1, dims = [1, 0] : (" A ") -> " B "\n");
}

TEST(sinking_moves_a_quantized_axis_and_bounds)
{
#define QUANTIZED(axis) "tensor<2x2x2x!quant.uniform<i8:f32:" axis ", {0.5, 0.25}>>"
    assert_contains(
        rewritten(
            "%t = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x2x2xf32>) -> "
            "tensor<2x2x2xf32>\n"
            "%q = stablehlo.uniform_quantize %t : (tensor<2x2x2xf32>) -> " QUANTIZED("0") "\n",
            "sink"),
        "uniform_quantize %x : (tensor<2x2x2xf32>) -> " QUANTIZED("1"));
#define BOUNDED(bounds) "tensor<?x?x?xf32, #stablehlo.bounds<" bounds ">>"
    assert_contains(
        rewritten(
            "%t = stablehlo.transpose %x, dims = [1, 2, 0] : (" BOUNDED("2, 3, 4") ") -> " BOUNDED(
                "3, 4, 2") "\n"
                           "%n = stablehlo.negate %t : " BOUNDED("3, 4, 2") "\n",
            "sink"),
        "stablehlo.negate %x : " BOUNDED("2, 3, 4"));
}

TEST(a_new_empty_tensor_takes_the_dynamic_sizes_in_its_own_order)
{
#define DYNAMIC "tensor<?x?x?xf32>"
    const char *text =
        rewritten("%e = tensor.empty(%j, %k, %i) : " DYNAMIC "\n"
                  "%t = linalg.transpose ins(%x : " DYNAMIC ") outs(%e : " DYNAMIC
                  ") permutation = [1, 2, 0]\n"
                  "%r = linalg.abs ins(%t : " DYNAMIC ") outs(%e : " DYNAMIC ") -> " DYNAMIC "\n",
                  "sink");
    assert_contains(text, "%r_1 = tensor.empty(%i, %j, %k) : " DYNAMIC
                          "\n%r_2 = linalg.abs ins(%x : " DYNAMIC ") outs(%r_1");
    assert_contains(text, "%r_3 = tensor.empty(%j, %k, %i) : " DYNAMIC
                          "\n%r = linalg.transpose ins(%r_2");
}

TEST(new_lines_follow_the_files_indentation_and_line_ends)
{
    assert_string_equal(
        rewritten("func.func @f(%x: " T
                  ") {\r\n\t%0 = stablehlo.transpose %x, dims = [1, 2, 0] : (" T ") -> " T "\r\n"
                  "\t%1 = stablehlo.negate %0 : " T " // kept\r\n\tx.use %1 { %v1 = x.make }\r\n}",
                  "sink"),
        "func.func @f(%x: " T ") {\r\n\t%v1_1 = stablehlo.negate %x : " T "\r\n"
        "\t%1 = stablehlo.transpose %v1_1, dims = [1, 2, 0] : (" T ") -> " T
        " // kept\r\n\tx.use %1 { %v1 = x.make }\r\n}");
}

TEST(ops_that_share_a_line_go_on_sharing_it)
{
    assert_string_equal(rewritten("x.op { %t = stablehlo.transpose %x, dims = [1, 2, 0] : (" T
                                  ") -> " T " %n = stablehlo.negate %t : " T " x.use %n }",
                                  "sink"),
                        "x.op { %n_1 = stablehlo.negate %x : " T
                        " %n = stablehlo.transpose %n_1, dims = [1, 2, 0] : (" T ") -> " T
                        " x.use %n }");
}

TEST(a_name_moves_up_only_where_no_region_in_between_has_it)
{
#define BETWEEN "x.op { %r = x.make }\n"
    assert_string_equal(
        rewritten("%e = stablehlo.unary_einsum %x, config = \"abc->abc\"" T_TO_T BETWEEN HLO(
                      "%r", "%e", "1, 2, 0") "x.use %r\n",
                  "default"),
        "%e = stablehlo.unary_einsum %x, config = \"abc->bca\"" T_TO_T BETWEEN "x.use %e\n");
}

TEST(a_broadcast_that_only_reorders_joins_the_transpose)
{
    assert_string_equal(rewritten("%b = stablehlo.broadcast_in_dim %x, dims = [2, 0, 1]" T_TO_T HLO(
                                      "%r", "%b", "1, 0, 2"),
                                  "default"),
                        HLO("%r", "%x", "2, 1, 0"));
    assert_string_equal(
        rewritten(HLO("%t", "%x",
                      "1, 0, 2") "%r = stablehlo.broadcast_in_dim %t, dims = [2, 0, 1]" T_TO_T,
                  "default"),
        HLO("%r", "%x", "0, 2, 1"));
}

TEST(ops_made_from_generic_ones_are_generic)
{
#define GENERIC_CONV(name, input)                                                                  \
    name " = \"stablehlo.convolution\"(" input ", %w) {dimension_numbers = #stablehlo.conv<"       \
         "[b, 0, f]x[0, i, o]->[b, 0, f]>, " GROUPS "} : (" T ", tensor<1x3x3xf32>) -> " T "\n"
    const char *text =
        rewritten("%i = \"stablehlo.iota\"() <{iota_dimension = 1 : i64}> : () -> " T "\n"
                  "%t = \"stablehlo.transpose\"(%i) <{permutation = array<i64: 1, 2, 0>}>" T_TO_T
                  "%e = \"stablehlo.unary_einsum\"(%x) {einsum_config = \"abc->ca\"} : (" T
                  ") -> tensor<3x3xf32>\n" GENERIC_CONV("%c", "%x") GENERIC_CONV("%d", "%c"),
                  "stablehlo.fold-iota,stablehlo.einsum-to-dot,stablehlo.conv-conv");
    assert_contains(text, "%i = \"stablehlo.constant\"() <{value = dense<[[[");
    assert_contains(text, "%e = \"stablehlo.transpose\"(");
    assert_contains(text, "window_reversal = array<i1: true>");
    assert_lacks(text, "= stablehlo.");
}

TEST(equal_constants_and_transposes_become_the_first)
{
#define CONSTANT(name, value) name " = arith.constant dense<" value "> : " V "\n"
    assert_string_equal(
        rewritten(CONSTANT("%a", "1.0") CONSTANT("%b", "2.0") CONSTANT("%c", "1.0")
                      VECTOR("%d", "%x", "1, 2, 0") VECTOR("%e", "%x", "2, 0, 1")
                          VECTOR("%f", "%x", "1, 2, 0")
                              VECTOR("%g", "%x", "1, 2, 0") "x.use %a, %b, %c, %d, %e, %f, %g\n",
                  "any.cse"),
        CONSTANT("%a", "1.0") CONSTANT("%b", "2.0") VECTOR("%d", "%x", "1, 2, 0")
            VECTOR("%e", "%x", "2, 0, 1") "x.use %a, %b, %a, %d, %e, %d, %d\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compose_keeps_each_spelling_of_a_transpose),
        cmocka_unit_test(a_shared_permutation_operand_is_left_alone),
        cmocka_unit_test(a_tosa_reshape_is_that_of_the_transposes_release),
        cmocka_unit_test(convolution_dimension_numbers_keep_their_form),
        cmocka_unit_test(swapping_a_dots_operands_swaps_their_precisions),
        cmocka_unit_test(a_shared_alias_is_copied_and_never_edited),
        cmocka_unit_test(a_transfer_gets_the_map_that_it_lacked),
        cmocka_unit_test(a_generic_loop_gets_new_argument_types),
        cmocka_unit_test(sinking_moves_a_quantized_axis_and_bounds),
        cmocka_unit_test(a_new_empty_tensor_takes_the_dynamic_sizes_in_its_own_order),
        cmocka_unit_test(new_lines_follow_the_files_indentation_and_line_ends),
        cmocka_unit_test(ops_that_share_a_line_go_on_sharing_it),
        cmocka_unit_test(a_name_moves_up_only_where_no_region_in_between_has_it),
        cmocka_unit_test(a_broadcast_that_only_reorders_joins_the_transpose),
        cmocka_unit_test(ops_made_from_generic_ones_are_generic),
        cmocka_unit_test(equal_constants_and_transposes_become_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
