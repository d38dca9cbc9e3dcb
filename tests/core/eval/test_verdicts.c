/* Pairs of functions that a careless check misjudges. In each, `%r` is the result, and the second
 * is the first with one piece of text replaced. */
#include "core/analysis/compare.h"
#include "core/base/hash.h"
#include "core/ops/open.h"
#include "core/rewrite/context.h"
#include "tests/support/testing.h"

typedef struct Case {
    const char *arguments, *result, *body; /* `T` stands for the type */
    const char *type;
    const char *from, *to;
    CheckAnswer answer;
    const char *detail;
    const char *beside; /* what the module holds besides the function */
} Case;

#define CUBE "tensor<4x4x4xf32>"
#define TURN(name, operand) name " = stablehlo.transpose " operand ", dims = [1, 2, 0] : (T) -> T\n"
#define SPLAT(name, value) name " = stablehlo.constant dense<" value "> : T\n"
#define INVERTED .from = "1, 2, 0", .to = "2, 0, 1"

static Module *open_side(const Context *context, const Case *test, bool is_changed)
{
    Buffer plain = {0}, text = {0};
    buffer_printf(&plain, "%s\nfunc.func @f(%s) -> %s {\n%s\nreturn %%r : %s\n}\n",
                  test->beside ? test->beside : "", test->arguments, test->result, test->body,
                  test->result);
    const char *changed = strstr(buffer_text(&plain), test->from);
    assert_non_null(changed);
    if (is_changed) {
        buffer_printf(&text, "%.*s%s%s", (int)(changed - plain.data), plain.data, test->to,
                      changed + strlen(test->from));
        buffer_free(&plain);
        plain = text;
        text = (Buffer){0};
    }
    for (const char *at = plain.data; *at; at++)
        if (*at == 'T' && strchr(" (", at[-1]))
            buffer_add_text(&text, test->type);
        else
            buffer_add_char(&text, *at);
    Buffer messages = {0};
    Module *module = module_open_text(context->ops, "input.mlir", buffer_span(&text), &messages);
    assert_string_equal(buffer_text(&messages), "");
    buffer_free(&plain);
    buffer_free(&text);
    return module;
}

static void assert_verdicts(const Case *cases, size_t count)
{
    const RuleFile declarations = {
        "my.rules", SPAN("op my.mix is elementwise\nop my.scan is along\n  dimension = axis\n")};
    Context *context = context_load(context_create(), &declarations, 1, &(Buffer){0});
    for (const Case *test = cases; test < cases + count; test++) {
        Module *before = open_side(context, test, false), *after = open_side(context, test, true);
        const CheckResult result = compare_values(before, after, CHECK_THOROUGH, NULL);
        if (result.answer != test->answer || (test->detail && !strstr(result.detail, test->detail)))
            fail_msg("%s with %s is %s: %s", test->body, test->to, check_answer_name(result.answer),
                     result.detail);
        module_free(before);
        module_free(after);
    }
    context_free(context);
}

#define ASSERT_VERDICTS(...)                                                                       \
    static const Case cases[] = {__VA_ARGS__};                                                     \
    assert_verdicts(cases, COUNT_OF(cases))

/* clang-format off */
TEST(a_misplaced_element_shows_behind_casts_clamps_thresholds_and_masks)
{
    ASSERT_VERDICTS(
        {"%x: T", "tensor<4x4x4xi8>", TURN("%t", "%x") SPLAT("%c", "1.0e-3")
         "%s = stablehlo.multiply %t, %c : T\n"
         "%r = stablehlo.convert %s : (T) -> tensor<4x4x4xi8>", CUBE, INVERTED, .answer = CHECK_DIFFERENT},
        {"%x: T", "T", TURN("%t", "%x") SPLAT("%c", "7.0e12") "%r = stablehlo.maximum %t, %c : T",
         CUBE, INVERTED, .answer = CHECK_DIFFERENT},
        {"%x: T", "tensor<4x4x4xi1>", SPLAT("%c", "0.3")
         "%r = stablehlo.compare GE, %x, %c : (T, T) -> tensor<4x4x4xi1>",
         CUBE, "GE", "GT", .answer = CHECK_DIFFERENT},
        {"%x: T", "T", TURN("%t", "%x") SPLAT("%c", "-3.0e38")
         "%m = stablehlo.constant dense<[false, false, false, true]> : tensor<4xi1>\n"
         "%b = stablehlo.broadcast_in_dim %m, dims = [2] : (tensor<4xi1>) -> tensor<4x4x4xi1>\n"
         "%e = stablehlo.tanh %t : T\n%r = stablehlo.select %b, %e, %c : tensor<4x4x4xi1>, T",
         CUBE, INVERTED, .answer = CHECK_DIFFERENT},
        {"%x: T", "T", "%n = arith.trunci %x : T to i32\n%w = arith.extsi %n : i32 to T\n"
         "%r = arith.maxsi %w, %w : T", "i64", "%w, %w", "%x, %x", .answer = CHECK_DIFFERENT},
        {"%x: T", "tensor<64xi1>", SPLAT("%z", "0.0") "%c = stablehlo.constant dense<true> : tensor<i1>\n"
         "%g = stablehlo.compare GT, %x, %z : (T, T) -> tensor<64x64xi1>\n"
         "%r = stablehlo.reduce(%g init: %c) applies stablehlo.and across dimensions = [0] : "
         "(tensor<64x64xi1>, tensor<i1>) -> tensor<64xi1>",
         "tensor<64x64xf32>", "= [0]", "= [1]", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "T", "%r = arith.maximumf %x, %y : T",
         CUBE, "maximumf", "maxnumf", .answer = CHECK_DIFFERENT, .detail = "nan"});
}

TEST(what_no_input_reaches_is_no_evidence)
{
    ASSERT_VERDICTS(
        {"%x: T", "tensor<4x4x4xi32>", TURN("%t", "%x") SPLAT("%c", "0.5")
         "%s = stablehlo.sine %t : T\n%h = stablehlo.multiply %s, %c : T\n"
         "%r = stablehlo.convert %h : (T) -> tensor<4x4x4xi32>",
         CUBE, INVERTED, .answer = CHECK_NOT_CHECKED, .detail = "does not vary"},
        {"%x: T, %y: T", "T", TURN("%t", "%x") SPLAT("%c", "0.123")
         "%e = stablehlo.exponential %y : T\n"
         "%is = stablehlo.compare EQ, %e, %c : (T, T) -> tensor<4x4x4xi1>\n"
         "%r = stablehlo.select %is, %t, %y : tensor<4x4x4xi1>, T",
         CUBE, INVERTED, .answer = CHECK_NOT_CHECKED, .detail = "differs on free inputs"},
        {"%x: T, %y: T", "T", SPLAT("%c", "0.123") "%e = stablehlo.exponential %y : T\n" TURN("%t", "%x")
         "%is = stablehlo.compare EQ, %e, %c : (T, T) -> tensor<999x999x999xi1>\n"
         "%r = stablehlo.select %is, %t, %y : tensor<999x999x999xi1>, T", "tensor<999x999x999xf32>",
         "exponential %y : T\n" TURN("%t", "%x"), "sine %y : T\n%t = stablehlo.abs %x : T\n",
         .answer = CHECK_NOT_CHECKED},
        {"%x: T, %n: f32", "T", "%c = arith.constant 0.123 : f32\n%e = math.exp %n : f32\n"
         "%is = arith.cmpf oeq, %e, %c : f32\n%r = scf.if %is -> T {\n" TURN("%t", "%x")
         "scf.yield %t : T\n} else {\nscf.yield %x : T\n}",
         CUBE, INVERTED, .answer = CHECK_NOT_CHECKED, .detail = "goes the same way"});
}

