/* What patterns decline, and the values that their reasons give. */
#include "tests/support/rewriting.h"

#define T "tensor<3x3x3xf32>"
#define T_TO_T " : (" T ") -> " T "\n"
#define HLO(name, operand, axes) name " = stablehlo.transpose " operand ", dims = [" axes "]" T_TO_T
#define CONV                                                                                       \
    "%conv = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window "  \
    "= "                                                                                           \
    "{pad = [[1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (" T ", " T   \
    ") -> " T "\n"

typedef struct Guard {
    const char *pattern, *text, *reason;
} Guard;

/* Each declines at %r. */
static const Guard guards[] = {
    {"tosa.identity",
     "%r = tosa.transpose %x {perms = array<i32: 0, 1, 2>} : (" T ") -> tensor<*xf32>\n",
     "the types differ: %x is " T " and %r is tensor<*xf32>"},
    {"vector.contract-broadcast",
     "%b = vector.broadcast %x : vector<2xf32> to vector<1x2xf32>\n"
     "%r = vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> "
     "(i, j)>, affine_map<(i, j) -> ()>], iterator_types = [\"reduction\", \"reduction\"]} %b, %y, "
     "%s : vector<1x2xf32>, vector<1x2xf32> into f32\n",
     "only one operand would have an axis that is summed over"},
    {"tosa.compose",
     "%t = tosa.transpose %x, %p : (" T ", tensor<3xi32>) -> " T "\n"
     "%r = tosa.transpose %t, %p : (" T ", tensor<3xi32>) -> " T "\n",
     "the permutation of %r is not constant"},
    {"stablehlo.to-reshape",
     "%r = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<5x3x1xf32>) -> tensor<3x5x1xf32>\n",
     "axes 0 and 1 (5 and 3) change order"},
    {"vector.to-reshape",
     "%r = vector.transpose %x, [1, 0] : vector<[1]x4xf32> to vector<4x[1]xf32>\n",
     "axes 0 and 1 ([1] and 4) change order"},
    {"tosa.to-reshape",
     "%r = tosa.transpose %x {perms = array<i32: 1, 2, 0>} : (tensor<1x?x?xf32>) -> "
     "tensor<?x?x1xf32>\n",
     "%x has 2 dynamic axes"},
    {"stablehlo.to-reshape",
     "%r = stablehlo.transpose %x, dims = [1, 0] : (tensor<1x?xf32>) -> tensor<?x1xf32>\n",
     "a shape is dynamic (tensor<?x1xf32>)"},
    {"stablehlo.to-reshape",
     "%r = stablehlo.transpose %x, dims = [1, 0] : (tensor<1x3xf32>) -> tensor<3x1xf32>\n"
     "%u = stablehlo.transpose %r, dims = [1, 0] : (tensor<3x1xf32>) -> tensor<1x3xf32>\n",
     "its user %u is a transpose"},
    {"stablehlo.fold-constant",
     "%c = stablehlo.constant dense_resource<__elided__> : " T "\n" HLO("%r", "%c", "1, 2, 0"),
     "the data of %c is elided"},
    {"stablehlo.fold-constant",
     "%c = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>\n"
     "%r = stablehlo.transpose %c, dims = [1, 0] : (tensor<2x2xi8>) -> tensor<2x2xi8>\nx.use %c\n",
     "%c has 2 users (%r, x.use), so folding would keep both copies"},
    {"stablehlo.fold-iota",
     "%r = stablehlo.iota dim = 0 : tensor<300x300xi32>\n"
     "%t = stablehlo.transpose %r, dims = [1, 0] : (tensor<300x300xi32>) -> tensor<300x300xi32>\n",
     "%r has 90000 elements, over the fold-limit of 65536"},
    {"stablehlo.conv-result",
     CONV HLO("%r", "%conv", "1, 2, 0") "%9 = stablehlo.negate %conv : " T "\n",
     "%conv has 2 users (%r, %9), so it would be computed twice"},
    {"stablehlo.dot-operand",
     HLO("%t", "%x",
         "1, 2, 0") "%r = stablehlo.dot_general %t, %y, contracting_dims = [0] x [0] : (" T
                    ", tensor<3x3xf32>) -> " T "\n",
     "the free axes of %t would change order"},
    {"stablehlo.einsum-operand",
     HLO("%t", "%x", "1, 2, 0") "%r = stablehlo.unary_einsum %t, config = \"...a->a...\"" T_TO_T,
     "it has an ellipsis"},
    {"stablehlo.sink-elementwise",
     HLO("%a", "%x", "1, 2, 0") HLO("%b", "%y", "2, 0, 1") "%r = stablehlo.add %a, %b : " T "\n",
     "the permutations differ: %a has [1, 2, 0] and %b has [2, 0, 1]"},
    {"stablehlo.sink-elementwise", HLO("%a", "%x", "1, 2, 0") "%r = stablehlo.add %a, %y : " T "\n",
     "%y is not a transpose"},
    {"stablehlo.sink-reshape",
     HLO("%t", "%x", "1, 0, 2") "%r = stablehlo.reshape %t : (" T ") -> tensor<9x3xf32>\n",
     "tears apart"},
    {"stablehlo.hoist-elementwise",
     "%n = stablehlo.negate %x : " T "\n" HLO("%r", "%n", "1, 2, 0") "x.use %n\n",
     "%n has 2 users (%r, x.use), and not all transpose it by [1, 2, 0]"},
    {"vector.merge-broadcast",
     "%b = vector.broadcast %x : vector<3xf32> to vector<3x3xf32>\n"
     "%r = vector.transpose %b, [1, 0] : vector<3x3xf32> to vector<3x3xf32>\n",
     "moves or crosses axis 1"},
    {"any.cse",
     "%c = arith.constant dense_resource<__elided__> : " T
     "\n%r = arith.constant dense_resource<__elided__> : " T "\n",
     "so the two may differ"},
    {"stablehlo.compose", "module {\n" HLO("%t", "%r", "1, 2, 0") HLO("%r", "%t", "1, 2, 0") "}\n",
     "the text leaves in doubt where %r is used"},
    {"stablehlo.compose",
     "func.func @f() {\nreturn\n^a:\n" HLO("%t", "%r", "1, 2, 0") "cf.br ^b\n^b:\n" HLO(
         "%r", "%t", "1, 2, 0") "cf.br ^a\n}\n",
     "%r depends on itself"},
};

