/* Ops on small constants, against results worked out by hand from their specifications. */
#include "core/analysis/compare.h"
#include "tests/support/reading.h"

#define I(shape) "tensor<" shape "xi32>"
#define V(shape) "vector<" shape "xi32>"

static const char constants[] = "%m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : " I(
    "2x3") "\n"
           "%v = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : " V(
               "2x3") "\n"
                      "%row = arith.constant dense<[1, 2, 3]> : " I(
                          "3") "\n"
                               "%nine = arith.constant dense<9> : tensor<i32>\n"
                               "%signal = arith.constant dense<[[[1], [2], [3], [4]]]> : " I(
                                   "1x4x1") "\n"
                                            "%taps = arith.constant dense<[[[1]], [[10]]]> : " I(
                                                "2x1x1") "\n"
                                                         "%i0 = arith.constant 0 : index\n%i1 = "
                                                         "arith.constant 1 : index\n"
                                                         "%i3 = arith.constant 3 : index\n%pad = "
                                                         "arith.constant 7 : i32\n";

static const struct {
    const char *ops, *type, *literal;
} cases[] = {
    {"%c = stablehlo.iota dim = 0 : " I(
         "2x2x2") "\n"
                  "%r = stablehlo.transpose %c, dims = [1, 2, 0] : (" I("2x2x2") ") -> " I("2x2x2"),
     I("2x2x2"), "[[[0, 1], [0, 1]], [[0, 1], [0, 1]]]"},
    {"%r = stablehlo.broadcast_in_dim %m, dims = [2, 0] : (" I("2x3") ") -> " I("3x1x2"),
     I("3x1x2"), "[[[1, 4]], [[2, 5]], [[3, 6]]]"},
    {"%r = stablehlo.pad %row, %nine, low = [-1], high = [1], interior = [1] : (" I(
         "3") ", tensor<i32>) -> " I("5"),
     I("5"), "[9, 2, 9, 3, 9]"},
    {"%r = stablehlo.slice %m [1:2, 0:3:2] : (" I("2x3") ") -> " I("1x2"), I("1x2"), "[[4, 6]]"},
    {"%r = stablehlo.dynamic_slice %row, %nine, sizes = [2] : (" I("3") ", tensor<i32>) -> " I("2"),
     I("2"), "[2, 3]"},
    {"%r = stablehlo.reduce(%m init: %nine) applies stablehlo.add across dimensions = [0] : (" I(
         "2x3") ", tensor<i32>) -> " I("3"),
     I("3"), "[14, 16, 18]"},
    {"%r = stablehlo.convolution(%signal, %taps) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], "
     "window = {stride = [2], pad = [[1, 0]], rhs_dilate = [2], reverse = [1]} {batch_group_count "
     "= "
     "1 : i64, feature_group_count = 1 : i64} : (" I("1x4x1") ", " I("2x1x1") ") -> " I("1x2x1"),
     I("1x2x1"), "[[[2], [24]]]"},
    {"%r = stablehlo.dot_general %m, %m, contracting_dims = [1] x [1] : (" I("2x3") ", " I(
         "2x3") ") -> " I("2x2"),
     I("2x2"), "[[14, 32], [32, 77]]"},
    {"%r = stablehlo.einsum %m, %row, config = \"ij,j->ji\" : (" I("2x3") ", " I("3") ") -> " I(
         "3x2"),
     I("3x2"), "[[1, 4], [4, 10], [9, 18]]"},
    {"%r = stablehlo.unary_einsum %m, config = \"ij->j\" : (" I("2x3") ") -> " I("3"), I("3"),
     "[5, 7, 9]"},
    {"%r = stablehlo.dot %m, %row : (" I("2x3") ", " I("3") ") -> " I("2"), I("2"), "[14, 32]"},
    {"%r = \"tosa.tile\"(%row) {multiples = array<i64: 2>} : (" I("3") ") -> " I("6"), I("6"),
     "[1, 2, 3, 1, 2, 3]"},
    {"%r = tosa.reduce_product %m {axis = 1 : i32} : (" I("2x3") ") -> " I("2x1"), I("2x1"),
     "[[6], [120]]"},
    {"%f = arith.constant dense<[0.5, 1.5, -2.7]> : tensor<3xf32>\n"
     "%r = tosa.cast %f : (tensor<3xf32>) -> " I("3"),
     I("3"), "[0, 2, -3]"},
    {"%r = vector.transfer_read %m[%i0, %i1], %pad {permutation_map = affine_map<(i, j) -> (j, "
     "i)>} : " I("2x3") ", " V("3x2"),
     V("3x2"), "[[2, 5], [3, 6], [7, 7]]"},
    {"%s = arith.constant dense<100> : " V(
         "2") "\n%on = vector.constant_mask [2, 2] : vector<2x3xi1>\n"
              "%r = vector.mask %on { vector.multi_reduction <add>, %v, %s [1] : " V(
                  "2x3") " to " V("2") " } : vector<2x3xi1> -> " V("2"),
     V("2"), "[103, 109]"},
    {"%s = arith.constant dense<0> : " I("2") "\n%k = arith.constant dense<[1, 10]> : " I(
         "2") "\n"
              "%r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, "
              "k) -> "
              "(k)>, affine_map<(i, k) -> (i)>], iterator_types = [\"parallel\", \"reduction\"]} "
              "ins(%row, %k : " I("3") ", " I("2") ") outs(%s : " I(
                  "2") ") {\n^bb0(%a: i32, %b: i32, %c: i32):\n"
                       "%p = arith.muli %a, %b : i32\n%q = arith.addi %p, %c : i32\nlinalg.yield "
                       "%q : i32\n} -> " I("2"),
     I("2"), "[21, 32]"},
    {"%r = tensor.extract_slice %m[%i1, 0] [1, 2] [1, 2] : " I("2x3") " to " I("2"), I("2"),
     "[4, 6]"},
    {"%r = tensor.insert_slice %row into %m[1, 0] [1, 3] [1, 1] : " I("3") " into " I("2x3"),
     I("2x3"), "[[1, 2, 3], [1, 2, 3]]"},
    {"%r = tensor.concat dim(0) %row, %row : (" I("3") ", " I("3") ") -> " I("6"), I("6"),
     "[1, 2, 3, 1, 2, 3]"},
    {"%r = tensor.pad %row low[1] high[0] {\n^bb0(%i: index):\ntensor.yield %pad : i32\n} : " I(
         "3") " to " I("4"),
     I("4"), "[7, 1, 2, 3]"},
    {"%e = vector.extract %v[1] : " V("3") " from " V(
         "2x3") "\n%f = vector.insert %pad, %e [0] : i32 into " V("3") "\n"
                                                                       "%r = vector.shuffle %e, %f "
                                                                       "[3, 2] : " V("3") ", " V(
                                                                           "3"),
     V("2"), "[7, 6]"},
    {"%e = tensor.extract %m[%i1, %i0] : " I("2x3") "\n%s = tensor.splat %e : " I(
         "2") "\n"
              "%r = linalg.reduce ins(%m : " I("2x3") ") outs(%s : " I(
                  "2") ") dimensions = [1]\n"
                       "(%a: i32, %b: i32) {\n%c = arith.subi %b, %a : i32\nlinalg.yield %c : "
                       "i32\n}",
     I("2"), "[-2, -11]"},
    {"%r = scf.for %i = %i0 to %i3 step %i1 iter_args(%x = %row) -> (" I(
         "3") ") {\n"
              "%y = arith.addi %x, %x : " I("3") "\nscf.yield %y : " I("3") "\n}",
     I("3"), "[8, 16, 24]"},
};

static Module *open_function(const char *body, const char *type)
{
    Buffer text = {0};
    buffer_printf(&text, "func.func @f() -> %s {\n%s%s\nreturn %%r : %s\n}\n", type, constants,
                  body, type);
    Module *module = open_cleanly(buffer_text(&text));
    buffer_free(&text);
    return module;
}

TEST(each_op_gives_the_result_worked_out_by_hand)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer constant = {0};
        buffer_printf(&constant, "%%r = arith.constant dense<%s> : %s", cases[i].literal,
                      cases[i].type);
        Module *computed = open_function(cases[i].ops, cases[i].type);
        Module *expected = open_function(buffer_text(&constant), cases[i].type);
        const CheckResult result = compare_values(computed, expected, CHECK_QUICK, NULL);
        if (result.answer != CHECK_EQUAL)
            fail_msg("%s: %s", cases[i].ops, result.detail);
        module_free(computed);
        module_free(expected);
        buffer_free(&constant);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_op_gives_the_result_worked_out_by_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
