/* The command line, `opt`, `batch`, `patterns` and `learn`, through the built program. */
#include "tests/support/program.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define RUN(...) PROGRAM_RUN(*state, .arguments = WORDS(__VA_ARGS__))

static const char cycle[] = PERMSCOPE_SOURCE_DIR "/share/examples/cycle.mlir";
static const char tour_script[] = PERMSCOPE_SOURCE_DIR "/share/examples/tour.script";
static const char order[] = PERMSCOPE_SOURCE_DIR "/share/examples/order.mlir";

static void bad_usage_is_status_2_with_the_cause(void **state)
{
    const struct {
        const char *const *arguments;
        const char *message;
    } cases[] = {
        {WORDS("reply"), "did you mean replay"},
        {WORDS("gone.mlir"), "cannot read gone.mlir"},
        {WORDS("opt", "--paterns=x"), "did you mean --patterns"},
        {WORDS("opt", "-z"), "unknown option -z"},
        {WORDS("opt", "--patterns"), "--patterns takes LIST"},
        {WORDS("opt", "--check=yes"), "--check takes no value"},
        {WORDS("opt", "--patterns", "tosa.compse"), "tosa.compose"},
        {WORDS("opt", "--order", "up"), "top-down or bottom-up"},
        {WORDS("opt", "--fold-limit", "1e6"), "whole number"},
        {WORDS("opt", "--watch"), "--watch is not an option of permscope opt; it goes with replay"},
        {WORDS("opt", "-canonicalize"), "did you mean --patterns canonicalize?"},
        {WORDS("opt", order, "-o", ""), "--output takes OUT, and it is empty"},
        {WORDS("opt", tour_script), "`permscope replay FILE` takes a script"},
        {WORDS("batch", "-s", order), "`permscope FILE` takes a module"},
        {WORDS("batch", order, "--session", "a\nb"), "one line"},
        {WORDS("batch", "-o", "out"), "no module is open"},
        {WORDS("sessions", "--db", "."), "must be a file"},
        {WORDS("sessions", "rm", "1", "--to", "2"), "usage: permscope sessions rm"},
        {WORDS("opt", "a", "b"), "usage: permscope opt"},
        {WORDS("opt", order, "-o", "no/folder"), "cannot write no/folder"},
        {WORDS("batch", "-"), "both the module and the commands"},
        {WORDS("batch", "--session", "7"), "not a number"},
        {WORDS("batch", "-e", "run"), "no module is open"},
        {WORDS("patterns", "hoits"), "hoist"},
        {WORDS("learn", "99"), "no lesson 99"},
        {WORDS("sessions", "lst"), "did you mean list"},
        {WORDS("resume"), "no session in"},
        {NULL, "give a FILE"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ProgramResult result = PROGRAM_RUN(*state, .arguments = cases[i].arguments);
        assert_contains(result.err, cases[i].message);
        assert_string_equal(result.out, "");
        assert_int_equal(result.status, 2);
    }
    assert_false(folder_has(*state, "sessions.db"));
}

static void opt_is_a_filter(void **state)
{
    const ProgramResult result =
        PROGRAM_RUN(*state, .arguments = WORDS("opt"), .input = workbench_chain);
    assert_string_equal(result.out,
                        "func.func @chain(%x: tensor<3x3x3xf32>) -> tensor<3x3x3xf32> {\n"
                        "  return %x : tensor<3x3x3xf32>\n}\n");
    assert_string_equal(result.err, "");
    folder_write(*state, "in.mlir", workbench_chain);
    assert_string_equal(RUN("opt", "--patterns", "none", "in.mlir").out, workbench_chain);
    assert_int_equal(RUN("opt", "in.mlir", "-o", "in.mlir").status, 0);
    assert_string_equal(folder_read(*state, "in.mlir"), result.out);
}

static void opt_streams_a_large_module_unchanged(void **state)
{
    Buffer text = {0};
    for (int i = 0; i < 30000; i++) {
        buffer_printf(&text, "%%%d = x.make%s", i, i % 3 ? "\r\n" : " ");
        if (i % 10000 == 0)
            buffer_printf(&text, "x.data {a = \"%0300000d\"}\n", i);
    }
    folder_write(*state, "in.mlir", buffer_text(&text));
    assert_true(strcmp(RUN("opt", "in.mlir").out, buffer_text(&text)) == 0);
    buffer_free(&text);
}

static void opt_follows_the_order(void **state)
{
    const char *const patterns = "--patterns=tosa.compose,tosa.to-reshape-eager";
    assert_contains(RUN("opt", order, patterns).out, "tosa.reshape");
    assert_lacks(RUN("opt", order, patterns, "--order", "bottom-up").out, "tosa.reshape");
    assert_string_equal(
        RUN("opt", order, patterns + 1, "-order=bottom-up", "-split-input-file").out,
        RUN("opt", order, patterns, "--order=bottom-up").out);
}

static void compare_explains_a_change_by_the_chosen_patterns(void **state)
{
    assert_int_equal(RUN("opt", order, "-o", "after.mlir").status, 0);
    assert_contains(RUN("compare", order, "after.mlir").out, "this pass did tosa.compose at %b");
    assert_contains(RUN("compare", order, "after.mlir", "--patterns", "vector.*").out,
                    "no catalogue steps that do this were found");
}

static void a_failed_opt_leaves_its_output_file_alone(void **state)
{
    folder_write(*state, "out.mlir", "precious");
    folder_write(*state, "broken.mlir", "func.func @f() {\n  return\n}}\n");
    const ProgramResult broken = RUN("opt", "broken.mlir", "-o", "out.mlir");
    assert_contains(broken.err, "broken.mlir:3:2: error: ");
    assert_contains(broken.err, "\n}}\n ^\n");
    assert_int_equal(broken.status, 2);
    const ProgramResult cycled =
        RUN("opt", cycle, "--patterns", "stablehlo.conv-sink,stablehlo.conv-hoist", "-oout.mlir");
    assert_contains(cycled.err, "cycle");
    assert_int_equal(cycled.status, 1);
    assert_string_equal(folder_read(*state, "out.mlir"), "precious");
}

static void a_full_standard_output_is_an_error(void **state)
{
    const ProgramResult result = PROGRAM_RUN(
        *state, .program = "sh",
        .arguments = WORDS("-c", "\"$0\" opt \"$1\" >/dev/full", PERMSCOPE_BINARY, order));
    assert_contains(result.err, "cannot write");
    assert_int_equal(result.status, 2);
}

static void batch_keeps_reports_off_standard_output_and_stops_at_a_failure(void **state)
{
    folder_write(*state, "in.mlir", workbench_chain);
    folder_write(*state, "s", "step\nundo\n");
    const ProgramResult filter = RUN("batch", "in.mlir", "-s", "s", "-e", "run", "-e", "print");
    assert_string_equal(filter.out, RUN("opt", "in.mlir").out);
    assert_contains(filter.err, "fixed point after 3 steps");
    const ProgramResult failed = PROGRAM_RUN(*state, .arguments = WORDS("batch", "in.mlir"),
                                             .input = "step\r\nexpect transposes 0\r\nprint");
    assert_contains(failed.err, "<stdin>:2:1: error: expected 0 transposes, found 2");
    assert_string_equal(failed.out, "");
    assert_int_equal(failed.status, 1);
    assert_false(folder_has(*state, "sessions.db"));
}

static void batch_writes_its_output_only_if_all_went_well(void **state)
{
    folder_write(*state, "in.mlir", workbench_chain);
    assert_int_equal(RUN("batch", "in.mlir", "-eundo", "-o", "out").status, 1);
    assert_false(folder_has(*state, "out"));
    assert_int_equal(RUN("batch", "in.mlir", "-erun", "-o", "out").status, 0);
    assert_string_equal(folder_read(*state, "out"), RUN("opt", "in.mlir").out);
    assert_contains(RUN("batch", "in.mlir", "-eexport script ./in.mlir").err, "the open module");
    assert_string_equal(folder_read(*state, "in.mlir"), workbench_chain);
}

static void descriptors_are_not_taken_for_files_in_a_folder(void **state)
{
    folder_write(*state, "in.mlir", "foo.op\n");
    const char *const shell =
        "echo first >log; printf 'load in.mlir\\nwrite /dev/stdout\\necho last' |"
        " \"$0\" batch -s /dev/stdin -o /dev/fd/3 >>log 3>>log";
    PROGRAM_RUN(*state, .program = "sh", .arguments = WORDS("-c", shell, PERMSCOPE_BINARY));
    assert_string_equal(folder_read(*state, "log"), "first\nfoo.op\nlast\nfoo.op\n");
}

static void a_step_that_cannot_be_checked_is_status_3(void **state)
{
    folder_write(*state, "s",
                 "load a\n| %a = foo.a : tensor<2xf32>\nreplace b\n| %a = foo.b : tensor<2xf32>\n");
    const ProgramResult replayed = RUN("replay", "--check", "s", "s");
    assert_contains(replayed.out, "0 transposes; 1 not checked\n0 passed, 0 failed, 2 not checked");
    assert_contains(replayed.err, "step 1, b: not checked");
    assert_int_equal(replayed.status, 3);
    assert_int_equal(RUN("batch", "--check", "-s", "s").status, 3);
    assert_int_equal(RUN("replay", "s").status, 0);
}

static void batch_answers_a_writer_that_waits(void **state)
{
    folder_write(*state, "in.mlir", workbench_chain);
    const char *const dialogue =
        "mkfifo answers; exec 4<>answers; "
        "{ echo 'echo first'; read -r a <&4; echo \"echo $a second\"; "
        "read -r b <&4; echo \"$b\" >&2; } | \"$0\" batch in.mlir >answers";
    const ProgramResult result =
        PROGRAM_RUN(*state, .program = "sh", .arguments = WORDS("-c", dialogue, PERMSCOPE_BINARY));
    assert_string_equal(result.err, "first second\n");
}

static void without_a_terminal_a_file_shows_its_graph_and_rewrites(void **state)
{
    const ProgramResult result =
        PROGRAM_RUN(*state, .arguments = WORDS("-"), .input = workbench_chain);
    assert_contains(result.out, "%a transpose");
    assert_contains(result.out, "rewrites:\nstablehlo.compose %b\n");
    assert_int_equal(result.status, 0);
}

static void patterns_lists_and_explains(void **state)
{
    const char *listed = RUN("patterns", "tosa.*").out;
    assert_contains(listed, "tosa.to-reshape-eager");
    assert_lacks(listed, "vector.");
    assert_lacks(RUN("patterns", "--patterns", "contract").out, "tosa.");
    const char *explained = RUN("patterns", "tosa.compose").out;
    assert_contains(explained, "c[i] = a[b[i]]");
    assert_contains(explained, "declines when: ");
    assert_contains(explained, "upstream: ");
    assert_contains(strstr(explained, "after the rewrite"), "%r = tosa.transpose %x");
}

static void learn_lists_lessons_and_finds_them(void **state)
{
    assert_lacks(RUN("learn").out, "done");
    const char *const names[] = {"2", "compose", "02-compose"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_contains(RUN("learn", names[i]).out, "Composing two transposes\n");
}

static void learn_check_accepts_every_bundled_lesson(void **state)
{
    const ProgramResult result = RUN("learn", "--check", PERMSCOPE_SOURCE_DIR "/share/lessons");
    assert_string_equal(result.err, "");
    assert_contains(result.out, "10-blame: the goal fails at the start and holds after");
    assert_int_equal(result.status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(bad_usage_is_status_2_with_the_cause),
        folder_test(opt_is_a_filter),
        folder_test(opt_follows_the_order),
        folder_test(opt_streams_a_large_module_unchanged),
        folder_test(compare_explains_a_change_by_the_chosen_patterns),
        folder_test(a_failed_opt_leaves_its_output_file_alone),
        folder_test(a_full_standard_output_is_an_error),
        folder_test(batch_keeps_reports_off_standard_output_and_stops_at_a_failure),
        folder_test(batch_writes_its_output_only_if_all_went_well),
        folder_test(descriptors_are_not_taken_for_files_in_a_folder),
        folder_test(a_step_that_cannot_be_checked_is_status_3),
        folder_test(batch_answers_a_writer_that_waits),
        folder_test(without_a_terminal_a_file_shows_its_graph_and_rewrites),
        folder_test(patterns_lists_and_explains),
        folder_test(learn_lists_lessons_and_finds_them),
        folder_test(learn_check_accepts_every_bundled_lesson),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
