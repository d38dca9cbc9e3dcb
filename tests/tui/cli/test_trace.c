/* `permscope trace` on logs in the forms that MLIR prints. */
#include <sys/stat.h>

#include "core/base/json.h"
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

/* Each @ in `prefix` stands for the line's number, and a blank line loses its last space. */
static const char *dressed(Folder *folder, const char *prefix, const char *suffix)
{
    Buffer log = {0};
    Span rest = span_of(nested_log);
    int number = 0;
    for (Span line; span_split(&rest, '\n', &line); number++) {
        for (const char *c = prefix; *c && (line.length || strcmp(c, " ") != 0); c++)
            *c == '@' ? buffer_printf(&log, "%2d", number * 7) : buffer_add_char(&log, *c);
        buffer_printf(&log, "%.*s%s\n", SPAN_ARG(line), suffix);
    }
    const char *kept = arena_span(&folder->arena, buffer_span(&log)).data;
    buffer_free(&log);
    return kept;
}

static void a_log_from_ci_gives_the_same_table(void **state)
{
    static const char *const dresses[][2] = {{"2031-03-04T05:06:07.1@Z ", "\r"},
                                             {"# | ", ""},
                                             {"\x1B[1;32m", "\x1B[0m"},
                                             {"[@.5s] # | ", "\x1B[K"},
                                             {"    ", "  "},
                                             {"test\tRun lit\t#@ 0.@ ", ""},
                                             {"\x1B[90m10:@\x1B[m\u00A0", ""},
                                             {"stderr> ", ""},
                                             {"^[[1m", "^[[0m"},
                                             {"\x1B]0;job @\a", "\x1B]8;;\x1B\\"},
                                             {"//tests:layout @] ", ""},
                                             {"// ", ""}};
    const char *clean = traced(state, nested_log).out;
    for (size_t i = 0; i < COUNT_OF(dresses); i++)
        assert_string_equal(traced(state, dressed(*state, dresses[i][0], dresses[i][1])).out,
                            clean);
}

static void a_date_may_change_within_a_dump(void **state)
{
    Buffer log = {0};
    Span rest = span_of(nested_log);
    int number = 0;
    for (Span line; span_split(&rest, '\n', &line); number++)
        buffer_printf(&log, "%s job: %.*s\n",
                      number < 4 ? "Sun Jan 31 11:59 PM" : "Mon Feb  1 12:00 AM", SPAN_ARG(line));
    assert_string_equal(traced(state, buffer_text(&log)).out, traced(state, nested_log).out);
    buffer_free(&log);
}

static void no_dump_is_skipped_in_silence(void **state)
{
    ProgramResult result = traced(
        state,
        DUMP("After A (a)") RIGHT(
            "f") "//\u00A0-----//\u00A0IR\u00A0Dump After\u00A0B (b) //----- //\n" WRONG("f"));
    assert_contains(result.out, "the first pass that changed values is b");
    result = traced(state, DUMP("After A (a)") RIGHT("f") DUMP("Aftr B (b)") WRONG("f")
                               DUMP("After C (c)") WRONG("f"));
    assert_int_equal(result.status, 3);
    assert_contains(result.err, "<stdin>:6:1: error: this dump's heading cannot be read");
    assert_contains(result.out, "in this pass or in the one whose dump at line 6 cannot be read");
    result = traced(state, "// CHECK: IR Dump After A\n" DUMP("After A (a)") RIGHT("f")
                               DUMP("After B (b)") RIGHT("f"));
    assert_int_equal(result.status, 0);
}

static void a_log_that_skips_regions_is_not_checked(void **state)
{
    const ProgramResult result =
        traced(state, DUMP("After A (a)") "module {...}\n" DUMP("After B (b)") "module {...}\n");
    assert_int_equal(result.status, 3);
    assert_contains(result.out, "not checked: no function has a body");
}

