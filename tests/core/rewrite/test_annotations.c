/* What a rewrite must carry along or leave alone: shardings, other attributes that name axes, the
 * order of a reduction, and quantized axes. */
#include <stdio.h>

#include "tests/support/rewriting.h"

#define T "tensor<4x4x4xf32>"
#define S "tensor<f32>"
#define TURN(name, operand)                                                                        \
    name " = stablehlo.transpose " operand ", dims = [1, 2, 0] : (" T ") -> " T "\n"

/* %r has the attribute in place of the @. `moved` is where its first axis ends up. */
static const struct {
    const char *pattern, *at, *text;
    int moved;
} restated[] = {
    {"stablehlo.sink-elementwise", "%r", TURN("%t", "%x") "%r = stablehlo.tanh %t {@} : " T "\n",
     1},
    {"stablehlo.hoist-elementwise", "%t", "%r = stablehlo.tanh %x {@} : " T "\n" TURN("%t", "%r"),
     2},
    {"stablehlo.merge-iota", "%t", "%r = stablehlo.iota dim = 0 {@} : " T "\n" TURN("%t", "%r"), 2},
    {"stablehlo.fold-constant", "%t",
     "%r = stablehlo.constant {@} dense<1.0> : " T "\n" TURN("%t", "%r"), 2},
    {"stablehlo.merge-broadcast", "%t",
     "%r = stablehlo.broadcast_in_dim %x, dims = [1] {@} : (tensor<4xf32>) -> " T
     "\n" TURN("%t", "%r"),
     2},
    {"stablehlo.einsum-result", "%t",
     "%r = stablehlo.unary_einsum %x, config = \"abc->abc\" {@} : (" T ") -> " T
     "\n" TURN("%t", "%r"),
     2},
    {"stablehlo.einsum-operand", "%r",
     TURN("%t", "%x") "%r = stablehlo.unary_einsum %t, config = \"abc->abc\" {@} : (" T ") -> " T
                      "\n",
     0},
    {"stablehlo.compose", "%r",
     TURN("%t", "%x") "%r = stablehlo.transpose %t, dims = [1, 2, 0] {@} : (" T ") -> " T "\n", 0},
    {"stablehlo.sink-dot", "%r",
     TURN("%t", "%x") "%r = stablehlo.dot_general %t, %y, contracting_dims = [0] x [0] {@} : (" T
                      ", tensor<4x4xf32>) -> " T "\n",
     1},
};

static const char *with(const char *text, const char *attribute)
{
    static char filled[1024];
    const char *at = strchr(text, '@');
    snprintf(filled, sizeof filled, "%.*s%s%s", (int)(at - text), text, attribute, at + 1);
    return filled;
}

TEST(shardings_follow_their_axes)
{
    static const char *const xla[] = {"[2,1,1]<=[2]", "[1,2,1]<=[2]", "[1,1,2]<=[2]"};
    static const char *const shardy[] = {"[{\"x\"}, {}, {}]", "[{}, {\"x\"}, {}]",
                                         "[{}, {}, {\"x\"}]"};
    for (size_t i = 0; i < COUNT_OF(restated); i++) {
        const char *text =
            with(restated[i].text, "mhlo.sharding = \"{devices=[2,1,1]<=[2]}\", sdy.sharding = "
                                   "#sdy.sharding_per_value<[<@m, [{\"x\"}, {}, {}]>]>");
        const char *after = rewritten(text, restated[i].pattern);
        assert_string_not_equal(after, text);
        assert_contains(after, xla[restated[i].moved]);
        assert_contains(after, shardy[restated[i].moved]);
    }
}

TEST(an_attribute_that_may_name_axes_is_named)
{
    static const char *const attributes[] = {"my.a = [8, 16, 32]",
                                             "my.a = array<i64: 8, 16, 32>",
                                             "my.a = dense<8> : tensor<3xi64>",
                                             "my.a = [1]",
                                             "my.a = [\"n\", \"c\", \"w\"]",
                                             "my.a = {inner = #my.plan<[[8, 16, 32]]>}",
                                             "my.a = affine_map<(i) -> (i)>",
                                             "my.axis = 1 : i64",
                                             "my.a = {splitDim = 2}"};
    for (size_t i = 0; i < COUNT_OF(restated); i++)
        for (size_t k = 0; k < COUNT_OF(attributes); k++)
            assert_contains(refusal(with(restated[i].text, attributes[k]), restated[i].pattern,
                                    restated[i].at, VERDICT_DECLINED),
                            "the attribute my.a");
    assert_contains(refusal(with(restated[0].text, "mhlo.sharding = \"\\08\\03\""),
                            restated[0].pattern, "%r", VERDICT_DECLINED),
                    "the attribute mhlo.sharding of %r");
}

