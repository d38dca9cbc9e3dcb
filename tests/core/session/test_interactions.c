/* The commands that stop the driver and search over its orders. */
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define EAGER "tosa.compose,tosa.to-reshape-eager"

/* Composing first leaves one transpose; reshaping first leaves a reshape as well. */
static void print_site(Buffer *out, int site)
{
    buffer_printf(out,
                  "%%a%d = tosa.transpose %%x%d {perms = array<i32: 1, 2, 0>} : "
                  "(tensor<1x3x3xf32>) -> tensor<3x3x1xf32>\n"
                  "%%b%d = tosa.transpose %%a%d {perms = array<i32: 1, 2, 0>} : "
                  "(tensor<3x3x1xf32>) -> tensor<3x1x3xf32>\n"
                  "%%c%d = tosa.transpose %%y%d {perms = array<i32: 1, 0>} : "
                  "(tensor<3x3xf32>) -> tensor<3x3xf32>\n",
                  site, site, site, site, site, site);
}

static Workbench open_sites(int count)
{
    Buffer text = {0};
    for (int site = 0; site < count; site++)
        print_site(&text, site);
    Workbench bench = workbench_open(buffer_text(&text));
    buffer_free(&text);
    workbench_run(&bench, "use " EAGER);
    return bench;
}

static const char concatenation[] =
    "%a = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>\n"
    "%b = stablehlo.transpose %y, dims = [1, 2, 0] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>\n"
    "%c = stablehlo.concatenate %a, %b, dim = 0 : (tensor<2x2x2xf32>, tensor<2x2x2xf32>) -> "
    "tensor<4x2x2xf32>\n";

static size_t depth(const Workbench *bench)
{
    return bench->session->history.current->depth;
}

TEST(run_stops_before_a_step_of_the_pattern_and_then_goes_on)
{
    Workbench bench = open_sites(2);
    workbench_run(&bench, "break tosa.to-reshape*");
    for (size_t steps = 0; steps <= 2; steps++) {
        workbench_run(&bench, "run");
        assert_int_equal(depth(&bench), steps);
    }
    assert_contains(buffer_text(&bench.err), "fixed point");
    assert_contains(buffer_text(&bench.err), "1  tosa.to-reshape-eager\n");
    workbench_close(&bench);
}

TEST(run_stops_before_a_step_that_erases_the_op)
{
    Workbench bench = open_sites(3);
    workbench_run(&bench, "use tosa.compose");
    workbench_run(&bench, "break %%a1");
    workbench_run(&bench, "run");
    assert_int_equal(depth(&bench), 1);
    assert_contains(workbench_run(&bench, "worklist"), "next, top-down: tosa.compose at %b1");
    workbench_close(&bench);
}

TEST(breakpoints_are_listed_and_deleted_by_number_or_target)
{
    Workbench bench = open_sites(1);
    workbench_run(&bench, "break tosa.compose");
    workbench_run(&bench, "break %%a0");
    workbench_run(&bench, "break %%b0");
    workbench_run(&bench, "delete 1");
    workbench_run(&bench, "delete %%b0");
    assert_string_equal(workbench_run(&bench, "break"),
                        "breakpoint 2: before a step that changes %a0\n");
    assert_int_equal(workbench_try(&bench, "delete 1"), STATUS_NO);
    assert_int_equal(workbench_try(&bench, "break %%absent"), STATUS_NO);
    assert_int_equal(workbench_try(&bench, "break tosa.compos"), STATUS_BAD_INPUT);
    assert_contains(buffer_text(&bench.err), "did you mean tosa.compose");
    workbench_run(&bench, "delete");
    assert_string_equal(workbench_run(&bench, "break"), "no breakpoints\n");
    workbench_close(&bench);
}

TEST(the_worklist_shows_who_wins_and_why_the_others_decline)
{
    Workbench bench = open_sites(1);
    const char *view = workbench_run(&bench, "worklist 2");
    assert_contains(view, "declines  tosa.compose (benefit 1): its operand %x0 is not a transpose");
    assert_contains(view, "wins      tosa.to-reshape-eager");
    assert_contains(view, "  %a0  tosa.transpose\n  %b0  tosa.transpose\n  and ");
    workbench_close(&bench);
}

TEST(a_step_names_the_matches_that_it_removes_and_an_op_its_step)
{
    Workbench bench = open_sites(1);
    workbench_run(&bench, "step");
    assert_contains(buffer_text(&bench.err), "removes tosa.compose at %b0");
    assert_contains(workbench_run(&bench, "origin %%a0"), "step 1: tosa.to-reshape-eager %a0");
    assert_contains(workbench_run(&bench, "origin %%c0"), "step 0: opened");
    workbench_close(&bench);
}

TEST(explore_tells_where_outcomes_part_and_which_order_reaches_the_best)
{
    Workbench bench = open_sites(1);
    const char *report = workbench_run(&bench, "explore");
    assert_contains(report, "2 outcomes, exhaustive");
    assert_contains(report, "tosa.to-reshape-eager at %a0 in place of tosa.compose at %b0");
    assert_contains(report, "not the best\n  no choice of benefits takes it to the best\n");
    assert_contains(report, "bottom-up reaches the best");
    assert_int_equal(depth(&bench), 0);
    workbench_close(&bench);
}

