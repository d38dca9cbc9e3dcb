/* What the patterns for linalg, tensors, memrefs and vectors write, in spellings and shapes that
 * the random modules lack. Every step must keep the values. */
#include "tests/support/rewriting.h"
#include "tests/support/shorthand.h"
#include "tests/support/workbench.h"

#define TURN(name, x, from, axes, to)                                                              \
    name " = linalg.transpose ins(" x " : $" from ") outs(" name "_out : $" to                     \
         ") permutation = [" axes "]\n"
#define SQUARE(name, x) TURN(name, x, "4x4", "1, 0", "4x4")
#define CUBE(name, x) TURN(name, x, "4x4x4", "1, 2, 0", "4x4x4")
#define FILL(name, shape)                                                                          \
    name " = linalg.fill ins(%v : f32) outs(" name "_out : $" shape ") -> $" shape "\n"
#define MATMUL(name, head, operands, sum)                                                          \
    name " = linalg." head " ins(" operands " : $4x4, $4x4) outs(" sum " : $4x4) -> $4x4\n"
#define EARLY MATMUL("%early", "matmul_transpose_a", "%p, %q", "%s")

typedef struct Case {
    const char *patterns, *text, *expected;
} Case;

static void assert_cases(const Case *cases, size_t count)
{
    for (const Case *test = cases; test < cases + count; test++) {
        Workbench bench = workbench_open(with_tensors(test->text));
        workbench_run(&bench, "use %s", test->patterns);
        workbench_run(&bench, "run");
        assert_contains(workbench_run(&bench, "print"), with_tensors(test->expected));
        assert_contains(workbench_run(&bench, "check all"), "equal");
        workbench_close(&bench);
    }
}

#define CASES(...)                                                                                 \
    assert_cases((const Case[]){__VA_ARGS__}, sizeof((const Case[]){__VA_ARGS__}) / sizeof(Case))

static void assert_declines(const char *pattern, const char *text, const char *reason)
{
    assert_contains(refusal(with_tensors(text), pattern, "%r", VERDICT_DECLINED), reason);
}

TEST(a_product_takes_the_spelling_of_its_release)
{
    CASES(
        {"default", SQUARE("%t", "%b") MATMUL("%r", "matmul", "%a, %t", "%s"),
         "affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%a, %b"},
        {"default", EARLY SQUARE("%t", "%b") MATMUL("%r", "matmul", "%a, %t", "%s"),
         "%r = linalg.matmul_transpose_b ins(%a, %b"},
        {"default",
         SQUARE("%t", "%b") MATMUL("%r", "matmul_transpose_b {my.id = 7}", "%a, %t", "%s"),
         "%r = linalg.matmul {my.id = 7} ins(%a, %b"},
        {"default",
         FILL("%s", "4x4") MATMUL("%m", "matmul_transpose_b", "%a, %b", "%s") SQUARE("%r", "%m"),
         "linalg.matmul_transpose_b ins(%b, %a"},
        {"default",
         SQUARE("%t", "%a") "%r = linalg.matvec ins(%t, %x : $4x4, $4) outs(%s : $4) -> $4\n",
         "linalg.vecmat ins(%x, %a"},
        {"default",
         CUBE("%t", "%a") "%r = linalg.batch_matmul ins(%t, %b : $4x4x4, $4x4x4) outs(%s : $4x4x4) "
                          "-> $4x4x4\n",
         "linalg.contract indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d3, d0, d1)>"});
    assert_declines("linalg.matmul-operand",
                    SQUARE("%t", "%b") MATMUL("%r", "matmul_transpose_a", "%a, %t", "%s"),
                    "no product of this release of linalg reads %b as it lies");
    assert_declines("linalg.matmul-operand",
                    "%e = tensor.expand_shape %x [[0, 1]] : $16 into $4x4\n" SQUARE("%t", "%b")
                        MATMUL("%r", "matmul", "%e, %t", "%s"),
                    "no product of this release");
    assert_declines("linalg.matmul-result",
                    MATMUL("%m", "matmul", "%a, %b", "%s") SQUARE("%r", "%m"),
                    "its initial value %s would need a transpose");
}