#define THIRD(type) SPLAT("%c", "3.0") SPLAT("%i", "0.33333333") "%d = stablehlo.divide %x, %c : T\n" \
    "%e = stablehlo.exponential %d : T\n%r = stablehlo.subtract %e, %y : T", type
#define ROUND_TRIP "%n = stablehlo.convert %x : (T) -> tensor<4x4x4xbf16>\n"                       \
    "%w = stablehlo.convert %n : (tensor<4x4x4xbf16>) -> T\n%r = stablehlo.add %w, %y : T", CUBE

TEST(rounding_is_allowed_for_and_hides_nothing)
{
    ASSERT_VERDICTS(
        {"%x: T, %y: T", "T", THIRD("tensor<40x40xf32>"), "divide %x, %c", "multiply %x, %i", .answer = CHECK_EQUAL},
        {"%x: T, %y: T", "T", THIRD("tensor<40x40xbf16>"), "divide %x, %c", "multiply %x, %i", .answer = CHECK_EQUAL},
        {"%x: T, %y: T", "T", THIRD("tensor<3xf16>"), "divide %x, %c", "multiply %x, %i", .answer = CHECK_EQUAL},
        {"%x: T, %y: T", "T", THIRD("tensor<40x40xf32>"), "<3.0>", "<3.001>", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "T", THIRD("tensor<40x40xbf16>"), "<3.0>", "<3.125>", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "T", ROUND_TRIP, "add %w", "add %x", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "T", TURN("%t", "%y") SPLAT("%c", "1.0e-3")
         "%s = stablehlo.multiply %t, %c : T\n%r = stablehlo.add %x, %s : T",
         "tensor<4x4x4xbf16>", INVERTED, .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T, %z: T", "T", "%a = stablehlo.add %x, %y : T\n%b = stablehlo.add %a, %z : T\n"
         "%c = stablehlo.add %z, %y : T\n%d = stablehlo.add %c, %x : T\n"
         "%s = stablehlo.subtract %b, %x : T\n%r = stablehlo.subtract %s, %y : T",
         "tensor<30x30xf64>", "subtract %b", "subtract %d", .answer = CHECK_EQUAL});
}

TEST(dynamic_extents_differ_wherever_the_ops_allow)
{
#define EXTENT "%i = arith.constant 0 : index\n%j = arith.constant 1 : index\n"                    \
    "%three = arith.constant 3 : index\n%s = arith.addf %x, %y : T\n%r = tensor.dim %s, %i : T"
    ASSERT_VERDICTS(
        {"%x: T, %y: T", "index", EXTENT, "tensor<?x?xf32>", "%s, %i", "%s, %j", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "index", EXTENT, "tensor<?x?xf32>", "%s, %i", "%y, %i", .answer = CHECK_EQUAL},
        {"%x: T, %y: T", "index", EXTENT, "tensor<?x?xf32>", "tensor.dim %s, %i : T",
         "arith.maxsi %three, %i : index", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "T", "%t = stablehlo.transpose %x, dims = [0, 1] : (T) -> T\n"
         "%r = stablehlo.abs %t : T", "tensor<?x?xf32>", "0, 1", "1, 0", .answer = CHECK_DIFFERENT, .detail = "had shape"});
}

TEST(bounds_and_extents_reach_past_the_size_of_a_tile)
{
#define TILES "%zero = arith.constant 0 : index\n%step = arith.constant 32 : index\n"              \
    "%r = scf.for %i = %zero to %end step %step iter_args(%s = %y) -> f32 {\n"                     \
    "%n = arith.addf %s, %y : f32\nscf.yield %n : f32\n}"
    ASSERT_VERDICTS(
        {"%y: f32, %end: index", "f32", TILES, "", "constant 32", "constant 16", .answer = CHECK_DIFFERENT},
        {"%y: f32, %x: T", "f32", "%one = arith.constant 1 : index\n%end = tensor.dim %x, %one : T\n" TILES,
         "tensor<?x?xf32>", "constant 32", "constant 16", .answer = CHECK_DIFFERENT},
        {"%y: f32, %x: T", "f32", "%one = arith.constant 1 : index\n%far = arith.constant 900000 : index\n"
         "%all = tensor.dim %x, %one : T\n%end = arith.subi %all, %far : index\n" TILES,
         "tensor<?x?xf32>", "addf", "mulf", .answer = CHECK_NOT_CHECKED, .detail = "the same way"});
}

TEST(a_maximum_shows_where_it_starts_and_what_it_makes_of_a_nan)
{
#define ROW_MAXIMA(element, least)                                                                 \
     "%x: T", "tensor<64x" element ">",                                                            \
     "%c = stablehlo.constant dense<" least "> : tensor<" element ">\n"                            \
     "%r = stablehlo.reduce(%x init: %c) applies stablehlo.maximum across dimensions = [1] : "     \
     "(T, tensor<" element ">) -> tensor<64x" element ">", "tensor<64x64x" element ">", least
    ASSERT_VERDICTS(
        {ROW_MAXIMA("f32", "0xFF800000"), "0.0", .answer = CHECK_DIFFERENT},
        {ROW_MAXIMA("f32", "0xFF800000"), "-1.0e4", .answer = CHECK_DIFFERENT},
        {ROW_MAXIMA("f32", "0xFF800000"), "-1.0e9", .answer = CHECK_DIFFERENT},
        {ROW_MAXIMA("f32", "0xFF800000"), "0xFF7FFFFF", .answer = CHECK_NOT_CHECKED, .detail = "only on infinite inputs"},
        {ROW_MAXIMA("f32", "0xFF800000"), "-3.0e38", .answer = CHECK_DIFFERENT},
        {ROW_MAXIMA("f16", "0xFC00"), "-65504.0", .answer = CHECK_NOT_CHECKED, .detail = "was -inf"},
        {ROW_MAXIMA("i32", "-2147483648"), "-1000000000", .answer = CHECK_DIFFERENT},
        {ROW_MAXIMA("i32", "-2147483648"), "0", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "T", "%r = arith.maximumf %x, %y : T", "f32", "maximumf", "maxnumf", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "i1", "%r = arith.cmpf olt, %x, %y : T", "f32", "olt", "ult", .answer = CHECK_DIFFERENT});
}