TEST(each_guard_says_why)
{
    for (const Guard *guard = guards; guard < guards + COUNT_OF(guards); guard++)
        assert_contains(refusal(guard->text, guard->pattern, "%r", VERDICT_DECLINED),
                        guard->reason);
}

TEST(a_transpose_of_buffers_is_neither_folded_nor_dead)
{
    const char *text = "linalg.transpose ins(%a : memref<3x3xf32>) outs(%b : memref<3x3xf32>) "
                       "permutation = [0, 1]\n";
    assert_string_equal(rewritten(text, "all"), text);
    assert_contains(refusal(text, "linalg.identity", "linalg.transpose", VERDICT_DECLINED),
                    "buffers");
}

TEST(asking_at_a_neighbour_points_to_the_root)
{
    assert_string_equal(
        refusal(HLO("%x", "%y", "1, 2, 0") CONV, "stablehlo.conv-operand", "%x", VERDICT_UNRELATED),
        "it starts at a convolution of StableHLO, and %x is stablehlo.transpose; at %conv it "
        "applies");
}

TEST(an_identity_is_not_sunk_for_ever)
{
    const char *text = HLO("%t", "%x", "0, 1, 2") "%r = stablehlo.negate %t : " T "\n";
    assert_string_equal(rewritten(text, "stablehlo.sink-elementwise"), text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_guard_says_why),
        cmocka_unit_test(a_transpose_of_buffers_is_neither_folded_nor_dead),
        cmocka_unit_test(asking_at_a_neighbour_points_to_the_root),
        cmocka_unit_test(an_identity_is_not_sunk_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
