/* `permscope trace` on logs in the forms that MLIR prints. */
#include "tests/support/testing.h"
#include "tests/support/tty.h"

#define V "vector<2x2x2xf32>"
#define FUNCTION(name, axes)                                                                       \
    "func.func @" name "(%arg0: " V ") -> " V " {\n  %0 = vector.transpose %arg0, [" axes "] : " V \
    " to " V "\n  return %0 : " V "\n}\n"
#define RIGHT(name) FUNCTION(name, "1, 2, 0")
#define WRONG(name) FUNCTION(name, "2, 0, 1")
#define DUMP(title) "// -----// IR Dump " title " //----- //\n"

static const char nested_log[] = "starting the compiler\n" DUMP("After First (first)")
    RIGHT("f") "\n" DUMP("After Second (second)")
        RIGHT("f") "\na.mlir:3:1: remark: something {\n" DUMP("After Third (third)")
            RIGHT("f") "\n" DUMP("After First (first)")
                RIGHT("g") "\n" DUMP("After Second (second)")
                    WRONG("g") "\n" DUMP("After Third (third)") WRONG("g") "\n";

static ProgramResult traced(void **state, const char *log)
{
    return PROGRAM_RUN(*state, .arguments = WORDS("trace", "-"), .input = log);
}

static void dumps_of_functions_are_regrouped_by_pass(void **state)
{
    const ProgramResult result = traced(state, nested_log);
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "step  pass    transposes       bytes    line  values\n"
                                "   0  first            2        64 B       2  the first dump\n"
                                "   1  second           2        64 B       8  different\n"
                                "   2  third            2        64 B      15  equal\n"
                                "step 1, second: different: @g: %0[0, 0, 1] was ");
    assert_contains(result.out, "the first pass that changed values is second, step 1\n");
}

static void a_log_with_crlf_gives_the_same_table(void **state)
{
    Buffer log = {0};
    for (const char *at = nested_log; *at; at++)
        buffer_add(&log, *at == '\n' ? SPAN("\r\n") : (Span){at, 1});
    assert_string_equal(traced(state, buffer_text(&log)).out, traced(state, nested_log).out);
    buffer_free(&log);
}

static void a_dump_before_a_pass_is_the_result_of_the_one_before(void **state)
{
    const ProgramResult result = traced(state, DUMP("Before A (a)") RIGHT("f") DUMP("Before B (b)")
                                                   RIGHT("f") DUMP("Before C (c)") WRONG("f"));
    assert_contains(result.out, "0  input");
    assert_contains(result.out, "the first pass that changed values is b, step 2\n");
}

static void passes_that_some_functions_skip_keep_their_order(void **state)
{
    const ProgramResult result = traced(state, DUMP("After B (b)") RIGHT("f") DUMP("After A (a)")
                                                   RIGHT("g") DUMP("After B (b)") RIGHT("g"));
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "0  a ");
    assert_contains(result.out, "1  b ");
}

static void a_function_goes_into_the_last_module(void **state)
{
    const ProgramResult result = traced(
        state, "*** IR Dump After Inliner ***\n#map = affine_map<(d0) -> (d0)>\nmodule {\n"
               "  func.func @f() {\n    return\n  }\n  func.func @g() {\n    return\n  }\n}\n" DUMP(
                   "After CSEPass: cse{x=1}") "func.func @g() {\n  %c = arith.constant 1 : i32\n  "
                                              "return\n}\n");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "0  Inliner");
    assert_contains(result.out, "1  cse ");
}

static void a_broken_dump_is_named_by_its_line_and_passed_over(void **state)
{
    const ProgramResult result =
        traced(state, DUMP("After A (a)") RIGHT("f") DUMP("After B (b)") RIGHT("f")
                          DUMP("After C Failed (c)") "func.func @f() {\n  return\n");
    assert_int_equal(result.status, 3);
    assert_contains(result.err, "<stdin>:12:");
    assert_contains(result.out, "its dump cannot be read (pass failed)");
}

static void a_file_without_dumps_is_refused(void **state)
{
    const ProgramResult result = traced(state, RIGHT("f"));
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "--mlir-print-ir-after-all");
}

static void on_a_terminal_the_screen_opens_at_the_wrong_pass(void **state)
{
    folder_write(*state, "log", nested_log);
    Tty *tty = TTY_START(*state, 120, 40, .arguments = WORDS("trace", "log"));
    assert_shows(tty, "the first pass that changed values is second");
    assert_shows(tty, "step 1 of 2");
    assert_keys_hide(tty, "\r", "the first pass that changed values");
    assert_keys_show(tty, ":goto 0\r", "step 0 of 2");
    tty_quit(tty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(dumps_of_functions_are_regrouped_by_pass),
        folder_test(a_log_with_crlf_gives_the_same_table),
        folder_test(a_dump_before_a_pass_is_the_result_of_the_one_before),
        folder_test(passes_that_some_functions_skip_keep_their_order),
        folder_test(a_function_goes_into_the_last_module),
        folder_test(a_broken_dump_is_named_by_its_line_and_passed_over),
        folder_test(a_file_without_dumps_is_refused),
        folder_test(on_a_terminal_the_screen_opens_at_the_wrong_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