TEST(special_values_are_tried_where_the_arithmetic_differs)
{
#define TRADED(type) "%x: T, %y: T, %z: T", "T", "%a = arith.maximumf %x, %y : T\n%r = arith.maxnumf %a, %z : T", \
    type, "maximumf %x, %y : T\n%r = arith.maxnumf", "maxnumf %x, %y : T\n%r = arith.maximumf"
#define TIMES_ZERO(flags) "%x: T, %y: T", "T", "%z = arith.constant dense<0.0> : T\n%m = arith.mulf %x, %z " flags " : T\n" \
    "%r = arith.addf %m, %y : T", CUBE
#define DROPS_Y(flags) "%x: T, %y: T", "T", "%s = arith.addf %x, %y " flags " : T\n" \
    "%d = arith.subf %s, %y " flags " : T\n%r = arith.negf %d : T", CUBE, "negf %d", "negf %x"
    ASSERT_VERDICTS(
        {TRADED("f32"), .answer = CHECK_DIFFERENT},
        {TRADED(CUBE), .answer = CHECK_DIFFERENT},
        {TRADED("tensor<2000x2000x2000xf32>"), .answer = CHECK_NOT_CHECKED},
        {"%x: T", "T", SPLAT("%z", "0.0") "%r = stablehlo.multiply %x, %z : T", CUBE, "%x, %z", "%z, %z", .answer = CHECK_DIFFERENT},
        {TIMES_ZERO(""), "addf %m", "addf %z", .answer = CHECK_DIFFERENT, .detail = "was nan"},
        {TIMES_ZERO("fastmath<nnan,nsz>"), "addf %m", "addf %z", .answer = CHECK_EQUAL},
        {DROPS_Y(""), .answer = CHECK_DIFFERENT},
        {DROPS_Y("fastmath<fast>"), .answer = CHECK_EQUAL},
        {DROPS_Y("fastmath<reassoc>"), .answer = CHECK_NOT_CHECKED, .detail = "reassoc"},
        {"%x: T, %y: T, %z: T", "T", "%s = arith.addf %y, %z : T\n%r = arith.mulf %x, %s : T", CUBE, "%r = arith.mulf %x, %s",
         "%a = arith.mulf %x, %y : T\n%b = arith.mulf %x, %z : T\n%r = arith.addf %a, %b", .answer = CHECK_EQUAL});
}

TEST(the_sign_of_a_zero_counts_where_an_op_shows_it)
{
#define PLUS_ZERO "%z = arith.constant dense<0.0> : T\n%s = arith.addf %x, %z : T\n"
#define BITS "tensor<4x4x4xi32>"
    ASSERT_VERDICTS(
        {"%x: T", BITS, PLUS_ZERO "%r = arith.bitcast %s : T to " BITS, CUBE, "cast %s", "cast %x", .answer = CHECK_NOT_CHECKED},
        {"%x: T", BITS, PLUS_ZERO "%r = stablehlo.bitcast_convert %s : (T) -> " BITS, CUBE, "convert %s", "convert %x", .answer = CHECK_NOT_CHECKED},
        {"%x: T, %y: T", "T", PLUS_ZERO "%r = math.copysign %y, %s : T", CUBE, "%y, %s", "%y, %x", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "T", "%z = arith.constant dense<0.0> : T\n%s = arith.addf %x, %z fastmath<nsz> : T\n"
         "%r = math.copysign %y, %s : T", CUBE, "%y, %s", "%y, %x", .answer = CHECK_NOT_CHECKED},
        {"%x: T", BITS, PLUS_ZERO "%r = arith.bitcast %s : T to " BITS, CUBE, "%x, %z", "%z, %x", .answer = CHECK_EQUAL},
        {"%x: T", "T", PLUS_ZERO "%r = math.exp %s : T", CUBE, "exp %s", "exp %x", .answer = CHECK_EQUAL});
}

TEST(the_sign_of_a_zero_counts_where_it_is_divided_by)
{
#define OVER(type, divisor) "%x: T, %y: T", "T", PLUS_ZERO divisor "%r = arith.divf %y, %d : T", type
#define HUGE_CUBE "tensor<2000x2000x2000xf32>"
    ASSERT_VERDICTS(
        {OVER(CUBE, "%d = arith.negf %s : T\n"), "negf %s", "negf %x", .answer = CHECK_NOT_CHECKED},
        {OVER(HUGE_CUBE, "%d = arith.negf %s : T\n"), "negf %s", "negf %x", .answer = CHECK_NOT_CHECKED},
        {OVER(CUBE, "%d = arith.negf %x : T\n"), "negf %x", "subf %z, %x", .answer = CHECK_DIFFERENT},
        {OVER(HUGE_CUBE, "%d = arith.negf %x : T\n"), "negf %x", "subf %z, %x", .answer = CHECK_DIFFERENT},
        {"%x: T", "T", PLUS_ZERO "%r = math.rsqrt %s : T", CUBE, "rsqrt %s", "rsqrt %x", .answer = CHECK_NOT_CHECKED},
        {"%x: T, %y: T", "T", PLUS_ZERO "%r = math.powf %s, %y : T", CUBE, "powf %s", "powf %x", .answer = CHECK_NOT_CHECKED},
        {OVER(HUGE_CUBE, "%d = math.exp %s : T\n"), "exp %s", "exp %x", .answer = CHECK_EQUAL},
        {OVER(HUGE_CUBE, "%d = arith.mulf %s, %s : T\n"), "%s, %s", "%x, %x", .answer = CHECK_EQUAL},
        {"%x: T, %y: T", "T", PLUS_ZERO "%r = arith.divf %s, %y : T", CUBE, "divf %s", "divf %x", .answer = CHECK_EQUAL});
}

TEST(scalable_vectors_are_tried_at_several_lengths)
{
#define MASK(size) "", "T", "%n = arith.constant " size " : index\n%r = vector.create_mask %n : T", "vector<[4]xi1>"
    ASSERT_VERDICTS(
        {MASK("8"), "create_mask %n", "constant_mask [4]", .answer = CHECK_DIFFERENT, .detail = "at vscale 4"},
        {MASK("32"), "constant 32", "constant 33", .answer = CHECK_DIFFERENT, .detail = "at vscale 16"},
        {MASK("0"), "create_mask %n", "constant_mask [0]", .answer = CHECK_EQUAL});
}