#define I8 "tensor<4x4xi8>"
#define I32 "tensor<4x4xi32>"
#define TURN_I8 "%t = linalg.transpose ins(%b : " I8 ") outs(%o : " I8 ") permutation = [1, 0]\n"

#define OF_TOSA(operands, attributes, types)                                                       \
    "%p = \"tosa.const\"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>\n"      \
    "%t = tosa.transpose " operands " " attributes " : (" types                                    \
    ") -> $4x4\n" MATMUL("%r", "matmul", "%a, %t", "%s")

TEST(a_transpose_of_tosa_goes_in_too_and_tells_the_release)
{
    CASES(
        {"default", OF_TOSA("%b, %p", "", "$4x4, tensor<2xi32>"), "matmul_transpose_b ins(%a, %b"},
        {"default", OF_TOSA("%b", "{perms = array<i32: 1, 0>}", "$4x4"), ">] ins(%a, %b"});
}

TEST(casts_and_zero_points_stay_with_their_factors)
{
    CASES({"default",
           TURN_I8 "%r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %t : " I8
                   ", " I8 ") outs(%s : " I32 ") -> " I32 "\n",
           "] {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b"},
          {"default",
           "%t = linalg.transpose ins(%w : tensor<2x2x2x2xi8>) outs(%o : tensor<2x2x2x2xi8>) "
           "permutation = [1, 2, 3, 0]\n"
           "%r = linalg.conv_2d_nhwc_hwcf_q ins(%x, %t, %i, %j : tensor<1x3x3x2xi8>, "
           "tensor<2x2x2x2xi8>, i32, i32) "
           "outs(%s : tensor<1x2x2x2xi32>) -> tensor<1x2x2x2xi32>\n",
           "linalg.conv_2d_nhwc_fhwc_q ins(%x, %w, %i, %j"});
}

#define POOL(axes, from)                                                                           \
    TURN("%t", "%x", from, axes, "2x6x6x2")                                                        \
    FILL("%s", "2x3x5x2")                                                                          \
    "%w = tensor.empty() : $2x2\n%r = linalg.pooling_nhwc_max {strides = "                         \
    "dense<[2, 1]> : vector<2xi64>} "                                                              \
    "ins(%t, %w : $2x6x6x2, $2x2) outs(%s : $2x3x5x2) -> $2x3x5x2\n"

TEST(strides_follow_the_axes_of_a_window)
{
    CASES({"sink", POOL("0, 2, 3, 1", "2x2x6x6"),
           "pooling_nchw_max {strides = dense<[2, 1]> : vector<2xi64>} ins(%x"},
          {"sink", POOL("0, 3, 2, 1", "2x2x6x6"),
           "pooling_nchw_max {strides = dense<[1, 2]> : vector<2xi64>} ins(%x"});
    assert_declines("linalg.sink-pool", POOL("1, 0, 2, 3", "6x2x6x2"),
                    "no op of its kind takes the data in that layout");
}

TEST(maps_that_a_release_remembers_go_with_the_old_name)
{
    const char *after = rewritten(
        with_tensors(
            TURN("%t", "%w", "2x2x2x2", "1, 2, 3, 0",
                 "2x2x2x2") "%r = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, "
                            "linalg.memoized_indexing_maps = [#a, #b, #c]} ins(%x, %t : $1x3x3x2, "
                            "$2x2x2x2) "
                            "outs(%s : $1x2x2x2) -> $1x2x2x2\n"),
        "default");
    assert_contains(after, "fhwc {dilations = dense<1> : tensor<2xi64>} ins(%x, %w");
}

#define ONE "%i = arith.constant 1 : index\n%j = arith.constant 2 : index\n"
#define PAD_BODY(value)                                                                            \
    "{\n^bb0(%a: index, %b: index, %c: index):\n" value "tensor.yield %v : f32\n}"