TEST(other_attributes_ride_along)
{
    const char *attributes = "my.id = 2 : i64, my.name = \"f[0]\", my.ids = [100], my.unit";
    for (size_t i = 0; i < COUNT_OF(restated); i++) {
        const char *text = with(restated[i].text, attributes);
        const char *after = rewritten(text, restated[i].pattern);
        assert_string_not_equal(after, text);
        assert_contains(after, attributes);
    }
}

TEST(a_splat_that_rides_along_takes_its_sharding)
{
    const char *text =
        "%c = stablehlo.constant {mhlo.sharding = \"{devices=[2,1,1]<=[2]}\"} dense<1.0> : " T
        "\n" TURN("%t", "%x") "%r = stablehlo.add %t, %c : " T "\n";
    assert_contains(rewritten(text, "sink"), "[1,2,1]<=[2]");
}

#define REDUCE(axes, result)                                                                       \
    TURN("%t", "%x")                                                                               \
    "%r = stablehlo.reduce(%t init: %z) across dimensions = [" axes "] : (" T ", " S               \
    ") -> " result "\n reducer(%a: " S ", %b: " S ") {\n@\nstablehlo.return %c : " S "\n}\n"

TEST(a_reduction_keeps_its_order_unless_it_commutes)
{
    const char *swapped = REDUCE("1, 2", "tensor<4xf32>");
    const char *last = "%c = stablehlo.negate %b : " S;
    assert_contains(refusal(with(swapped, last), "stablehlo.merge-reduce", "%r", VERDICT_DECLINED),
                    "may not commute");
    assert_contains(rewritten(with(REDUCE("0, 1", "tensor<4xf32>"), last), "default"), "reduce(%x");
    assert_contains(
        rewritten(with(swapped, "%p = stablehlo.abs %a : " S "\n%q = stablehlo.abs %b : " S
                                "\n%c = stablehlo.maximum %q, %p : " S),
                  "default"),
        "reduce(%x");
}

TEST(a_window_keeps_its_order_unless_it_commutes)
{
    const char *text = TURN("%t", "%x") "%r = \"stablehlo.reduce_window\"(%t, %z) "
                                        "<{window_dimensions = array<i64: 1, 2, 2>}> ({\n"
                                        "^bb0(%a: " S ", %b: " S "):\n%c = stablehlo.@ %a, %b : " S
                                        "\nstablehlo.return %c : " S "\n}) : (" T ", " S
                                        ") -> tensor<4x3x3xf32>\n";
    assert_contains(
        refusal(with(text, "subtract"), "stablehlo.sink-reduce-window", "%r", VERDICT_DECLINED),
        "may not commute");
    assert_contains(rewritten(with(text, "add"), "sink"), "(%x, %z)");
}

TEST(a_quantized_axis_stays_where_a_transpose_cannot_move_it)
{
    const char *text = "%t = tosa.transpose %x {perms = array<i32: 0, 2, 1>} : (tensor<2x2x2xf32>) "
                       "-> tensor<2x2x2xf32>\n"
                       "%r = tosa.cast %t : (tensor<2x2x2xf32>) -> "
                       "tensor<2x2x2x!quant.uniform<i8:f32:@, {0.5, 0.25}>>\n";
    assert_contains(refusal(with(text, "1"), "tosa.sink-elementwise", "%r", VERDICT_DECLINED),
                    "quantized along an axis that would move");
    assert_contains(rewritten(with(text, "0"), "sink"), "tosa.cast %x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shardings_follow_their_axes),
        cmocka_unit_test(an_attribute_that_may_name_axes_is_named),
        cmocka_unit_test(other_attributes_ride_along),
        cmocka_unit_test(a_splat_that_rides_along_takes_its_sharding),
        cmocka_unit_test(a_reduction_keeps_its_order_unless_it_commutes),
        cmocka_unit_test(a_window_keeps_its_order_unless_it_commutes),
        cmocka_unit_test(a_quantized_axis_stays_where_a_transpose_cannot_move_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