TEST(a_copy_of_a_buffer_is_not_the_buffer)
{
#define COPIED "%m: T", "T", "%c = memref.alloc() : T\nmemref.copy %m, %c : T to T\n%r = memref.cast %m : T to T", "memref<4xf32>"
    ASSERT_VERDICTS(
        {COPIED, "cast %m", "cast %c", .answer = CHECK_DIFFERENT, .detail = "no longer shares"},
        {COPIED, "%r = memref.cast %m", "%v = memref.cast %m : T to T\n%r = memref.cast %v", .answer = CHECK_EQUAL});
}

TEST(a_list_that_is_changed_is_no_constant)
{
#define LIST(name, items) name " = torch.prim.ListConstruct " items " : (!torch.int, !torch.int) -> !torch.list<int>\n"
#define SET(list) "%u = torch.aten._set_item.t " list ", %i, %n : !torch.list<int>, !torch.int, !torch.int -> !torch.list<int>\n"
#define PERMUTE "%r = torch.aten.permute %x, %a : T, !torch.list<int> -> T\n"
#define LISTS(rest) "%x: T, %n: !torch.int", "T", "%i = torch.constant.int 0\n%j = torch.constant.int 1\n" \
    LIST("%a", "%i, %j") LIST("%b", "%i, %j") rest, "!torch.vtensor<[4,4],f32>"
#define TWICE "%r = torch.aten.transpose.int %x, %i, %i : T, !torch.int, !torch.int -> T\n"
    ASSERT_VERDICTS(
        {LISTS(PERMUTE), PERMUTE, TWICE, .answer = CHECK_EQUAL},
        {LISTS(SET("%a") PERMUTE), PERMUTE, TWICE, .answer = CHECK_NOT_CHECKED},
        {LISTS(SET("%a") PERMUTE), "%x, %a", "%x, %b", .answer = CHECK_NOT_CHECKED},
        {LISTS(SET("%a") PERMUTE), SET("%a") PERMUTE, PERMUTE SET("%a"), .answer = CHECK_NOT_CHECKED});
}

TEST(the_same_ops_includes_labels_groups_effects_and_symbols)
{
    ASSERT_VERDICTS(
        {"%c: i1, %x: T, %y: T", "T", "cf.cond_br %c, ^a, ^b\n^a:\ncf.br ^end(%x : T)\n^b:\n"
         "cf.br ^end(%y : T)\n^end(%r: T):", CUBE, "^a, ^b", "^b, ^a", .answer = CHECK_NOT_CHECKED},
        {"%x: index, %y: index", "index", "%r = my.pick (%x, 4) (%y) : index",
         "", "(%x, 4) (%y)", "(%x) (4, %y)", .answer = CHECK_NOT_CHECKED},
        {"%x: T, %y: T", "T", "%r = my.op(%x, %y) : T", CUBE, "(%x, %y)", "(%x) %y", .answer = CHECK_NOT_CHECKED},
        {"%x: T, %y: T", "T", "%r = my.op(%x, %y) : T", CUBE, "(%x, %y)", " %x, %y", .answer = CHECK_NOT_CHECKED},
        {"%x: T, %y: T", "T", "%r = my.op %x, %y %x : T", CUBE, "%x, %y %x", "%x %y, %x", .answer = CHECK_NOT_CHECKED},
        {"%x: T, %y: T", "T", "%r = my.op %x, %y : (T, T) -> T", CUBE, "my.op %x, %y", "\"my.op\"(%x, %y)", .answer = CHECK_EQUAL},
        {"%x: T", "T", "%a = \"your.read\"(%x) : (T) -> T\n%b = \"your.write\"(%x) : (T) -> T\n"
         "%r = arith.subf %a, %b : T", CUBE,
         "%a = \"your.read\"(%x) : (T) -> T\n%b = \"your.write\"(%x) : (T) -> T",
         "%b = \"your.write\"(%x) : (T) -> T\n%a = \"your.read\"(%x) : (T) -> T", .answer = CHECK_NOT_CHECKED},
        {"%x: T", "T", "%a = \"onnx.Multinomial\"(%x) : (T) -> T\n%b = \"onnx.Multinomial\"(%x) : (T) -> T\n"
         "%r = arith.subf %a, %b : T", CUBE, "%b = \"onnx.Multinomial\"(%x) : (T) -> T\n%r = arith.subf %a, %b",
         "%r = arith.subf %a, %a", .answer = CHECK_NOT_CHECKED},
        {"%x: T", "T", "%r = \"my.op\"(%x) {each = [{a = 1}, {a = 2}]} : (T) -> T", CUBE,
         "{a = 1}, {a = 2}", "{a = 2}, {a = 1}", .answer = CHECK_NOT_CHECKED},
        {"%x: tensor<2xf32>", "tensor<2xf32>", "%q = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> !q\n"
         "%r = stablehlo.uniform_dequantize %q : (!q) -> tensor<2xf32>", "", "0.5, 2.0", "2.0, 0.5",
         .answer = CHECK_NOT_CHECKED, .beside = "!q = tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>"},
        {"", "T", "%r = util.global.load @w : T", "tensor<2xi32>", "[1, 2]", "[2, 1]",
         .answer = CHECK_NOT_CHECKED, .beside = "util.global private @w = dense<[1, 2]> : T"},
        {"", "T", "%r = memref.get_global @w : T", "memref<2xi32>", "[1, 2]", "[2, 1]",
         .answer = CHECK_DIFFERENT, .beside = "memref.global constant @w : T = dense<[1, 2]>"},
        {"", "T", "%r = \"my.load\"() {data = dense_resource<w> : T} : () -> T", "tensor<2xi8>",
         "0102", "0201", .answer = CHECK_NOT_CHECKED,
         .beside = "{-# dialect_resources: { builtin: { w: \"0x010000000102\" } } #-}"});
}

TEST(poison_and_uninitialised_elements_may_become_anything)
{
    ASSERT_VERDICTS(
        {"%x: T, %y: T", "T", "%s = arith.shli %x, %y overflow<nuw> : T\n%r = arith.shrui %s, %y : T",
         "vector<8xi8>", "shrui %s, %y", "andi %x, %x", .answer = CHECK_EQUAL},
        {"%x: T, %y: T", "T", "%s = arith.shli %x, %y : T\n%r = arith.shrui %s, %y : T",
         "vector<8xi8>", "shrui %s, %y", "andi %x, %x", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "T", "%r = arith.addi %x, %y : T",
         "vector<8xi8>", "addi %x, %y", "addi %x, %y overflow<nsw>", .answer = CHECK_DIFFERENT, .detail = "now undefined"},
        {"%x: tensor<2xf32>, %y: T", "T", "%e = tensor.empty() : T\n"
         "%r = tensor.insert_slice %x into %e[1] [2] [1] : tensor<2xf32> into T",
         "tensor<5xf32>", "into %e", "into %y", .answer = CHECK_EQUAL});
}