TEST(operands_move_within_their_lists)
{
    CASES(
        {"sink",
         ONE CUBE("%t", "%x") "%r = tensor.extract_slice %t[%i, 0, %j] [1, %j, 2] [1, 1, 1] : "
                              "$4x4x4 to $?x2\n",
         "%x[%j, %i, 0] [2, 1, %j] [1, 1, 1] : $4x4x4 to $2x?"},
        {"sink",
         ONE CUBE("%t", "%x") "%r = tensor.pad %t nofold low[%i, 0, 3] high[0, %j, %i] " PAD_BODY(
             "") " : $4x4x4 to $?x?x?\n",
         "%x nofold low[3, %i, 0] high[%i, 0, %j]"},
        {"sink",
         ONE CUBE(
             "%t",
             "%x") "%r = \"tensor.extract_slice\"(%t, %i, %j) <{operandSegmentSizes = array<i32: "
                   "1, 2, 0, 0>, static_offsets = "
                   "array<i64: -9223372036854775808, 0, -9223372036854775808>, static_sizes = "
                   "array<i64: 1, 3, 2>, "
                   "static_strides = array<i64: 1, 1, 1>}> : ($4x4x4, index, index) -> $1x3x2\n",
         "(%x, %j, %i) <{operandSegmentSizes = array<i32: 1, 2, 0, 0>, static_offsets = array<i64: "
         "-9223372036854775808, -9223372036854775808, 0>, static_sizes = array<i64: 2, 1, 3>"},
        {"default",
         ONE CUBE(
             "%t",
             "%x") "%e = tensor.empty(%j, %j) : $4x?x1x?x4\n%r = tensor.pack %t inner_dims_pos = "
                   "[1, 2] inner_tiles = [%j, 4] into %e : $4x4x4 -> $4x?x1x?x4\n",
         "tensor.pack %x outer_dims_perm = [1, 2, 0] inner_dims_pos = [2, 0] inner_tiles = [%j, "
         "4]"});
    assert_declines("linalg.sink-pad",
                    CUBE("%t", "%x") "%r = tensor.pad %t low[1, 0, 0] high[0, 0, 0] " PAD_BODY(
                        "%n = arith.index_cast %a : index to i32\n%v = arith.sitofp %n : i32 to "
                        "f32\n") " : $4x4x4 to $5x4x4\n",
                    "its padding depends on the index");
}

TEST(groups_of_axes_move_whole_and_unit_axes_go_anywhere)
{
    CASES({"sink",
           CUBE("%t", "%x") "%r = tensor.expand_shape %t [[0], [1], [2, 3]] output_shape [4, 4, 2, "
                            "2] : $4x4x4 into $4x4x2x2\n",
           "%x [[0, 1], [2], [3]] output_shape [2, 2, 4, 4]"},
          {"sink",
           TURN("%t", "%x", "3x4x1x2", "2, 3, 0, 1",
                "1x2x3x4") "%r = tensor.collapse_shape %t [[0, 1], [2, 3]] : $1x2x3x4 into $2x12\n",
           "%x [[0, 1], [2, 3]] : $3x4x1x2 into $12x2"},
          {"sink",
           TURN("%t", "%x", "2x3x1", "2, 1, 0",
                "1x3x2") "%r = tensor.collapse_shape %t [[0, 1], [2]] : $1x3x2 into $3x2\n",
           "%x [[0], [1, 2]] : $2x3x1 into $2x3"},
          {"linalg.to-reshape", TURN("%r", "%x", "1x8x1x3", "1, 3, 0, 2", "8x3x1x1"),
           "[[0], [1, 2, 3]] output_shape [8, 3, 1, 1] : $8x3 into $8x3x1x1"});
    assert_declines(
        "linalg.sink-reshape",
        CUBE("%t", "%x") "%r = tensor.collapse_shape %t [[0], [1, 2]] : $4x4x4 into $4x16\n",
        "tears apart");
}

