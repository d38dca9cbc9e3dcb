/* Ops that the random modules lack, against other ops that mean the same. */
#include "core/analysis/compare.h"
#include "tests/support/reading.h"
#include "tests/support/shorthand.h"

/* `wrong` is as `same`, with one thing out of place. */
typedef struct Case {
    const char *signature, *body, *same, *wrong;
} Case;

static Module *function_of(const Case *test, const char *body)
{
    Buffer text = {0};
    buffer_printf(&text, "func.func @f%s {\n%s\n}\n", test->signature, body);
    Module *module = open_cleanly(with_tensors(buffer_text(&text)));
    buffer_free(&text);
    return module;
}

static void assert_means(Case test)
{
    Module *body = function_of(&test, test.body);
    Module *same = function_of(&test, test.same), *wrong = function_of(&test, test.wrong);
    const CheckResult result = compare_values(body, same, CHECK_THOROUGH, NULL);
    if (result.answer != CHECK_EQUAL)
        fail_msg("%s", result.detail);
    assert_int_equal(compare_values(body, wrong, CHECK_THOROUGH, NULL).answer, CHECK_DIFFERENT);
    module_free(body);
    module_free(same);
    module_free(wrong);
}

#define I8 "tensor<2x2xi8>"
#define I32 "tensor<2x2xi32>"
#define WIDENED(extension)                                                                         \
    "%x = arith." extension " %a : " I8 " to " I32 "\n%y = arith." extension " %b : " I8           \
    " to " I32 "\n"
#define PRODUCT(operands)                                                                          \
    "%r = linalg.matmul ins(" operands " : " I32 ", " I32 ") outs(%s : " I32 ") -> " I32           \
    "\nreturn %r : " I32

TEST(a_cast_says_how_factors_are_widened)
{
    assert_means(
        (Case){"(%a: " I8 ", %b: " I8 ", %s: " I32 ") -> " I32,
               "%r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : " I8 ", " I8
               ") outs(%s : " I32 ") -> " I32 "\nreturn %r : " I32,
               WIDENED("extui") PRODUCT("%x, %y"), WIDENED("extsi") PRODUCT("%x, %y")});
}

#define LESS(left, right)                                                                          \
    WIDENED("extsi")                                                                               \
    "%c = arith.constant dense<" left "> : " I32 "\n%d = arith.constant dense<" right "> : " I32   \
    "\n"                                                                                           \
    "%p = arith.subi %x, %c : " I32 "\n%q = arith.subi %y, %d : " I32 "\n" PRODUCT("%p, %q")

TEST(each_factor_has_its_own_zero_point)
{
    assert_means((Case){"(%a: " I8 ", %b: " I8 ", %s: " I32 ") -> " I32,
                        "%i = arith.constant 3 : i32\n%j = arith.constant -5 : i32\n%r = "
                        "linalg.quantized_matmul ins(%a, %b, %i, %j : " I8 ", " I8
                        ", i32, i32) outs(%s : " I32 ") -> " I32 "\nreturn %r : " I32,
                        LESS("3", "-5"), LESS("-5", "3")});
}

#define AFTER(first)                                                                               \
    "%c = arith.constant dense<[" first                                                            \
    "]> : $2\n%r = tensor.concat dim(0) %x, %c : ($2, $2) -> $4\nreturn %r : $4"

TEST(the_body_of_a_pad_sees_each_index)
{
    assert_means((Case){
        "(%x: $2) -> $4",
        "%r = tensor.pad %x low[0] high[2] {\n^bb0(%i: index):\n%n = arith.index_cast %i : index "
        "to i32\n"
        "%f = arith.sitofp %n : i32 to f32\ntensor.yield %f : f32\n} : $2 to $4\nreturn %r : $4",
        AFTER("2.0, 3.0"), AFTER("0.0, 1.0")});
}

#define CUBE "memref<3x3x3xf32>"
#define VIEW(strides) "memref<3x3x3xf32, strided<[" strides "]>>"
#define WRITE_THROUGH(strides)                                                                     \
    VIEW(strides) "\nmemref.copy %y, %v : " CUBE " to " VIEW(strides) "\nreturn"
#define REINTERPRETED(strides)                                                                     \
    "%v = memref.reinterpret_cast %x to offset: [0], sizes: [3, 3, 3], strides: [" strides         \
    "] : " CUBE " to " WRITE_THROUGH(strides)

TEST(a_write_through_a_view_reaches_its_source)
{
    assert_means((Case){"(%x: " CUBE ", %y: " CUBE ")",
                        "%v = memref.transpose %x (i, j, k) -> (j, k, i) : " CUBE
                        " to " WRITE_THROUGH("3, 1, 9"),
                        REINTERPRETED("3, 1, 9"), REINTERPRETED("1, 9, 3")});
}

#define INDICES                                                                                    \
    "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c2 = arith.constant 2 : "    \
    "index\n"
#define LOADED(at) INDICES "%r = memref.load %x[" at "] : " CUBE "\nreturn %r : f32"

TEST(an_element_goes_through_a_view_and_a_new_buffer)
{
    assert_means((Case){"(%x: " CUBE ") -> f32",
                        INDICES
                        "%v = memref.transpose %x (i, j, k) -> (j, k, i) : " CUBE
                        " to " VIEW("3, 1, 9") "\n%e = memref.load %v[%c0, %c1, %c2] : " VIEW(
                            "3, 1, 9") "\n%m = memref.alloc() : memref<2xf32>\n"
                                       "memref.store %e, %m[%c1] : memref<2xf32>\n%r = memref.load "
                                       "%m[%c1] : memref<2xf32>\n"
                                       "memref.dealloc %m : memref<2xf32>\nreturn %r : f32",
                        LOADED("%c2, %c0, %c1"), LOADED("%c1, %c2, %c0")});
}

#define WIDE "tensor<2x2xi128>"

TEST(a_cast_keeps_elements_that_have_no_arithmetic)
{
    assert_means((Case){"(%x: " WIDE ", %y: " WIDE ") -> " WIDE,
                        "%a = tensor.cast %x : " WIDE
                        " to tensor<*xi128>\n%r = tensor.cast %a : tensor<*xi128> to " WIDE
                        "\nreturn %r : " WIDE,
                        "return %x : " WIDE, "return %y : " WIDE});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cast_says_how_factors_are_widened),
        cmocka_unit_test(each_factor_has_its_own_zero_point),
        cmocka_unit_test(the_body_of_a_pad_sees_each_index),
        cmocka_unit_test(a_write_through_a_view_reaches_its_source),
        cmocka_unit_test(an_element_goes_through_a_view_and_a_new_buffer),
        cmocka_unit_test(a_cast_keeps_elements_that_have_no_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