TEST(an_attribute_that_is_not_modelled_makes_its_op_unknown)
{
    ASSERT_VERDICTS(
        {"%x: T", "T", "%r = stablehlo.reverse %x, dims = [0] {mode = 1} : T",
         CUBE, "mode = 1", "mode = 2", .answer = CHECK_NOT_CHECKED},
        {"%x: T", "T", "%r = stablehlo.abs %x {mode = 1} : T",
         CUBE, "mode = 1", "mode = 2", .answer = CHECK_NOT_CHECKED},
        {"%x: T", "T", "%r = stablehlo.reverse %x, dims = [0] {my.note = 1} : T",
         CUBE, "note = 1", "note = 2", .answer = CHECK_EQUAL});
}

#define ELIDED(name) name " = stablehlo.constant dense_resource<__elided__> : T\n"

TEST(elided_constants_are_inputs_only_where_they_pair_up)
{
#define WEIGHED ELIDED("%a") ELIDED("%b") TURN("%t", "%x") "%m = stablehlo.multiply %t, %a : T\n"  \
    "%r = stablehlo.multiply %m, %b : T", CUBE
    ASSERT_VERDICTS(
        {"%x: T", "T", WEIGHED, INVERTED, .answer = CHECK_DIFFERENT, .detail = "given the same elided data"},
        {"%x: T", "T", WEIGHED, "%t, %a", "%a, %t", .answer = CHECK_EQUAL, .detail = "given the same elided data"},
        {"%x: T", "T", WEIGHED, "%m, %b", "%m, %a", .answer = CHECK_NOT_CHECKED},
        {"%x: T", "T", ELIDED("%a") TURN("%t", "%a") "%r = stablehlo.add %x, %t : T",
         CUBE, TURN("%t", "%a"), ELIDED("%t"), .answer = CHECK_NOT_CHECKED});
}

TEST(a_difference_needs_inputs_that_the_module_can_give)
{
#define VAST "tensor<2000x2000x2000xf32>"
#define RELU SPLAT("%z", "0.0") "%p = stablehlo.maximum %x, %z : T\n%n = stablehlo.sqrt %p : T\n"  \
    "%a = stablehlo.abs %n : T\n%r = stablehlo.tanh %a : T"
    ASSERT_VERDICTS(
        {"%x: T", "T", RELU, CUBE, "tanh %a", "tanh %n", .answer = CHECK_EQUAL},
        {"%x: T", "T", RELU, VAST, "tanh %a", "tanh %n", .answer = CHECK_EQUAL, .detail = "changed region"},
        {"%x: T", "T", RELU, VAST, "tanh %a", "tanh %x", .answer = CHECK_DIFFERENT},
        {"%x: T", "T", "%u = \"my.fill\"() : () -> T\n" TURN("%t", "%u") "%r = stablehlo.add %x, %t : T",
         CUBE, INVERTED, .answer = CHECK_NOT_CHECKED, .detail = "differs on free inputs"},
        {"%x: T", "T", "%u = \"my.fill\"() : () -> T\n" TURN("%t", "%u") "%r = stablehlo.add %x, %t : T",
         VAST, INVERTED, .answer = CHECK_NOT_CHECKED, .detail = "differs on free inputs"},
        {"%x: T", "T", "%u = \"my.fill\"() : () -> T\n" TURN("%t", "%x") "%r = stablehlo.add %u, %t : T",
         VAST, INVERTED, .answer = CHECK_DIFFERENT, .detail = "they part at %t"},
        {"%x: T", "T", SPLAT("%c", "2.0") "%r = call @g(%x, %c) : (T, T) -> T", CUBE,
         "multiply %a, %b", "add %a, %a", .answer = CHECK_EQUAL,
         .beside = "func.func private @g(%a: T, %b: T) -> T {\n%r = stablehlo.multiply %a, %b : T\n"
                   "return %r : T\n}"});
}

TEST(a_declared_op_shows_changed_axes_and_no_algebra)
{
#define DECLARED TURN("%t", "%x") "%a = \"my.mix\"(%t, %x) : (T, T) -> T\n"                        \
    "%r = \"my.scan\"(%a) {axis = 2} : (T) -> T"
    ASSERT_VERDICTS(
        {"%x: T", "T", DECLARED, CUBE, INVERTED, .answer = CHECK_DIFFERENT},
        {"%x: T", "T", DECLARED, "tensor<128x128x128xf32>", "axis = 2", "axis = 0", .answer = CHECK_DIFFERENT},
        {"%x: T", "T", DECLARED, CUBE, "axis = 2", "axis = -1", .answer = CHECK_EQUAL,
         .detail = "given the declaration of my.mix, my.scan"},
        {"%x: T", "T", DECLARED, CUBE, "(%a) {", "(%t) {", .answer = CHECK_NOT_CHECKED});
}

TEST(a_view_of_a_buffer_shows_what_is_written_later)
{
#define VIEW "memref<2xf32, strided<[1], offset: 1>>"
#define VIEWED "%v = memref.subview %m[1] [2] [1] : T to " VIEW "\n%i = arith.constant 1 : index\n" \
    "%z = arith.constant 0 : index\nmemref.store %f, %m[%i] : T\n"                                 \
    "%r = memref.load %v[%z] : " VIEW, "memref<4xf32>"
    ASSERT_VERDICTS(
        {"%m: T, %f: f32", "f32", VIEWED, "%v[%z] : " VIEW, "%m[%i] : T", .answer = CHECK_EQUAL},
        {"%m: T, %f: f32", "f32", VIEWED, "%m[%i] : T", "%v[%z] : " VIEW, .answer = CHECK_EQUAL},
        {"%m: T, %f: f32", "f32", VIEWED, "%m[%i] : T", "%v[%i] : " VIEW, .answer = CHECK_DIFFERENT});
}

