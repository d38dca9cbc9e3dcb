/* extract, reduce and export lit. */
#include "tests/support/tangle.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define T "tensor<2x2x2xf32>"
#define TRANSPOSE(result, operand)                                                                 \
    "  " result " = stablehlo.transpose " operand ", dims = [1, 2, 0] : (" T ") -> " T "\n"
#define NEGATE(result, operand) "  " result " = stablehlo.negate " operand " : " T "\n"

static void assert_extracts(const char *text, const char *arguments, const char *expected)
{
    Workbench bench = workbench_open(text);
    workbench_run(&bench, "extract %s", arguments);
    assert_string_equal(workbench_run(&bench, "print"), expected);
    workbench_run(&bench, "verify");
    workbench_run(&bench, "undo");
    assert_string_equal(workbench_run(&bench, "print"), text);
    workbench_close(&bench);
}

/* clang-format off */
TEST(what_is_read_becomes_arguments_and_what_others_use_results)
{
    assert_extracts(
        "func.func @f(%x: " T ") -> " T " {\n"
        NEGATE("%a", "%x") NEGATE("%b", "%a") TRANSPOSE("%c", "%b") NEGATE("%d", "%c")
        "  %e = stablehlo.add %d, %b : " T "\n"
        "  return %e : " T "\n}\n",
        "%c 1",
        "func.func @f(%a: " T ") -> (" T ", " T ") {\n"
        NEGATE("%b", "%a") TRANSPOSE("%c", "%b") NEGATE("%d", "%c")
        "  return %b, %d : " T ", " T "\n}\n");
}

TEST(an_op_in_a_region_takes_outer_constants_along_and_renames_a_grouped_value)
{
    assert_extracts(
        "func.func @f() {\r\n"
        "  %p = arith.constant dense<[1, 2, 0]> : tensor<3xi32>\r\n"
        "  %g:2 = \"test.two\"() : () -> (" T ", " T ")\r\n"
        "  \"test.loop\"() ({\r\n"
        "    %t = \"tosa.transpose\"(%g#1, %p) : (" T ", tensor<3xi32>) -> " T "\r\n"
        "    \"test.yield\"(%t) : (" T ") -> ()\r\n"
        "  }) : () -> ()\r\n"
        "  return\r\n}\r\n",
        "%t",
        "func.func @f(%input0: " T ") -> (" T ") {\n"
        "  %p = arith.constant dense<[1, 2, 0]> : tensor<3xi32>\n"
        "  %t = \"tosa.transpose\"(%input0, %p) : (" T ", tensor<3xi32>) -> " T "\n"
        "  return %t : " T "\n}\n");
}

TEST(only_the_aliases_functions_and_resources_that_are_named_come_along)
{
    assert_extracts(
        "!e = i8\n!t = tensor<2x!e>\n#unused = 1\n"
        "func.func private @other(!t) -> !t\n"
        "func.func private @outside(!t) -> !t\n"
        "func.func @f() -> !t {\n"
        "  %c = arith.constant dense_resource<kept> : !t\n"
        "  %r = call @outside(%c) : (!t) -> !t\n"
        "  return %r : !t\n}\n"
        "{-# dialect_resources: {builtin: {kept: \"0x010000000102\", lost: \"0x010000000304\"}} #-}\n",
        "%r",
        "!e = i8\n!t = tensor<2x!e>\n"
        "func.func @f() -> (!t) {\n"
        "  %c = arith.constant dense_resource<kept> : !t\n"
        "  %r = call @outside(%c) : (!t) -> !t\n"
        "  return %r : !t\n}\n"
        "func.func private @outside(!t) -> !t\n"
        "{-#\n  dialect_resources: {\n    builtin: {\n      kept: \"0x010000000102\"\n    }\n  }\n#-}\n");
}
/* clang-format on */

