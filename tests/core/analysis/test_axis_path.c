#include "core/analysis/axis_path.h"

#include "core/ir/names.h"
#include "core/ir/value_address.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define T "tensor<2x2x2xf32>"
#define M "tensor<2x2xf32>"
#define Q "tensor<2x2x2x2xf32>"
#define TURN(result, operand)                                                                      \
    result " = stablehlo.transpose " operand ", dims = [1, 2, 0] : (" T ") -> " T "\n"

/* Each stop as "%x:0,1" or "%x!note", nearest first. */
static void assert_path(const char *text, const char *address, int axis, const char *expected)
{
    Workbench bench = workbench_open(text);
    Buffer out = {0};
    const Value *value =
        value_address_find(session_module(bench.session), span_of(address), NULL, &out);
    assert_non_null(value);
    AxisPath path = axis_path_find(value, axis, 100);
    for (const AxisStop *stop = path.stops.at; stop < path.stops.at + path.stops.count; stop++) {
        buffer_printf(&out, "%s%s", out.length ? " " : "",
                      (stop->value ? value_text(stop->value) : op_text(stop->op)).text);
        for (int i = 0, seen = 0; i < MAX_RANK; i++)
            if (stop->axes >> i & 1)
                buffer_printf(&out, "%c%d", seen++ ? ',' : ':', i);
        if (!stop->value && !stop->op->is_outputs)
            buffer_printf(&out, "!%s", stop->note);
    }
    assert_string_equal(buffer_text(&out), expected);
    axis_path_free(&path);
    buffer_free(&out);
    workbench_close(&bench);
}

TEST(it_follows_transposes_both_ways)
{
    assert_path(TURN("%a", "%x") TURN("%b", "%a"), "%a", 1, "%a:1 %x:2 %b:0 outputs");
}

TEST(a_convolution_consumes_input_features_and_hands_on_the_rest)
{
    const char *text = "%c = stablehlo.convolution(%x, %w) dim_numbers = [f, b, 0]x[o, 0, i]->[0, "
                       "f, b], window = {} "
                       "{batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (" T
                       ", tensor<2x1x2xf32>) -> " T "\n";
    assert_path(text, "%x", 0, "%x:0 %c!consumed, as the input features");
    assert_path(text, "%x", 1, "%x:1 %c:2 outputs");
    assert_path(text, "%c", 0, "%c:0 %x:2 outputs");
    assert_path(text, "%c", 1, "%c:1 %w:0 outputs");
}

TEST(products_contract_one_axis_and_place_the_others)
{
    const char *dot = "%d = stablehlo.dot_general %x, %y, batching_dims = [2] x [1], "
                      "contracting_dims = [0] x [2] : (" T ", " T ") -> " T "\n";
    assert_path(dot, "%d", 0, "%d:0 %x:2 %y:1 outputs");
    assert_path(dot, "%y", 0, "%y:0 %d:2 outputs");
    assert_path(dot, "%x", 0, "%x:0 %d!contracted");
    assert_path("%e = stablehlo.einsum %x, %y, config = \"abc,cd->dab\" : (" T ", " M ") -> " T
                "\n",
                "%x", 1, "%x:1 %e:2 outputs");
    assert_path(
        "%g = linalg.generic {indexing_maps = [affine_map<(a, b, c) -> (b, c, a)>, affine_map<(a, "
        "b, c) -> (c, a)>], "
        "iterator_types = [\"parallel\", \"reduction\", \"parallel\"]} ins(%x : " T ") outs(%o : " M
        ") {\n"
        "^bb0(%p: f32, %q: f32):\n%s = arith.addf %p, %q : f32\nlinalg.yield %s : f32\n} -> " M
        "\n",
        "%g", 1, "%g:1 %x:2 outputs");
}

TEST(named_linalg_ops_go_by_their_loops)
{
    const char *conv = "%c = linalg.conv_2d_nhwc_fhwc ins(%x, %w : " Q
                       ", tensor<2x1x1x2xf32>) outs(%o : " Q ") -> " Q "\n";
    assert_path(conv, "%x", 3, "%x:3 %c!consumed, as the input features");
    assert_path(conv, "%w", 1, "%w:1 %c!consumed, as the window");
    assert_path(conv, "%c", 2, "%c:2 %x:2 outputs");
    assert_path(conv, "%c", 3, "%c:3 %w:0 outputs");
    assert_path("%m = linalg.matmul_transpose_b ins(%x, %y : " M ", " M ") outs(%o : " M ") -> " M
                "\n",
                "%m", 1, "%m:1 %y:0 outputs");
}

TEST(a_pooling_keeps_every_axis)
{
    assert_path("func.func @f(%x: " Q ") -> " Q
                " {\n%p = tosa.max_pool2d %x {kernel = array<i64: 1, 1>, "
                "pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (" Q ") -> " Q
                "\nonnx.Return %p : " Q "\n}\n",
                "%x", 3, "%x:3 %p:3 onnx.Return!a result");
}

TEST(packs_split_an_axis_and_slices_drop_one)
{
    assert_path("%p = linalg.pack %x outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = "
                "[2] into %o : tensor<4x2xf32> -> " T "\n",
                "%x", 0, "%x:0 %p:1,2 outputs");
    assert_path("%s = tensor.extract_slice %x[0, 1, 0] [1, 1, 2] [1, 1, 1] : " T
                " to tensor<2xf32>\n",
                "%s", 0, "%s:0 %x:2 outputs");
    assert_path("%e = vector.extract %x[1] : vector<2x2xf32> from vector<2x2x2xf32>\n", "%x", 2,
                "%x:2 %e:1 outputs");
}

