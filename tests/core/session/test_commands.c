/* The command table, and the commands that look, choose and assert. */
#include "core/session/complete.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

TEST(a_bad_command_says_what_is_wrong)
{
    static const struct {
        const char *line, *message;
        Status status;
    } cases[] = {
        {"hstory", "did you mean history", STATUS_BAD_INPUT},
        {"expect nothing", "transposes, bytes", STATUS_BAD_INPUT},
        {"apply stablehlo.compose", "usage: apply PATTERN ADDR", STATUS_BAD_INPUT},
        {"why any.cse", "why any.cse ADDR", STATUS_BAD_INPUT},
        {"run away", "usage: run", STATUS_BAD_INPUT},
        {"set order sideways", "top-down|bottom-up", STATUS_BAD_INPUT},
        {"step -1", "at least 1", STATUS_BAD_INPUT},
        {"benefit any.cse 99999999999", "at most", STATUS_BAD_INPUT},
        {"expect text \"open", "quote", STATUS_BAD_INPUT},
        {"apply stablehlo.compoze %b", "stablehlo.compose", STATUS_BAD_INPUT},
        {"use defualt", "default", STATUS_BAD_INPUT},
        {"step\nstep", "one line", STATUS_BAD_INPUT},
        {"help wombat", "no help", STATUS_BAD_INPUT},
        {"print %nowhere", "no op at %nowhere", STATUS_NO},
        {"expect transposes 2", "expected 2 transposes, found 3", STATUS_NO},
        {"expect transposes <=2", "at most 2", STATUS_NO},
        {"expect match stablehlo.compose %a", "to match at %a", STATUS_NO},
        {"expect no-match stablehlo.compose %b", "not to match", STATUS_NO},
        {"expect text \"[2, 1, 0]\"", "[2, 1, 0]", STATUS_NO},
        {"expect no-text @chain", "not to hold", STATUS_NO},
    };
    Workbench bench = workbench_open(workbench_chain);
    const char *before = workbench_snapshot(&bench);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Status status = workbench_try(&bench, "%s", cases[i].line);
        assert_contains(buffer_text(&bench.err), cases[i].message);
        assert_int_equal(status, cases[i].status);
    }
    assert_string_equal(workbench_snapshot(&bench), before);
    workbench_close(&bench);
}

TEST(true_expectations_pass)
{
    Workbench bench = workbench_open(workbench_chain);
    assert_int_equal(workbench_script(&bench, "expect transposes 3 # as opened\n"
                                              "expect transposes <=3\n"
                                              "expect\tmatch  stablehlo.compose @chain/%b\n"
                                              "expect no-match stablehlo.compose %a\n"
                                              "expect text \"dims = [1, 2, 0]\"\n"
                                              "expect no-text \"# [2, 1, 0]\"\n"),
                     STATUS_OK);
    workbench_close(&bench);
}

TEST(no_command_needs_a_module_without_saying_so)
{
    Workbench bench = workbench_open(NULL);
    for (size_t i = 0; command_at(i); i++) {
        const Command *command = command_at(i);
        const bool runs = command->traits & COMMAND_NEEDS_NO_MODULE && !command->required;
        assert_int_equal(workbench_try(&bench, "%s", command->name) == STATUS_OK, runs);
        assert_contains(workbench_run(&bench, "help %s", command->name), command->help);
    }
    workbench_close(&bench);
}

TEST(looking_tells_of_matches_reasons_and_counts)
{
    Workbench bench = workbench_open(workbench_chain);
    assert_string_equal(workbench_run(&bench, "matches"),
                        "stablehlo.compose %b\nstablehlo.compose %c\n");
    assert_string_equal(workbench_run(&bench, "matches %%c"), "stablehlo.compose %c\n");
    const char *reasons = workbench_run(&bench, "why %%a");
    assert_contains(reasons, "stablehlo.to-reshape-eager %a (disabled): no: axes");
    assert_contains(reasons, "stablehlo.compose %b: matches");
    const char *counts = workbench_run(&bench, "stats --uses");
    assert_contains(counts, "\nops: 5\ntransposes: 3\ntransposed bytes: 324\n");
    assert_contains(counts, "results %a (1)\n");
    assert_string_equal(workbench_run(&bench, "verify"), "no faults\n");
    workbench_close(&bench);
}

TEST(why_at_a_transpose_tells_of_the_limit_that_stops_its_source)
{
    Workbench bench = workbench_open(
        "%i = stablehlo.iota dim = 0 : tensor<3x3xi32>\n"
        "%t = stablehlo.transpose %i, dims = [1, 0] : (tensor<3x3xi32>) -> tensor<3x3xi32>\n");
    workbench_run(&bench, "set fold-limit 8");
    assert_contains(workbench_run(&bench, "why %%t"), "fold-limit of 8");
    assert_contains(workbench_run(&bench, "why stablehlo.fold-iota %%t"), "fold-limit of 8");
    workbench_close(&bench);
}