TEST(a_dynamic_extent_is_asked_for)
{
    CASES({"sink",
           TURN("%t", "%x", "2x3x5", "1, 2, 0", "3x5x2") "%r = tensor.cast %t : $3x5x2 to $3x?x2\n",
           "tensor.cast %x : $2x3x5 to $2x3x?"});
    const char *text = with_tensors(
        TURN("%t", "%x", "?x3x5", "1, 2, 0",
             "3x5x?") "%r = tensor.concat dim(0) %t, %t : ($3x5x?, $3x5x?) -> $6x5x?\n");
    assert_contains(rewritten(text, "sink"), "arith.constant 0 : index");
    assert_contains(rewritten(text, "sink"), with_tensors("tensor.dim %r_1, %r_2 : $?x6x5"));
    CASES({"default",
           ONE TURN("%t", "%x", "?x?x?", "1, 2, 0", "?x?x?") "%r = tensor.dim %t, %j : $?x?x?\n",
           "arith.constant 0 : index"});
}

#define REDUCE(body)                                                                               \
    CUBE("%t", "%x")                                                                               \
    "%r = linalg.reduce ins(%t : $4x4x4) outs(%s : $4) dimensions = [1, 2] (%a: f32, %b: f32) "    \
    "{\n" body "linalg.yield %d : f32\n}\n"

TEST(a_reduction_is_reordered_only_if_its_total_goes_through_one_associative_op)
{
    CASES({"default", REDUCE("%c = arith.mulf %a, %a : f32\n%d = arith.addf %b, %c : f32\n"),
           "ins(%x : $4x4x4) outs(%s : $4) dimensions = [0, 2]"});
    assert_declines("linalg.merge-reduce",
                    REDUCE("%c = arith.addf %a, %b : f32\n%d = arith.mulf %c, %h : f32\n"),
                    "may not commute");
}

TEST(a_loop_index_follows_its_loop)
{
    CASES({"linalg.sink-elementwise",
           CUBE("%t", "%x") "%r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, "
                            "k)>, affine_map<(i, j, k) -> (i, j, k)>], "
                            "iterator_types = [\"parallel\", \"parallel\", \"parallel\"]} ins(%t : "
                            "$4x4x4) outs(%o : $4x4x4) {\n^bb0(%a: f32, %b: f32):\n"
                            "%i = linalg.index 0 : index\n%n = arith.index_cast %i : index to "
                            "i32\n%f = arith.sitofp %n : i32 to f32\n"
                            "%s = arith.addf %a, %f : f32\nlinalg.yield %s : f32\n} -> $4x4x4\n",
           "linalg.index 1 : index"});
}

#define VIEW(strides) "memref<3x3x3xf32, strided<[" strides "], offset: ?>, 1>"

TEST(views_keep_their_offset_and_memory_space)
{
    CASES({"sink",
           "%t = memref.transpose %x (i, j, k) -> (j, k, i) : " VIEW("?, 4, 1") " to " VIEW(
               "4, 1, ?") "\n"
                          "%r = memref.subview %t[1, 0, 0] [1, 2, 3] [1, 1, 1] : " VIEW(
                              "4, 1, ?") " to memref<2x3xf32, strided<[1, ?], offset: ?>, 1>\n",
           "%x[0, 1, 0] [3, 1, 2] [1, 1, 1] : " VIEW(
               "?, 4, 1") " to memref<3x2xf32, strided<[?, 1], offset: ?>, 1>"});
    Workbench bench = workbench_open("%t = memref.transpose %x (i, j) -> (j, i) : memref<2x3xf32> "
                                     "to memref<3x2xf32, strided<[1, 3]>>\n");
    assert_contains(workbench_run(&bench, "stats"), "transposes: 1\ntransposed bytes: 0\n");
    workbench_close(&bench);
}

TEST(a_broadcast_takes_a_transpose_through_a_shape_cast)
{
    CASES({"default",
           "%b = vector.broadcast %x : vector<4xf32> to vector<16x4xf32>\n%c = vector.shape_cast "
           "%b : vector<16x4xf32> to vector<4x4x4xf32>\n"
           "%r = vector.transpose %c, [1, 2, 0] : vector<4x4x4xf32> to vector<4x4x4xf32>\n",
           "vector<4x1xf32> to vector<4x4x4xf32>"},
          {"default",
           "%t = vector.transpose %x, [1, 2, 0, 3] : vector<3x3x3x2xf32> to "
           "vector<3x3x3x2xf32>\n%r = vector.extract %t[0, 1, 2] : vector<3x3x3x2xf32>\n",
           "vector.extract %x[2, 0, 1] : vector<3x3x3x2xf32>"});
}