TEST(an_argument_without_a_type_is_refused)
{
    Workbench bench = workbench_open("%a = test.op %x\n");
    assert_int_equal(workbench_try(&bench, "extract %%a"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "%x would be an argument");
    workbench_close(&bench);
}

static Workbench open_large_tangle(const char *patterns)
{
    Buffer text = {0};
    tangle_print(&text, &(Random){1}, TANGLE_STABLEHLO, 200);
    Workbench bench = workbench_open(buffer_text(&text));
    buffer_free(&text);
    workbench_run(&bench, "use %s", patterns);
    return bench;
}

TEST(a_cycle_among_200_ops_comes_down_to_a_few_and_two_patterns)
{
    Workbench bench = open_large_tangle("sink,hoist");
    workbench_run(&bench, "reduce cycle");
    assert_in_range(bench.session->history.current->cost.ops, 4, 6);
    assert_contains(workbench_run(&bench, "settings"),
                    "use stablehlo.sink-elementwise,stablehlo.hoist-elementwise\n");
    workbench_run(&bench, "expect cycle");
    assert_contains(workbench_run(&bench, "export lit -"), "// STEP: expect cycle\n");

    Workbench replayed = workbench_open(NULL);
    assert_int_equal(workbench_script(&replayed, workbench_run(&bench, "export script -")),
                     STATUS_OK);
    workbench_run(&replayed, "expect cycle");
    workbench_close(&replayed);
    workbench_close(&bench);
}

TEST(a_reduced_module_keeps_its_second_outcome)
{
    Workbench bench = open_large_tangle("stablehlo.compose,stablehlo.identity");
    workbench_run(&bench, "reduce outcomes");
    assert_true(bench.session->history.current->cost.ops <= 8);
    assert_int_equal(workbench_try(&bench, "expect outcomes 1"), STATUS_NO);
    workbench_close(&bench);
}

TEST(without_the_trouble_reduce_changes_nothing)
{
    Workbench bench = workbench_open(workbench_chain);
    assert_int_equal(workbench_try(&bench, "reduce cycle"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "no cycle here");
    assert_int_equal(bench.session->history.steps.count, 1);
    workbench_close(&bench);
}

static const char twice[] = "// RUN: another test\n" TRANSPOSE("%s", "%x") TRANSPOSE("%t", "%s");

TEST(a_run_is_exported_as_opt_without_the_old_comments)
{
    Workbench bench = workbench_open(twice);
    workbench_run(&bench, "set order bottom-up");
    workbench_run(&bench, "run");
    assert_string_equal(
        workbench_run(&bench, "export lit -"),
        "// RUN: permscope opt %s --patterns default --order bottom-up | FileCheck %s "
        "--match-full-lines\n// END.\n\n" TRANSPOSE("%s", "%x") TRANSPOSE(
            "%t", "%s") "\n// CHECK:        %t = stablehlo.transpose %x, dims = [2, 0, 1] : (" T
                        ") -> " T "\n");
    workbench_close(&bench);
}

TEST(steps_made_by_hand_stay_out_of_the_run_line)
{
    Workbench bench = workbench_open(twice);
    workbench_run(&bench, "use none");
    workbench_run(&bench, "apply stablehlo.compose %%t");
    assert_contains(workbench_run(&bench, "export lit -"),
                    "// END.\n// STEP: apply stablehlo.compose %t\n// STEP: print\n");
    workbench_close(&bench);
}

TEST(text_that_filecheck_would_interpret_stays_text)
{
    Workbench bench = workbench_open("\"test.op\"() {a = [[1]], b = \"// CHECK: x\"} : () -> ()\n");
    const char *test = workbench_run(&bench, "export lit -");
    assert_contains(test, "--check-prefix=CHECK1\n");
    assert_contains(test,
                    "// CHECK1{LITERAL}:      \"test.op\"() {a = [[1]], b = \"// CHECK: x\"}");
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_read_becomes_arguments_and_what_others_use_results),
        cmocka_unit_test(an_op_in_a_region_takes_outer_constants_along_and_renames_a_grouped_value),
        cmocka_unit_test(only_the_aliases_functions_and_resources_that_are_named_come_along),
        cmocka_unit_test(an_argument_without_a_type_is_refused),
        cmocka_unit_test(a_cycle_among_200_ops_comes_down_to_a_few_and_two_patterns),
        cmocka_unit_test(a_reduced_module_keeps_its_second_outcome),
        cmocka_unit_test(without_the_trouble_reduce_changes_nothing),
        cmocka_unit_test(a_run_is_exported_as_opt_without_the_old_comments),
        cmocka_unit_test(steps_made_by_hand_stay_out_of_the_run_line),
        cmocka_unit_test(text_that_filecheck_would_interpret_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