static void a_folder_of_dumps_goes_by_the_counts_in_its_names(void **state)
{
    static const char *const folders[] = {"d", "d/builtin_module_a", "d/builtin_module_b",
                                          "d/builtin_module_a/func_func_f",
                                          "d/builtin_module_b/func_func_f"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        assert_int_equal(mkdir(folder_path(*state, folders[i]), 0700), 0);
    folder_write(*state, "d/builtin_module_a/func_func_f/0_9_z.mlir",
                 DUMP("After Z (z)") RIGHT("f"));
    folder_write(*state, "d/builtin_module_a/func_func_f/0_10_y.mlir",
                 DUMP("After Y (y)") RIGHT("f"));
    folder_write(*state, "d/builtin_module_b/func_func_f/0_9_z.mlir",
                 DUMP("After Z (z)") WRONG("f"));
    const char *last = "d/builtin_module_b/func_func_f/0_10_y.mlir";
    folder_write(*state, last, DUMP("After Y (y)") WRONG("f"));
    assert_int_equal(PROGRAM_RUN(*state, .arguments = WORDS("trace", "d")).status, 0);
    folder_write(*state, last, DUMP("After Y (y)") RIGHT("f"));
    assert_contains(PROGRAM_RUN(*state, .arguments = WORDS("trace", "d/")).out,
                    "the first pass that changed values is y, step 1");
    folder_write(*state, last, "");
    assert_contains(PROGRAM_RUN(*state, .arguments = WORDS("trace", "d")).err,
                    "0_10_y.mlir:1:1: error");
}

#define AROUND(pass, before, after) DUMP("Before " pass) before DUMP("After " pass) after
#define NESTED(name, body) "  module @" name " {\n  " body "  }\n"
#define FLAT(axes)                                                                                 \
    "func.func @f(%a: " V ") -> " V " { %0 = vector.transpose %a, [" axes "] : " V " to " V        \
    " return %0 : " V " }\n"

#define MODULE(name, body) "module " name "{\n  " body "}\n"
#define IN_A MODULE("@a ", FLAT("1, 2, 0"))
#define IN_B MODULE("@b ", FLAT("2, 0, 1"))
#define BOTH_NAMED "module {\n" NESTED("a", FLAT("1, 2, 0")) NESTED("b", FLAT("2, 0, 1")) "}\n"

static void functions_of_one_name_are_not_compared_with_each_other(void **state)
{
    static const char in_turn[] =
        AROUND("A", RIGHT("f"), RIGHT("f")) AROUND("A", WRONG("f"), WRONG("f"));
    static const char in_threads[] =
        DUMP("Before A") RIGHT("f") AROUND("A", WRONG("f"), WRONG("f")) DUMP("After A") RIGHT("f");
    static const char after_module[] =
        DUMP("After M") BOTH_NAMED DUMP("After A") WRONG("f") DUMP("After A") RIGHT("f");
    static const char as_modules[] =
        DUMP("After A") IN_A DUMP("After B") IN_A DUMP("After A") IN_B DUMP("After B") IN_B;
    const char *const right[] = {in_turn, in_threads, after_module, as_modules};
    for (size_t i = 0; i < COUNT_OF(right); i++)
        assert_contains(traced(state, right[i]).out, "no pass changed values");
    assert_contains(
        traced(state, AROUND("A", RIGHT("f"), RIGHT("f")) AROUND("A", WRONG("f"), RIGHT("f"))).out,
        "the first pass that changed values is A");
}

static void a_difference_that_may_be_another_function_blames_no_pass(void **state)
{
    const ProgramResult result =
        traced(state, DUMP("After A") RIGHT("f") DUMP("After B") RIGHT("f") DUMP("After A")
                          WRONG("f") DUMP("After B") WRONG("f"));
    assert_int_equal(result.status, 3);
    assert_contains(result.out, "may show two functions of one name");
}

#define ONE MODULE("", FLAT("1, 2, 0"))
#define TWO MODULE("", FLAT("2, 0, 1"))
#define SPOILT MODULE("", FLAT("2, 1, 0"))
#define INNER(axes) "  module {\n    " FLAT(axes) "  }\n"
#define OUTER "module {\n" INNER("1, 2, 0") INNER("2, 0, 1") "}\n"

static void modules_without_names_are_told_apart_by_the_one_around_them(void **state)
{
    static const char outer_first[] = DUMP("After M") OUTER DUMP("After A") ONE DUMP("After A") TWO;
    static const char outer_last[] =
        AROUND("A", TWO, TWO) AROUND("A", ONE, ONE) AROUND("M", OUTER, OUTER);
    static const char wrong[] =
        AROUND("M", OUTER, OUTER) AROUND("A", ONE, ONE) AROUND("A", TWO, SPOILT);
    assert_int_equal(traced(state, outer_first).status, 0);
    assert_int_equal(traced(state, outer_last).status, 0);
    assert_contains(traced(state, wrong).out, "the first pass that changed values is A");
}

static void a_difference_that_may_be_another_module_blames_no_pass(void **state)
{
    static const char after[] =
        DUMP("After A") ONE DUMP("After B") ONE DUMP("After A") TWO DUMP("After B") TWO;
    static const char around[] = AROUND("A", ONE, ONE) AROUND("A", TWO, TWO);
    static const char in_threads[] = DUMP("Before A") ONE AROUND("A", TWO, ONE) DUMP("After A") TWO;
    static const char function_first[] = DUMP("After A") RIGHT("f") DUMP("After B")
        ONE DUMP("After A") WRONG("f") DUMP("After B") TWO;
    static const char cut_short[] =
        DUMP("After A") ONE DUMP("After B") ONE DUMP("After A Failed") TWO;
    static const char only_one_shown[] = DUMP("After M") OUTER DUMP("After A") SPOILT;
    const char *const logs[] = {after,          around,    in_threads,
                                function_first, cut_short, only_one_shown};
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        assert_int_equal(traced(state, logs[i]).status, 3);
}

static void a_pass_whose_input_is_sure_is_blamed_though_passes_repeat(void **state)
{
    static const char around[] = AROUND("A", ONE, ONE) AROUND("A", TWO, SPOILT);
    static const char scoped[] = DUMP("After A ('builtin.module' operation)")
        ONE DUMP("After A ('builtin.module' operation)") TWO;
    static const char uneven[] = DUMP("After A") ONE DUMP("After B") ONE DUMP("After A") TWO;
    const char *const logs[] = {around, scoped, uneven};
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        assert_contains(traced(state, logs[i]).out, "the first pass that changed values is A");
}

static void json_has_the_rows_and_the_pass_to_blame(void **state)
{
    const ProgramResult result =
        PROGRAM_RUN(*state, .arguments = WORDS("trace", "--json", "-"), .input = nested_log);
    assert_int_equal(result.status, 1);
    json_t *object = json_loads(result.out, 0, NULL);
    const char *verdict, *blamed, *last;
    int transposes, line;
    assert_int_equal(json_unpack(object, "{s:s, s:{s:s}, s:[{s:n}, {s:i, s:{s:i}}, {s:s}]}",
                                 "verdict", &verdict, "first_different", "pass", &blamed, "passes",
                                 "verdict", "line", &line, "state", "transposes", &transposes,
                                 "verdict", &last),
                     0);
    assert_string_equal(verdict, "different");
    assert_string_equal(blamed, "second");
    assert_int_equal(line, 8);
    assert_int_equal(transposes, 2);
    assert_string_equal(last, "equal");
    json_decref(object);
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
    assert_contains(traced(state, "\xFF\xFE/").err, "is UTF-16");
    assert_contains(traced(state, "// IR Dump After A\rmy.op\r").err, "CR alone");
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
        folder_test(a_log_from_ci_gives_the_same_table),
        folder_test(no_dump_is_skipped_in_silence),
        folder_test(a_date_may_change_within_a_dump),
        folder_test(a_log_that_skips_regions_is_not_checked),
        folder_test(a_folder_of_dumps_goes_by_the_counts_in_its_names),
        folder_test(functions_of_one_name_are_not_compared_with_each_other),
        folder_test(a_difference_that_may_be_another_function_blames_no_pass),
        folder_test(modules_without_names_are_told_apart_by_the_one_around_them),
        folder_test(a_difference_that_may_be_another_module_blames_no_pass),
        folder_test(a_pass_whose_input_is_sure_is_blamed_though_passes_repeat),
        folder_test(json_has_the_rows_and_the_pass_to_blame),
        folder_test(a_dump_before_a_pass_is_the_result_of_the_one_before),
        folder_test(passes_that_some_functions_skip_keep_their_order),
        folder_test(a_function_goes_into_the_last_module),
        folder_test(a_broken_dump_is_named_by_its_line_and_passed_over),
        folder_test(a_file_without_dumps_is_refused),
        folder_test(on_a_terminal_the_screen_opens_at_the_wrong_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