TEST(the_benefits_that_explore_names_take_the_driver_to_the_best)
{
    Workbench bench = workbench_open("%k = stablehlo.iota dim = 1 : tensor<1x3x3xi32>\n"
                                     "%v = stablehlo.transpose %k, dims = [1, 2, 0] : "
                                     "(tensor<1x3x3xi32>) -> tensor<3x3x1xi32>\n");
    workbench_run(&bench, "use stablehlo.merge-iota,stablehlo.to-reshape");
    workbench_run(&bench, "benefit stablehlo.to-reshape 5");
    assert_contains(workbench_run(&bench, "explore"), "    benefit stablehlo.merge-iota 5\n");
    workbench_run(&bench, "benefit stablehlo.merge-iota 5");
    assert_contains(workbench_run(&bench, "explore"), "top-down reaches the best");
    workbench_close(&bench);
}

TEST(outcomes_are_adopted_as_branches_of_one_step)
{
    Workbench bench = open_sites(1);
    const Step *start = bench.session->history.current;
    workbench_run(&bench, "explore");
    workbench_run(&bench, "adopt 2");
    assert_contains(workbench_run(&bench, "print"), "tosa.reshape");
    workbench_run(&bench, "adopt");
    assert_lacks(workbench_run(&bench, "print"), "tosa.reshape");
    assert_ptr_equal(bench.session->history.current->parent, start);
    assert_int_equal(workbench_try(&bench, "adopt 3"), STATUS_NO);
    workbench_close(&bench);
}

TEST(independent_sites_cost_one_search_each)
{
    Workbench bench = open_sites(50);
    assert_contains(workbench_run(&bench, "explore"),
                    "1125899906842624 outcomes, exhaustive: 150 states in 50 independent groups");
    assert_contains(workbench_run(&bench, "explore %%b7"), "2 outcomes, exhaustive");
    workbench_close(&bench);
}

TEST(a_truncated_search_neither_passes_nor_fails_an_expectation)
{
    Workbench bench = open_sites(2);
    workbench_run(&bench, "expect outcomes 4");
    assert_int_equal(workbench_try(&bench, "expect outcomes 1"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "expected 1 outcome, found 4 outcomes");
    assert_int_equal(workbench_try(&bench, "expect cycle"), STATUS_NO);
    workbench_run(&bench, "set search-budget 1");
    assert_contains(workbench_run(&bench, "explore"), "truncated by the budget");
    assert_int_equal(workbench_try(&bench, "expect outcomes 4"), STATUS_NOT_CHECKED);
    assert_int_equal(workbench_try(&bench, "expect cycle"), STATUS_NOT_CHECKED);
    workbench_close(&bench);
}

TEST(a_cycle_is_shown_as_its_shortest_loop)
{
    Workbench bench = workbench_open(concatenation);
    workbench_run(&bench, "use sink,hoist");
    assert_contains(workbench_run(&bench, "explore"),
                    "cycle of 2 steps:\n    stablehlo.sink-concat at %c\n"
                    "    stablehlo.hoist-concat at %c\n");
    workbench_run(&bench, "expect cycle");
    workbench_close(&bench);
}

TEST(growth_without_end_names_the_pattern_at_work)
{
    Workbench bench = workbench_open(
        "%a = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>\n"
        "%b = stablehlo.add %a, %x : tensor<2x2xf32>\n");
    workbench_run(&bench, "use stablehlo.force-sink");
    workbench_run(&bench, "set search-budget 1000");
    const char *report = workbench_run(&bench, "explore");
    assert_contains(report, "no outcome so far, truncated by the budget");
    assert_contains(report, "the module keeps growing under stablehlo.force-sink\n");
    workbench_close(&bench);
}

TEST(the_steps_of_best_replay_from_a_script)
{
    Random random = {3};
    Workbench bench = workbench_open_tangle(&random), replayed = workbench_open(NULL);
    workbench_run(&bench, "best");
    assert_true(depth(&bench) > 0);
    assert_int_equal(workbench_script(&replayed, workbench_run(&bench, "export script -")),
                     STATUS_OK);
    assert_string_equal(workbench_run(&replayed, "print"), workbench_run(&bench, "print"));
    workbench_close(&bench);
    workbench_close(&replayed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(run_stops_before_a_step_of_the_pattern_and_then_goes_on),
        cmocka_unit_test(run_stops_before_a_step_that_erases_the_op),
        cmocka_unit_test(breakpoints_are_listed_and_deleted_by_number_or_target),
        cmocka_unit_test(the_worklist_shows_who_wins_and_why_the_others_decline),
        cmocka_unit_test(a_step_names_the_matches_that_it_removes_and_an_op_its_step),
        cmocka_unit_test(explore_tells_where_outcomes_part_and_which_order_reaches_the_best),
        cmocka_unit_test(the_benefits_that_explore_names_take_the_driver_to_the_best),
        cmocka_unit_test(outcomes_are_adopted_as_branches_of_one_step),
        cmocka_unit_test(independent_sites_cost_one_search_each),
        cmocka_unit_test(a_truncated_search_neither_passes_nor_fails_an_expectation),
        cmocka_unit_test(a_cycle_is_shown_as_its_shortest_loop),
        cmocka_unit_test(growth_without_end_names_the_pattern_at_work),
        cmocka_unit_test(the_steps_of_best_replay_from_a_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
