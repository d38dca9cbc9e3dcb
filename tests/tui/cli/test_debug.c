/* `permscope debug`, on a tool that stands in for mlir-opt. */
#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/support/mock_tool.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

#define INPUT folder_write(*state, "a.mlir", MOCK_MODULE)
#define DEBUG(...)                                                                                 \
    PROGRAM_RUN(*state, .arguments = WORDS("debug", INPUT, "--", MOCK_OPT, __VA_ARGS__))

static const char *last_line(const char *text)
{
    const char *start = text + strlen(text) - 1;
    while (start > text && start[-1] != '\n')
        start--;
    return start;
}

static void each_rewrite_has_a_line_with_its_pass_pattern_and_op(void **state)
{
    const ProgramResult result = DEBUG("--pass=Idle", NEVER, "--pass=Clean", NEVER, DROP);
    assert_int_equal(result.status, 0);
    assert_string_equal(
        result.out,
        "step  pass   pattern                           op            transposes  values\n"
        "   1  Clean  mlir::vector::DropIdentity<a, b>  %same                  2  equal\n"
        "   2  Clean  mlir::vector::DropIdentity<a, b>  %again                 1  equal\n"
        "2 rewrites: none changed values\n");
}

static void the_last_line_names_the_first_pattern_to_change_values(void **state)
{
    const ProgramResult result = DEBUG("--noise", "--pass=Clean", DROP, INVERT);
    assert_int_equal(result.status, 1);
    assert_string_equal(last_line(result.out), "the first rewrite that changes values is Invert at "
                                               "%rolled, in pass Clean (step 2)\n");
}

static void a_change_before_any_attempt_is_laid_to_a_fold(void **state)
{
    const ProgramResult result =
        DEBUG("--pass=Clean", "--fold=[1, 2, 0]/[2, 0, 1]", "--fold=[0, 1, 2]/FORWARD");
    assert_int_equal(result.status, 1);
    assert_contains(last_line(result.out), "is a fold at %rolled, in pass Clean (step 1)");
}

static void passes_that_undo_each_other_are_both_seen_and_are_no_cycle(void **state)
{
    const ProgramResult result = DEBUG("--pass=There", INVERT, "--pass=Back", REVERT);
    assert_contains(result.out, "2  Back   Revert");
    assert_lacks(result.out, "cycle");
}

static void what_cannot_be_checked_exits_with_3(void **state)
{
    const ProgramResult result = DEBUG("--pass=Hide", "--pattern=Hide/arith.addf/my.add");
    assert_int_equal(result.status, 3);
    assert_contains(last_line(result.out), "1 not checked");
}

static void a_conversion_is_one_step_whether_or_not_the_tool_marks_it(void **state)
{
    const char *const marks[] = {"--conversion", "--unmarked"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const ProgramResult result = DEBUG("--pass=Lower", marks[i], DROP, "--pass=Late", INVERT);
        assert_contains(result.out, "1  Lower  (conversion)");
        assert_contains(last_line(result.out), "Invert at %rolled, in pass Late (step 2)");
    }
}

static void a_cycle_is_named_and_the_tool_is_stopped(void **state)
{
    const ProgramResult result =
        DEBUG("--log=runs", "--pass=Loop", "--pattern=Mark/%x : vector/%x {m} : vector",
              "--pattern=Unmark/ {m}/");
    assert_int_equal(result.status, 1);
    assert_contains(last_line(result.out),
                    "cycle of 2 rewrites in pass Loop: Mark %sum, then Unmark %sum");
    assert_no_run_is_left(*state);
}

static void a_pattern_that_succeeds_for_ever_without_a_change_is_a_cycle(void **state)
{
    const ProgramResult result = DEBUG("--pass=Loop", "--pattern=Idle/addf/addf");
    assert_int_equal(result.status, 1);
    assert_contains(last_line(result.out), "cycle in pass Loop");
    assert_contains(last_line(result.out), "keeps trying Idle");
}