#define IDENTITY "affine_map<(n, c, w) -> (n, c, w)>"
#define RELU(name, x, shape)                                                                       \
    name "_out = tensor.empty() : $" shape "\n" name                                               \
         " = linalg.generic {indexing_maps = [" IDENTITY ", " IDENTITY "], "                       \
         "iterator_types = [\"parallel\", \"parallel\", \"parallel\"]} ins(" x " : $" shape        \
         ") outs(" name "_out : $" shape ") {\n"                                                   \
         "^bb0(%a: f32, %b: f32):\n%m = arith.maximumf %a, %v : f32\nlinalg.yield %m : f32\n} -> " \
         "$" shape "\n"
#define LAYER(name, x)                                                                             \
    name "_w = arith.constant dense<[[[1.0, 2.0], [3.0, -4.0]], [[-5.0, 6.0], [7.0, 8.0]]]> : "    \
         "$2x2x2\n" name "_p = tensor.pad " x " low[0, 0, 1] high[0, 0, 0] " PAD_BODY(             \
             "") " : $2x2x5 to $2x2x6\n" name "_e = tensor.empty() : $2x2x5\n" name                \
                 "_s = linalg.broadcast ins(%bias : $2) outs(" name                                \
                 "_e : $2x2x5) dimensions = [0, 2]\n" name "_c = linalg.conv_1d_ncw_fcw ins(" name \
                 "_p, " name "_w : $2x2x6, $2x2x2) outs(" name                                     \
                 "_s : $2x2x5) -> $2x2x5\n" RELU(name, name "_c", "2x2x5")

TEST(best_relays_a_whole_network_and_hides_no_transpose_in_a_generic)
{
    Workbench bench = workbench_open(
        with_tensors(TURN("%in", "%x", "2x5x2", "0, 2, 1", "2x2x5") RELU("%first", "%in", "2x2x5")
                         LAYER("%one", "%first") LAYER("%two", "%one")
                             TURN("%r", "%two", "2x2x5", "0, 2, 1", "2x5x2")));
    workbench_run(&bench, "run");
    assert_contains(workbench_run(&bench, "print"), "(n, w, c)");
    workbench_run(&bench, "best");
    workbench_run(&bench, "expect transposes 0");
    const char *text = workbench_run(&bench, "print");
    assert_null(strstr(text, "ncw"));
    assert_null(strstr(text, "(n, w, c)"));
    assert_null(strstr(text, "(d0, d2, d1)"));
    assert_contains(workbench_run(&bench, "check all"), "equal");
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_product_takes_the_spelling_of_its_release),
        cmocka_unit_test(a_transpose_of_tosa_goes_in_too_and_tells_the_release),
        cmocka_unit_test(casts_and_zero_points_stay_with_their_factors),
        cmocka_unit_test(strides_follow_the_axes_of_a_window),
        cmocka_unit_test(maps_that_a_release_remembers_go_with_the_old_name),
        cmocka_unit_test(operands_move_within_their_lists),
        cmocka_unit_test(groups_of_axes_move_whole_and_unit_axes_go_anywhere),
        cmocka_unit_test(a_dynamic_extent_is_asked_for),
        cmocka_unit_test(
            a_reduction_is_reordered_only_if_its_total_goes_through_one_associative_op),
        cmocka_unit_test(a_loop_index_follows_its_loop),
        cmocka_unit_test(views_keep_their_offset_and_memory_space),
        cmocka_unit_test(a_broadcast_takes_a_transpose_through_a_shape_cast),
        cmocka_unit_test(best_relays_a_whole_network_and_hides_no_transpose_in_a_generic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