TEST(layouts_are_checked_at_any_size)
{
#define LAYER "%w2 = stablehlo.transpose %w, dims = [1, 0] : (T) -> T\n"                           \
    "%h = stablehlo.dot_general %x, %w2, contracting_dims = [1] x [0] : (T, T) -> T\n"             \
    "%s = stablehlo.logistic %h : T\n%r = stablehlo.dot %s, %w : (T, T) -> T", "tensor<49152x49152xf32>"
    ASSERT_VERDICTS(
        {"%x: T, %w: T", "T", LAYER, "%w2, contracting_dims = [1] x [0]", "%w, contracting_dims = [1] x [1]",
         .answer = CHECK_EQUAL, .detail = "by index maps"},
        {"%x: T, %w: T", "T", LAYER, "dims = [1, 0]", "dims = [0, 1]", .answer = CHECK_DIFFERENT, .detail = "they part at %w2"},
        {"%x: T, %w: T", "T", LAYER, "%s = stablehlo.logistic %h : T",
         SPLAT("%one", "1.0") "%n = stablehlo.negate %h : T\n%e = stablehlo.exponential %n : T\n"
         "%d = stablehlo.add %e, %one : T\n%s = stablehlo.divide %one, %d : T", .answer = CHECK_EQUAL, .detail = "1 changed region"},
        {"%x: T, %i: tensor<i32>", "T", TURN("%t", "%x") "%e = stablehlo.exponential %t : T\n"
         "%s = stablehlo.add %e, %x : T\n%r = stablehlo.dynamic_update_slice %x, %s, %i, %i, %i : "
         "(T, T, tensor<i32>, tensor<i32>, tensor<i32>) -> T", VAST, INVERTED,
         .answer = CHECK_DIFFERENT, .detail = "followed as far as %s"},
        {"%x: T", "tensor<9000xf32>", "%r = stablehlo.slice %x [3:9003] : (T) -> tensor<9000xf32>",
         "tensor<1073741824xf32>", "3:9003", "536870915:536879915", .answer = CHECK_DIFFERENT},
        {"%x: T", "T", "%t = stablehlo.transpose %x, dims = [0, 1, 2] : (T) -> T\n%r = stablehlo.abs %t : T",
         "tensor<?x30000x30000xf32>", "abs %t", "abs %x", .answer = CHECK_EQUAL, .detail = "dynamic extents"});
}

#define WIDE "tensor<1024x1024xf32>"
#define SHORT_SLICE "%s = stablehlo.slice %x [0:1024, 0:1023] : (T) -> tensor<1024x1023xf32>\n"
#define LOWEST "%c = stablehlo.constant dense<0xFF800000> : tensor<f32>\n"

TEST(a_maximum_that_stops_short_is_seen)
{
    ASSERT_VERDICTS(
        {"%x: T", "tensor<1024xf32>", SHORT_SLICE LOWEST
         "%a = stablehlo.reduce(%x init: %c) applies stablehlo.maximum across dimensions = [1] : (T, tensor<f32>) -> tensor<1024xf32>\n"
         "%b = stablehlo.reduce(%s init: %c) applies stablehlo.maximum across dimensions = [1] : (tensor<1024x1023xf32>, tensor<f32>) -> tensor<1024xf32>\n"
         "%r = stablehlo.abs %a : tensor<1024xf32>", WIDE, "abs %a", "abs %b", .answer = CHECK_DIFFERENT},
        {"%x: T", "tensor<f32>", "%s = stablehlo.slice %x [0:4095] : (T) -> tensor<4095xf32>\n" LOWEST
         "%a = stablehlo.reduce(%x init: %c) applies stablehlo.maximum across dimensions = [0] : (T, tensor<f32>) -> tensor<f32>\n"
         "%b = stablehlo.reduce(%s init: %c) applies stablehlo.maximum across dimensions = [0] : (tensor<4095xf32>, tensor<f32>) -> tensor<f32>\n"
         "%r = stablehlo.abs %a : tensor<f32>", "tensor<4096xf32>", "abs %a", "abs %b", .answer = CHECK_DIFFERENT});
}

TEST(a_near_bound_does_not_stand_in_for_another)
{
    ASSERT_VERDICTS(
        {"%x: T", "tensor<1024x1024xi32>", SPLAT("%c", "-128.0") "%m = stablehlo.maximum %x, %c : T\n"
         "%r = stablehlo.convert %m : (T) -> tensor<1024x1024xi32>", "tensor<1024x1024xbf16>", "-128.0", "-127.0",
         .answer = CHECK_DIFFERENT});
}

#define FIRST_EXTENT "%z = arith.constant 0 : index\n%n = tensor.dim %x, %z : T\n"
#define TURN_IF(predicate, bound) FIRST_EXTENT "%k = arith.constant " bound " : index\n" \
    "%b = arith.cmpi " predicate ", %n, %k : index\n%t = stablehlo.transpose %x, dims = [0, 2, 1] : (T) -> T\n" \
    "%r = arith.select %b, %t, %x : T"

TEST(dynamic_extents_are_also_one_and_past_any_bound)
{
    ASSERT_VERDICTS(
        {"%x: T", "T", TURN_IF("sgt", "4096"), "tensor<?x2048x2048xf32>", "%b, %t", "%b, %x", .answer = CHECK_DIFFERENT},
        {"%x: T", "T", TURN_IF("eq", "1"), "tensor<?x2048x2048xf32>", "%b, %t", "%b, %x", .answer = CHECK_DIFFERENT},
        {"%x: T", "vector<2xf32>", "%z = arith.constant 0 : index\n%p = arith.constant 0.0 : f32\n"
         "%r = vector.transfer_read %x[%z], %p : T, vector<2xf32>", "tensor<?xf32>", "%p : T",
         "%p {in_bounds = [true]} : T", .answer = CHECK_DIFFERENT});
}

#define SAVED "%r = arith.constant 0 : i32\n%a = memref.alloc() : T\nmemref.copy %x, %a : T to T\n"
#define NEGATED(map) "linalg.generic {indexing_maps = [affine_map<(i, j) -> " map ">, affine_map<(i, j) -> (i, j)>], " \
    "iterator_types = [\"parallel\", \"parallel\"]} ins(%a : T) outs(%x : T) {\n" \
    "^bb0(%p: f32, %q: f32):\n%n = arith.negf %p : f32\nlinalg.yield %n : f32\n}"
#define IN_PLACE "memref<4x4xf32>", "ins(%a", "ins(%x"

TEST(an_op_may_overwrite_only_the_element_that_it_has_read)
{
    ASSERT_VERDICTS(
        {"%x: T", "i32", SAVED "linalg.transpose ins(%a : T) outs(%x : T) permutation = [1, 0]", IN_PLACE, .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "i32", SAVED "linalg.matmul ins(%a, %y : T, T) outs(%x : T)", IN_PLACE, .answer = CHECK_DIFFERENT},
        {"%x: T", "i32", SAVED NEGATED("(j, i)"), IN_PLACE, .answer = CHECK_DIFFERENT},
        {"%x: T", "i32", SAVED NEGATED("(i, j)"), IN_PLACE, .answer = CHECK_EQUAL},
        {"%x: T, %y: T", "i32", SAVED "linalg.add ins(%a, %y : T, T) outs(%x : T)", IN_PLACE, .answer = CHECK_EQUAL});
}

#define ELIDED_GLOBALS "memref.global \"private\" constant @v : T = dense_resource<__elided__>\n" \
    "memref.global \"private\" constant @w : T = dense_resource<__elided__>"
#define GLOBAL_ADDED "%r = arith.constant 0 : i32\n%w = memref.get_global @w : T\nlinalg.add ins(%w, %x : T, T) outs(%x : T)"