static void a_pattern_that_makes_new_states_for_ever_is_stopped_and_is_no_cycle(void **state)
{
    const ProgramResult result = DEBUG("--pass=Loop", "--pattern=Count/addf/COUNT");
    assert_int_equal(result.status, 1);
    assert_contains(last_line(result.out), "pass Loop had not ended after");
}

static void a_crash_is_laid_to_its_pass_and_attempt(void **state)
{
    ProgramResult result = DEBUG("--pass=Clean", DROP, "--pass=Risky", "--pattern=Boom/addf/CRASH");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "2  Clean");
    assert_contains(last_line(result.out), "crashed");
    assert_contains(last_line(result.out), "in pass Risky, in attempt 6, of Boom");

    result = DEBUG("--pass=Spoil", "--fold=addf/POISON", "--pass=Clean", DROP);
    assert_int_equal(result.status, 1);
    assert_contains(last_line(result.out), "crashed: it was ended by signal 9, in pass Spoil\n");
}

static void a_pass_that_fails_is_reported_with_the_tools_message(void **state)
{
    const ProgramResult result = DEBUG("--pass=Clean", DROP, "--pattern=Break/addf/INVALID");
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "error: Clean left a bad module");
    assert_contains(last_line(result.out), "in pass Clean, after attempt 5, of Break");
}

static void a_tool_that_hangs_is_stopped_at_the_time_limit(void **state)
{
    const ProgramResult result =
        PROGRAM_RUN(*state, .environment = WORDS("PERMSCOPE_TIMEOUT=1.5"),
                    .arguments = WORDS("debug", INPUT, "--", MOCK_OPT, "--log=runs", "--pass=Slow",
                                       "--pattern=Spin/addf/HANG"));
    assert_int_equal(result.status, 1);
    assert_contains(last_line(result.out), "hangs");
    assert_contains(last_line(result.out), "in pass Slow, in attempt 3, of Spin");
    assert_no_run_is_left(*state);
}

static void a_tool_that_cannot_be_stepped_is_refused_on_standard_error(void **state)
{
    const char *old = folder_write(*state, "old-opt",
                                   "#!/bin/sh\necho \"Unknown command line argument '$2'\" >&2\n"
                                   "exit 1\n");
    chmod(old, S_IRWXU);
    const struct {
        const char *const *arguments;
        const char *message;
    } cases[] = {
        {WORDS("debug", INPUT, "--", old), "`permscope trace LOG`"},
        {WORDS("debug", INPUT, "--", "./missing"), "could not be started"},
        {WORDS("debug", INPUT, "--", "true"), "reported no pass"},
        {WORDS("debug", INPUT, "--", MOCK_OPT, "-o", "out.mlir"), "leave -o out"},
        {WORDS("debug", INPUT, "--", MOCK_OPT, "a.mlir"), "leave a.mlir out"},
        {WORDS("debug", INPUT, "--", MOCK_OPT, folder_write(*state, "b.mlir", MOCK_MODULE),
               "--pass=P", DROP),
         "names an input file"},
        {WORDS("debug", INPUT, "--", MOCK_OPT, "--deaf", "--pass=P", DROP), "cannot be stepped"},
        {WORDS("debug", INPUT, "--", MOCK_OPT, "--deaf", "--pass=P", INVERT), "cannot be stepped"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ProgramResult result = PROGRAM_RUN(*state, .arguments = cases[i].arguments);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, cases[i].message);
        assert_string_equal(result.out, "");
    }
}

static void a_byte_order_mark_does_not_reach_the_tool(void **state)
{
    const ProgramResult result =
        PROGRAM_RUN(*state, .arguments = WORDS("debug", "-", "--", MOCK_OPT, "--pass=P", DROP),
                    .input = "\xEF\xBB\xBF" MOCK_MODULE);
    assert_string_equal(last_line(result.out), "2 rewrites: none changed values\n");
}

