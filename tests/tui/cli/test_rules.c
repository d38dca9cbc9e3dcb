/* Rule files on the command line, and `permscope rules`. */
#include <jansson.h>
#include <stdio.h>

#include "tests/support/program.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define RIGHT "rule my.right\n    T(T(x, p), inv(p)) -> x\n"
#define WRONG "rule my.wrong\n    T(T(x, p), p) -> x\n"
#define NEVER "rule my.never\n    T(x, p) -> x when rank(x) > 20\n"

static ProgramResult check(Folder *folder, const char *rules, const char *option)
{
    folder_write(folder, "my.rules", rules);
    return PROGRAM_RUN(folder,
                       .arguments = WORDS("rules", "check", "my.rules", "-o", "out", option));
}

static void the_exit_status_is_that_of_the_worst_verdict(void **state)
{
    assert_int_equal(check(*state, RIGHT, NULL).status, 0);
    assert_int_equal(check(*state, RIGHT NEVER, NULL).status, 3);
    assert_int_equal(check(*state, WRONG NEVER, NULL).status, 1);
    assert_int_equal(check(*state, WRONG RIGHT, "--patterns=my.r*").status, 0);
    assert_int_equal(check(*state, "# nothing\n", NULL).status, 2);
    const ProgramResult broken = check(*state, "rule a\n  T(x, p) -> y\n", NULL);
    assert_int_equal(broken.status, 2);
    assert_contains(broken.err, "my.rules:2:14: error:");
}

static void the_counterexample_is_different_and_the_lit_test_needs_no_other_file(void **state)
{
    check(*state, RIGHT WRONG, NULL);
    const ProgramResult wrong = PROGRAM_RUN(
        *state, .arguments = WORDS("opt", "out/my.wrong.mlir", "--rules", "my.rules", "--check"));
    assert_int_equal(wrong.status, 1);
    assert_contains(wrong.err, "my.wrong %r: different");
    remove(folder_path(*state, "my.rules"));
    const ProgramResult lit = PROGRAM_RUN(
        *state, .program = "sh",
        .arguments = WORDS("-c", "sed -n 's|^// STEP: ||p' $1 | \"$0\" batch $1 | grep -v //",
                           PERMSCOPE_BINARY, "out/my.right.mlir"));
    assert_contains(lit.out, "@case_8");
    assert_lacks(lit.out, "%r =");
}

static void both_subcommands_answer_in_json(void **state)
{
    json_t *verdict = json_loads(check(*state, WRONG, "--json").out, 0, NULL);
    assert_string_equal(json_string_value(json_object_get(verdict, "verdict")), "wrong");
    assert_contains(json_string_value(json_object_get(verdict, "counterexample")), "2x2x2");
    json_decref(verdict);
    const ProgramResult result =
        PROGRAM_RUN(*state, .arguments = WORDS("rules", "conflicts", "--json", "-o", "out",
                                               "--patterns", "tosa.compose,tosa.to-reshape-eager"));
    assert_int_equal(result.status, 1);
    json_t *answer = json_loads(result.out, 0, NULL);
    const json_t *conflict = json_array_get(json_object_get(answer, "conflicts"), 0);
    assert_string_equal(json_string_value(json_object_get(conflict, "kind")), "order");
    assert_contains(folder_read(*state, "out/1-order.mlir"),
                    json_string_value(json_object_get(conflict, "module")));
    json_decref(answer);
}

static void a_session_resumes_and_replays_after_its_rule_file_is_gone(void **state)
{
    folder_write(*state, "chain.mlir", workbench_chain);
    folder_write(*state, "my.rules", "rule my.compose\n    T(T(x, a), b) -> T(x, a[b])\n");
    assert_int_equal(
        PROGRAM_RUN(*state, .arguments = WORDS("batch", "chain.mlir", "--session", "s", "--rules",
                                               "my.rules", "-e", "apply my.compose %b", "-e",
                                               "export script s.script"))
            .status,
        0);
    remove(folder_path(*state, "my.rules"));
    assert_int_equal(PROGRAM_RUN(*state, .arguments = WORDS("replay", "s.script")).status, 0);
    assert_int_equal(PROGRAM_RUN(*state, .arguments = WORDS("batch", "--session", "s", "-e",
                                                            "apply my.compose %c"))
                         .status,
                     0);
}

static void a_lit_test_makes_each_step_under_the_rule_as_it_then_was(void **state)
{
    folder_write(*state, "chain.mlir", workbench_chain);
    folder_write(*state, "make.script",
                 "rules my.rules\n| rule a T(T(x, p), q) -> T(x, q[p])\napply a %b\n"
                 "rules my.rules\n| rule a T(T(x, p), q) -> T(x, p[q])\napply a %c\n"
                 "export lit test.mlir\nprint\n");
    const char *made =
        PROGRAM_RUN(*state, .arguments = WORDS("batch", "chain.mlir", "-s", "make.script")).out;
    assert_contains(made, "%c = stablehlo.transpose %x");
    assert_contains(
        PROGRAM_RUN(*state, .program = "sh",
                    .arguments =
                        WORDS("-c", "sed -n 's|^// STEP: ||p' test.mlir | \"$0\" batch test.mlir",
                              PERMSCOPE_BINARY))
            .out,
        made);
}

static void patterns_prints_the_rule_and_an_example(void **state)
{
    folder_write(*state, "my.rules", RIGHT);
    const char *shown =
        PROGRAM_RUN(*state, .arguments = WORDS("patterns", "my.right", "--rules", "my.rules")).out;
    assert_contains(shown, "    T(T(x, p), inv(p)) -> x\n");
    assert_contains(shown, "return %x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_exit_status_is_that_of_the_worst_verdict),
        folder_test(the_counterexample_is_different_and_the_lit_test_needs_no_other_file),
        folder_test(both_subcommands_answer_in_json),
        folder_test(a_session_resumes_and_replays_after_its_rule_file_is_gone),
        folder_test(a_lit_test_makes_each_step_under_the_rule_as_it_then_was),
        folder_test(patterns_prints_the_rule_and_an_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