TEST(a_global_holds_what_its_definition_and_the_initializers_give_it)
{
    ASSERT_VERDICTS(
        {"", "T", "%r = util.global.load @w : T", CUBE, "1.0", "2.0", .answer = CHECK_NOT_CHECKED,
         .beside = "util.global private @w : T\nutil.initializer {\n" SPLAT("%c", "1.0") "util.global.store %c, @w : T\nutil.return\n}"},
        {"%x: T", "i32", GLOBAL_ADDED, "memref<4x4xf32>", "%w, %x", "%x, %w", CHECK_EQUAL, "elided data", ELIDED_GLOBALS},
        {"%x: T", "i32", GLOBAL_ADDED, "memref<4x4xf32>", "get_global @w", "get_global @v", CHECK_NOT_CHECKED, .beside = ELIDED_GLOBALS},
        {"%x: T", "T", "%w = stablehlo.constant dense_resource<__elided__> : T\n%r = arith.addf %x, %w : T", CUBE,
         "stablehlo.constant", "arith.constant", .answer = CHECK_EQUAL, .detail = "elided data"});
}

#define THREE_WAYS TURN("%t", "%x") "%r = \"stablehlo.case\"(%i) ({\nstablehlo.return %x : T\n}, {\n" \
    "stablehlo.return %x : T\n}, {\nstablehlo.return %t : T\n}) : (tensor<i32>) -> T"

TEST(each_branch_of_a_case_is_run)
{
    ASSERT_VERDICTS(
        {"%x: T, %i: tensor<i32>", "T", THREE_WAYS, CUBE, INVERTED, .answer = CHECK_DIFFERENT},
        {"%x: T, %i: tensor<i32>", "T", THREE_WAYS, CUBE, "stablehlo.return %t",
         TURN("%u", "%x") "stablehlo.return %u", .answer = CHECK_EQUAL});
}

#define MAPPED(arguments) "%r = linalg.map ins(%x, %y : T, T) outs(%x : T) (" arguments ") {\n" \
    "%d = arith.mulf %p, %q : f32\nlinalg.yield %d : f32\n}"

TEST(the_body_of_a_map_is_run)
{
    ASSERT_VERDICTS(
        {"%x: T, %y: T", "T", MAPPED("%p: f32, %q: f32"), CUBE, "%p, %q", "%q, %p", .answer = CHECK_EQUAL},
        {"%x: T, %y: T", "T", MAPPED("%p: f32, %q: f32, %o: f32"), CUBE, "mulf", "addf", .answer = CHECK_DIFFERENT},
        {"%x: T, %y: T", "T", "%r = linalg.map { arith.subf } ins(%x, %y : T, T) outs(%x : T)", CUBE,
         "ins(%x, %y", "ins(%y, %x", .answer = CHECK_NOT_CHECKED});
}

TEST(a_misplaced_element_shows_behind_a_test_for_nans)
{
    ASSERT_VERDICTS(
        {"%x: T, %y: T", "T", TURN("%t", "%y") "%n = arith.cmpf uno, %x, %x : T\n"
         "%r = arith.select %n, %t, %x : tensor<4x4x4xi1>, T", CUBE, INVERTED, .answer = CHECK_DIFFERENT});
}

#define UNREAD "%r: T", "T", "", CUBE
#define GLOBAL(visibility) "memref.global " visibility " constant @w : memref<2xf32> = dense<[1.0, 2.0]>"

TEST(a_public_global_counts_though_no_function_reads_it)
{
    ASSERT_VERDICTS(
        {UNREAD, "[1.0, 2.0]", "[2.0, 1.0]", CHECK_NOT_CHECKED, "@w has changed", GLOBAL("")},
        {UNREAD, "@w", "@v", CHECK_NOT_CHECKED, "@w is only there before", GLOBAL("")},
        {UNREAD, "1.0,", "1.000000e+00,", CHECK_EQUAL, .beside = GLOBAL("")},
        {UNREAD, "[1.0, 2.0]", "[2.0, 1.0]", CHECK_EQUAL, .beside = GLOBAL("\"private\"")});
}

#define NEEDLE(shape, use) "%x: T", "T", "%c = arith.constant dense<7> : T\n%m = arith.muli %x, %x : T\n" \
    "%p = arith.addi %m, %x : T\n%k = arith.constant dense<25005000> : T\n%is = arith.cmpi eq, %p, %k : T\n" use \
    "%r = arith.subi %s, %c : T", "tensor<" shape "xi32>", "subi %s", "subi %x"

TEST(a_comparison_that_no_input_sways_is_no_evidence)
{
    ASSERT_VERDICTS(
        {NEEDLE("8x8", "%s = arith.select %is, %c, %x : tensor<8x8xi1>, T\n"), .answer = CHECK_NOT_CHECKED, .detail = "the same way"},
        {NEEDLE("2048x2048", "%s = arith.select %is, %c, %x : tensor<2048x2048xi1>, T\n"), .answer = CHECK_NOT_CHECKED, .detail = "the same way"},
        {NEEDLE("8x8", "%e = arith.extui %is : tensor<8x8xi1> to T\n%s = arith.addi %x, %e : T\n"), .answer = CHECK_NOT_CHECKED, .detail = "the same way"},
        {"%x: T", "T", "%is = arith.cmpi eq, %x, %x : T\n%n = arith.muli %x, %x : T\n%r = arith.select %is, %n, %x : T",
         "i32", "select %is, %n, %x", "muli %x, %x", .answer = CHECK_EQUAL},
        {"%x: T", "T", "%c = arith.constant 77 : T\n%is = arith.cmpi eq, %x, %c : T\n%r = arith.select %is, %c, %x : T",
         "i32", "select %is, %c, %x", "maxsi %x, %x", .answer = CHECK_EQUAL});
}

#define SORTED(name, operand, axis) name " = \"stablehlo.sort\"(" operand ") <{dimension = " axis " : i64}> ({\n" \
    "^bb0(%p: tensor<f32>, %q: tensor<f32>):\n%l = stablehlo.compare LT, %p, %q : (tensor<f32>, tensor<f32>) -> tensor<i1>\n" \
    "stablehlo.return %l : tensor<i1>\n}) : (T) -> T\n"

TEST(a_change_that_is_too_large_to_settle_is_not_said_to_differ)
{
    ASSERT_VERDICTS(
        {"%x: T", "T", "%t = stablehlo.transpose %x, dims = [1, 0] : (T) -> T\n" SORTED("%a", "%t", "0") SORTED("%s", "%x", "1")
         "%b = stablehlo.transpose %s, dims = [1, 0] : (T) -> T\n%r = stablehlo.abs %a : T",
         "tensor<16384x16384xf32>", "abs %a", "abs %b", .answer = CHECK_NOT_CHECKED, .detail = "nor samples settle"});
}