TEST(reductions_and_broadcasts_drop_and_add_axes)
{
    const char *text =
        "%r = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (" T
        ", tensor<f32>) -> " M "\n"
        "%b = stablehlo.broadcast_in_dim %r, dims = [2, 0] : (" M ") -> " T "\n";
    assert_path(text, "%x", 2, "%x:2 %r:1 %b:0 outputs");
    assert_path(text, "%x", 1, "%x:1 %r!reduced");
    assert_path(text, "%b", 1, "%b:1 outputs");
    assert_path("%s = tosa.add %x, %y : (" T ", tensor<1x2x1xf32>) -> " T "\n", "%s", 0,
                "%s:0 %x:0 outputs");
}

TEST(an_axis_that_a_reshape_joins_comes_out_of_the_next_alone)
{
    const char *text = "%j = stablehlo.reshape %x : (" Q ") -> tensor<2x1x8xf32>\n"
                       "%n = stablehlo.negate %j : tensor<2x1x8xf32>\n"
                       "%s = stablehlo.reshape %n : (tensor<2x1x8xf32>) -> tensor<4x2x2xf32>\n";
    assert_path(text, "%x", 2, "%x:2 %j:2 %n:2 %s:1 outputs");
    assert_path(text, "%n", 2, "%n:2 %j:2 %s:0,1,2 %x:1,2,3 outputs");
    assert_path(
        "%c = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x?x?xf32> into tensor<?x?xf32>\n",
        "%c", 0, "%c:0 %x:0,1 outputs");
    assert_path(text, "%j", 1, "%j:1 %n:1 %s!dropped");
    assert_path("%e = tensor.expand_shape %x [[0], [1, 2]] output_shape [4, %n, 4] : "
                "tensor<4x?xf32> into tensor<4x?x4xf32>\n",
                "%x", 1, "%x:1 %e:1,2 outputs");
}

TEST(it_leaves_a_function_by_the_call_that_it_came_in_by)
{
    const char *text =
        "func.func private @f(%p: " T ") -> " T
        " {\n" TURN("%q", "%p") "return %q : " T "\n}\n"
                                "func.func @main(%x: " T ", %y: " T ") -> (" T ", " T ") {\n"
                                "%a = call @f(%x) : (" T ") -> " T "\n%b = call @f(%y) : (" T
                                ") -> " T "\n"
                                "return %a, %b : " T ", " T "\n}\n";
    assert_path(text, "%x", 0, "%x:0 %p:0 %q:2 %a:2 return!a result");
    assert_path(text, "%b", 2, "%b:2 %q:2 return!a result %p:0 %y:0");
    assert_path(text, "@f/%p", 0, "%p:0 %y:0 %x:0 %q:2 %b:2 %a:2 return!a result");
}

TEST(it_goes_round_a_loop)
{
    assert_path("%x = \"my.source\"() : () -> " T
                "\n%r = scf.for %i = %l to %u step %s iter_args(%a = %x) -> (" T
                ") {\n" TURN("%t", "%a") "scf.yield %t : " T "\n}\n" TURN("%z", "%r"),
                "%t", 0, "%t:0,1,2 %a:0,1,2 %r:0,1,2 %x:0,1,2 %z:0,1,2 outputs");
}

TEST(it_stops_at_an_unknown_op_and_passes_a_declared_one)
{
    Workbench bench = workbench_open("%a = \"my.turn\"(%x) {order = [1, 2, 0]} : (" T ") -> " T "\n"
                                     "%m = \"my.matmul\"(%a, %y) : (" T ", " T ") -> " T "\n");
    assert_contains(workbench_run(&bench, "axis %%x 0"), "lost in an opaque op");
    assert_int_equal(
        workbench_script(&bench,
                         "rules my.rules\n| op my.turn is transpose\n|     permutation = order\n"
                         "| op my.matmul is product\n|     formula = \"b m k, b k n -> b m n\"\n"),
        STATUS_OK);
    assert_contains(workbench_run(&bench, "axis %%x 0"), "contracted");
    assert_contains(buffer_text(&bench.out), "%a  turn 1,2,0  axis 2");
    assert_contains(workbench_run(&bench, "graph"), "%a turn 1,2,0");
    workbench_close(&bench);
}

TEST(a_missing_value_or_axis_is_named)
{
    Workbench bench = workbench_open(TURN("%a", "%x"));
    assert_contains(workbench_run(&bench, "axis %%a -1"), "axis 2");
    assert_int_equal(workbench_try(&bench, "axis %%a 3"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "%a has no axis 3: its type is " T);
    assert_int_equal(workbench_try(&bench, "axis %%a#1 0"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "%a has 1 result");
    assert_int_equal(workbench_try(&bench, "axis %%nothing 0"), STATUS_NO);
    assert_int_equal(workbench_try(&bench, "axis %%a c"), STATUS_BAD_INPUT);
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_transposes_both_ways),
        cmocka_unit_test(a_convolution_consumes_input_features_and_hands_on_the_rest),
        cmocka_unit_test(products_contract_one_axis_and_place_the_others),
        cmocka_unit_test(named_linalg_ops_go_by_their_loops),
        cmocka_unit_test(a_pooling_keeps_every_axis),
        cmocka_unit_test(packs_split_an_axis_and_slices_drop_one),
        cmocka_unit_test(reductions_and_broadcasts_drop_and_add_axes),
        cmocka_unit_test(an_axis_that_a_reshape_joins_comes_out_of_the_next_alone),
        cmocka_unit_test(it_leaves_a_function_by_the_call_that_it_came_in_by),
        cmocka_unit_test(it_goes_round_a_loop),
        cmocka_unit_test(it_stops_at_an_unknown_op_and_passes_a_declared_one),
        cmocka_unit_test(a_missing_value_or_axis_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