static void no_shell_reads_the_words(void **state)
{
    const ProgramResult result = DEBUG("--pass=$(touch made);`touch made` *", DROP);
    assert_contains(result.out, "$(touch made);`touch made` *");
    assert_false(folder_has(*state, "made"));
}

static void json_has_the_rewrites_the_culprit_and_the_end(void **state)
{
    const ProgramResult result =
        PROGRAM_RUN(*state, .arguments = WORDS("debug", "--json", INPUT, "--", MOCK_OPT, "--pass=P",
                                               DROP, INVERT));
    assert_int_equal(result.status, 1);
    json_t *object = json_loads(result.out, 0, NULL), *rewrites = NULL;
    const char *pattern = "", *op = "", *end = "";
    assert_int_equal(json_unpack(object, "{s:{s:s, s:s}, s:{s:s}, s:o}", "first_different",
                                 "pattern", &pattern, "op", &op, "end", "kind", &end, "rewrites",
                                 &rewrites),
                     0);
    assert_string_equal(pattern, "Invert");
    assert_string_equal(op, "%rolled");
    assert_string_equal(end, "finished");
    assert_int_equal(json_array_size(rewrites), 3);
    json_decref(object);
}

static void a_kept_run_replays_without_the_tool(void **state)
{
    PROGRAM_RUN(*state, .arguments = WORDS("debug", "--session", "run", INPUT, "--", MOCK_OPT,
                                           "--log=runs", "--pass=P", DROP, INVERT));
    folder_write(*state, "runs", "");
    PROGRAM_RUN(*state, .arguments = WORDS("sessions", "export", "run", "-o", "run.script"));
    const ProgramResult result =
        PROGRAM_RUN(*state, .arguments = WORDS("batch", "-s", "run.script", "-e", "bisect"));
    assert_contains(result.out, "Invert at %rolled, in pass P (step 2)");
    assert_string_equal(folder_read(*state, "runs"), "");
}

static void a_step_that_was_shown_outlasts_a_kill(void **state)
{
    /* The second row is the first step. */
    const char *const killed = "mkfifo rows; \"$0\" debug --session run \"$@\" > rows & "
                               "{ read -r _; read -r _; kill -9 $!; } < rows; wait";
    PROGRAM_RUN(*state, .program = "sh",
                .arguments = WORDS("-c", killed, PERMSCOPE_BINARY, INPUT, "--", MOCK_OPT,
                                   "--pass=P", DROP, "--pattern=Grow/addf/COUNT"));
    assert_contains(PROGRAM_RUN(*state, .arguments = WORDS("sessions", "show", "run")).out,
                    " in P (");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_step_that_was_shown_outlasts_a_kill),
        folder_test(each_rewrite_has_a_line_with_its_pass_pattern_and_op),
        folder_test(the_last_line_names_the_first_pattern_to_change_values),
        folder_test(a_change_before_any_attempt_is_laid_to_a_fold),
        folder_test(passes_that_undo_each_other_are_both_seen_and_are_no_cycle),
        folder_test(what_cannot_be_checked_exits_with_3),
        folder_test(a_conversion_is_one_step_whether_or_not_the_tool_marks_it),
        folder_test(a_cycle_is_named_and_the_tool_is_stopped),
        folder_test(a_pattern_that_succeeds_for_ever_without_a_change_is_a_cycle),
        folder_test(a_pattern_that_makes_new_states_for_ever_is_stopped_and_is_no_cycle),
        folder_test(a_crash_is_laid_to_its_pass_and_attempt),
        folder_test(a_pass_that_fails_is_reported_with_the_tools_message),
        folder_test(a_tool_that_hangs_is_stopped_at_the_time_limit),
        folder_test(a_tool_that_cannot_be_stepped_is_refused_on_standard_error),
        folder_test(a_byte_order_mark_does_not_reach_the_tool),
        folder_test(no_shell_reads_the_words),
        folder_test(json_has_the_rewrites_the_culprit_and_the_end),
        folder_test(a_kept_run_replays_without_the_tool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