#define TOSA_SUM "%x: T, %y: T", "T", "%r = tosa.add %x, %y : (T, T) -> T"
#define TO_ARITH "tosa.add %x, %y : (T, T) -> T", "arith.addf %x, %y : T"

TEST(an_op_that_broadcasts_at_run_time_is_not_one_that_does_not)
{
    ASSERT_VERDICTS(
        {TOSA_SUM, "tensor<?x?xf32>", TO_ARITH, .answer = CHECK_NOT_CHECKED, .detail = "no longer broadcasts"},
        {TOSA_SUM, "tensor<?x4096x4096xf32>", TO_ARITH, .answer = CHECK_NOT_CHECKED, .detail = "no longer broadcasts"},
        {TOSA_SUM, CUBE, TO_ARITH, .answer = CHECK_EQUAL},
        {TOSA_SUM, "tensor<?x?xf32>", "%x, %y :", "%y, %x :", .answer = CHECK_EQUAL},
        {"%x: T, %y: T", "T", "%r = stablehlo.add %x, %y : T", "tensor<?x?xf32>", "stablehlo.add", "arith.addf", .answer = CHECK_EQUAL});
}

#define IN_F32(shape) "tensor<" shape "xf32>"
#define NARROWED(shape, element, then) "%x: T", "T", "%w = arith.extf %x : T to " IN_F32(shape) "\n" \
    "%m = arith.mulf %w, %w : " IN_F32(shape) "\n%s = " then " %m : " IN_F32(shape) "\n" \
    "%r = arith.truncf %s : " IN_F32(shape) " to T", "tensor<" shape "x" element ">", \
    "%r = arith.truncf %s : " IN_F32(shape) " to T", "%n = arith.mulf %x, %x : T\n%r = " then " %n : T"

TEST(arithmetic_that_moves_to_a_narrower_range_may_overflow)
{
    ASSERT_VERDICTS(
        {NARROWED("4x4", "f16", "math.sqrt"), .answer = CHECK_NOT_CHECKED, .detail = "overflows"},
        {NARROWED("4096x4096", "f16", "math.sqrt"), .answer = CHECK_NOT_CHECKED, .detail = "overflows"},
        {NARROWED("4x4", "f16", "arith.negf"), .answer = CHECK_EQUAL},
        {NARROWED("4x4", "bf16", "math.sqrt"), .answer = CHECK_EQUAL});
}

TEST(rounding_excuses_no_difference_where_nothing_rounds)
{
    ASSERT_VERDICTS(
        {"%x: T", "T", "%z = arith.constant 0 : index\n%one = arith.constant 1 : index\n%n = arith.constant 100 : index\n"
         "%r = scf.for %i = %z to %n step %one iter_args(%s = %x) -> T {\n%a = arith.addf %s, %x : T\nscf.yield %a : T\n}",
         "tensor<8x8xbf16>", "100", "99", .answer = CHECK_NOT_CHECKED, .detail = "even without rounding"});
}

TEST(one_wrong_weight_in_a_large_narrow_constant_is_seen)
{
    Buffer body = {0};
    buffer_add_text(&body, "%w = stablehlo.constant dense<[[0.75");
    for (int i = 1; i < 256 * 256; i++)
        buffer_printf(&body, "%s%.4f", i % 256 ? ", " : "], [", (double)(hash_mix(0, i) % 33) / 16 - 1);
    buffer_add_text(&body, "]]> : tensor<256x256xbf16>\n%r = stablehlo.dot %x, %w : (T, tensor<256x256xbf16>) -> T");
    const Case test = {"%x: T", "T", buffer_text(&body), "tensor<256x256xbf16>", "[[0.75", "[[-0.75", .answer = CHECK_DIFFERENT};
    assert_verdicts(&test, 1);
    buffer_free(&body);
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_misplaced_element_shows_behind_casts_clamps_thresholds_and_masks),
        cmocka_unit_test(what_no_input_reaches_is_no_evidence),
        cmocka_unit_test(rounding_is_allowed_for_and_hides_nothing),
        cmocka_unit_test(dynamic_extents_differ_wherever_the_ops_allow),
        cmocka_unit_test(bounds_and_extents_reach_past_the_size_of_a_tile),
        cmocka_unit_test(a_maximum_shows_where_it_starts_and_what_it_makes_of_a_nan),
        cmocka_unit_test(special_values_are_tried_where_the_arithmetic_differs),
        cmocka_unit_test(the_sign_of_a_zero_counts_where_an_op_shows_it),
        cmocka_unit_test(the_sign_of_a_zero_counts_where_it_is_divided_by),
        cmocka_unit_test(scalable_vectors_are_tried_at_several_lengths),
        cmocka_unit_test(a_copy_of_a_buffer_is_not_the_buffer),
        cmocka_unit_test(a_list_that_is_changed_is_no_constant),
        cmocka_unit_test(the_same_ops_includes_labels_groups_effects_and_symbols),
        cmocka_unit_test(poison_and_uninitialised_elements_may_become_anything),
        cmocka_unit_test(an_attribute_that_is_not_modelled_makes_its_op_unknown),
        cmocka_unit_test(elided_constants_are_inputs_only_where_they_pair_up),
        cmocka_unit_test(a_difference_needs_inputs_that_the_module_can_give),
        cmocka_unit_test(a_declared_op_shows_changed_axes_and_no_algebra),
        cmocka_unit_test(a_view_of_a_buffer_shows_what_is_written_later),
        cmocka_unit_test(layouts_are_checked_at_any_size),
        cmocka_unit_test(a_maximum_that_stops_short_is_seen),
        cmocka_unit_test(a_near_bound_does_not_stand_in_for_another),
        cmocka_unit_test(dynamic_extents_are_also_one_and_past_any_bound),
        cmocka_unit_test(an_op_may_overwrite_only_the_element_that_it_has_read),
        cmocka_unit_test(a_global_holds_what_its_definition_and_the_initializers_give_it),
        cmocka_unit_test(each_branch_of_a_case_is_run),
        cmocka_unit_test(the_body_of_a_map_is_run),
        cmocka_unit_test(a_misplaced_element_shows_behind_a_test_for_nans),
        cmocka_unit_test(a_public_global_counts_though_no_function_reads_it),
        cmocka_unit_test(a_comparison_that_no_input_sways_is_no_evidence),
        cmocka_unit_test(a_change_that_is_too_large_to_settle_is_not_said_to_differ),
        cmocka_unit_test(an_op_that_broadcasts_at_run_time_is_not_one_that_does_not),
        cmocka_unit_test(arithmetic_that_moves_to_a_narrower_range_may_overflow),
        cmocka_unit_test(rounding_excuses_no_difference_where_nothing_rounds),
        cmocka_unit_test(one_wrong_weight_in_a_large_narrow_constant_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