TEST(diff_shows_the_last_step_or_all_since_a_given_one)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_run(&bench, "step 2");
    assert_lacks(workbench_run(&bench, "diff"), "%a = ");
    assert_contains(workbench_run(&bench, "diff 0"), "%a = ");
    assert_lacks(workbench_run(&bench, "diff 0 1"), "[0, 1, 2]");
    assert_string_equal(workbench_run(&bench, "diff 2 2"), "");
    workbench_close(&bench);
}

TEST(verify_fails_on_an_invalid_op)
{
    Workbench bench = workbench_open(
        "%t = stablehlo.transpose %x, dims = [0, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>\n");
    assert_int_equal(workbench_try(&bench, "verify"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "test.mlir:1:");
    assert_contains(workbench_run(&bench, "why %%t"), "not valid");
    workbench_close(&bench);
}

TEST(settings_read_back_as_commands)
{
    Workbench bench = workbench_open(workbench_chain);
    Workbench other = workbench_open(workbench_chain);
    assert_int_equal(workbench_script(&bench, "use sink\ndisable tosa.*\nbenefit any.cse 4\n"
                                              "set order bottom-up\nset fold-limit 9"),
                     STATUS_OK);
    assert_int_equal(workbench_script(&other, workbench_run(&bench, "settings")), STATUS_OK);
    const RewriteOptions *options = &other.session->options;
    assert_memory_equal(options->choice->enabled, bench.session->options.choice->enabled,
                        options->context->patterns.count);
    assert_int_equal(
        options_benefit(options, pattern_find(options->context, SPAN("any.cse"), NULL)), 4);
    assert_int_equal(options->order, ORDER_BOTTOM_UP);
    assert_int_equal(options->fold_limit, 9);
    workbench_close(&bench);
    workbench_close(&other);
}

TEST(completion_follows_the_kind_of_argument)
{
    static const struct {
        const char *line, *words;
        size_t start;
    } cases[] = {
        {"his", "history ", 0},
        {"expect no-", "no-match no-text ", 7},
        {"set order b", "bottom-up ", 10},
        {"apply stablehlo.comp", "stablehlo.compose ", 6},
        {"apply stablehlo.compose %", "%a %b %c ", 24},
        {"use any.cse,hoi", "hoist ", 12},
        {"goto s", "start ", 5},
        {"load /de", "/dev/ ", 5},
        {"run ", "", 4},
    };
    Workbench bench = workbench_open(workbench_chain);
    workbench_run(&bench, "mark start");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Completions found = complete_line(bench.session, span_of(cases[i].line));
        buffer_truncate(&bench.out, 0);
        for (size_t j = 0; j < found.words.count; j++)
            buffer_printf(&bench.out, "%s ", found.words.at[j]);
        assert_string_equal(buffer_text(&bench.out), cases[i].words);
        assert_int_equal(found.start, cases[i].start);
        completions_free(&found);
    }
    workbench_close(&bench);
}

TEST(pasted_quotes_and_spaces_are_named)
{
    static const char *const cases[][2] = {{"expect no-text \u201Ctranspose\u201D", "curly quotes"},
                                           {"expect no-text \u2018dims = [1\u2019", "curly quotes"},
                                           {"expect text \"transpose\u201D", "curly quotes"},
                                           {"expect no-text \"dims\u00A0=\"", "no-break space"},
                                           {"undo\u00A01", "no-break space"}};
    Workbench bench = workbench_open(workbench_chain);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(workbench_try(&bench, "%s", cases[i][0]), STATUS_BAD_INPUT);
        assert_contains(buffer_text(&bench.err), cases[i][1]);
    }
    workbench_run(&bench, "expect no-text \"\u201Cquoted\u201D\" # it\u2019s meant");
    workbench_run(&bench, "mark \u201Cbest\u201D");
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pasted_quotes_and_spaces_are_named),
        cmocka_unit_test(a_bad_command_says_what_is_wrong),
        cmocka_unit_test(true_expectations_pass),
        cmocka_unit_test(no_command_needs_a_module_without_saying_so),
        cmocka_unit_test(looking_tells_of_matches_reasons_and_counts),
        cmocka_unit_test(why_at_a_transpose_tells_of_the_limit_that_stops_its_source),
        cmocka_unit_test(diff_shows_the_last_step_or_all_since_a_given_one),
        cmocka_unit_test(verify_fails_on_an_invalid_op),
        cmocka_unit_test(settings_read_back_as_commands),
        cmocka_unit_test(completion_follows_the_kind_of_argument),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
