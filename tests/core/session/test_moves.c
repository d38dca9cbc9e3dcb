/* The history tree and the driver's place in it, through the commands that move. */
#include "core/analysis/cost.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

static size_t place(const Workbench *bench)
{
    return bench->session->history.current->number;
}

TEST(a_step_after_an_undo_starts_a_branch_and_loses_nothing)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_run(&bench, "apply stablehlo.compose %%b");
    const char *first = workbench_run(&bench, "print");
    assert_contains(first, "%b = stablehlo.transpose %x, dims = [1, 0, 2]");
    workbench_run(&bench, "undo");
    assert_string_equal(workbench_run(&bench, "print"), workbench_chain);
    workbench_run(&bench, "apply stablehlo.compose %%c");
    assert_contains(workbench_run(&bench, "print %%c"), "%a, dims = [2, 0, 1]");
    assert_string_equal(workbench_run(&bench, "history"),
                        "  0 opened test.mlir (3 transposes, 324 B)\n"
                        "* \\ 2 stablehlo.compose %c (2 transposes, 216 B)\n"
                        "  1 stablehlo.compose %b (2 transposes, 216 B)\n");
    workbench_run(&bench, "goto 1");
    assert_string_equal(workbench_run(&bench, "print"), first);
    workbench_close(&bench);
}

TEST(redo_follows_the_branch_visited_last)
{
    Workbench bench = workbench_open(workbench_chain);
    assert_int_equal(workbench_script(&bench, "apply stablehlo.compose %b\nundo\n"
                                              "apply stablehlo.compose %c\ngoto 1\nundo\n"
                                              "diff 0 2\nredo\n"),
                     STATUS_OK);
    assert_int_equal(place(&bench), 1);
    assert_int_equal(workbench_try(&bench, "redo"), STATUS_NO);
    workbench_run(&bench, "undo 99");
    assert_int_equal(place(&bench), 0);
    assert_int_equal(workbench_try(&bench, "undo"), STATUS_NO);
    workbench_close(&bench);
}

TEST(a_mark_names_one_step)
{
    Workbench bench = workbench_open(workbench_chain);
    assert_int_equal(workbench_script(&bench, "mark good\nstep\nmark good\nstep\ngoto good"),
                     STATUS_OK);
    assert_int_equal(place(&bench), 1);
    assert_null(bench.session->history.steps.at[0]->mark);
    assert_int_equal(workbench_try(&bench, "mark 12"), STATUS_BAD_INPUT);
    assert_int_equal(workbench_try(&bench, "goto goood"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "did you mean good?");
    assert_int_equal(workbench_try(&bench, "goto 3"), STATUS_NO);
    workbench_close(&bench);
}

TEST(a_rewrite_that_does_not_apply_gives_its_reason_and_makes_no_step)
{
    Workbench bench = workbench_open(workbench_chain);
    assert_int_equal(workbench_try(&bench, "apply stablehlo.to-reshape-eager %%a"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "change order");
    assert_int_equal(bench.session->history.steps.count, 1);
    workbench_run(&bench, "run");
    assert_int_equal(workbench_try(&bench, "step"), STATUS_NO);
    workbench_close(&bench);
}

static void assert_same_path(const Step *a, const Step *b)
{
    assert_int_equal(a->depth, b->depth);
    for (; a; a = a->parent, b = b->parent)
        assert_string_equal(a->label, b->label);
}

TEST(single_steps_with_undos_between_take_the_path_of_one_run)
{
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Random random = {seed};
        Workbench bench = workbench_open_tangle(&random);
        workbench_run(&bench, "set order %s", seed % 2 ? "top-down" : "bottom-up");
        workbench_run(&bench, "run");
        const Step *ran = bench.session->history.current;
        workbench_run(&bench, "goto 0");
        while (workbench_try(&bench, "step 2") == STATUS_OK)
            if (random_below(&random, 3) == 0)
                workbench_run(&bench, "undo");
        assert_same_path(bench.session->history.current, ran);
        workbench_close(&bench);
    }
}

TEST(a_change_of_patterns_counts_from_the_next_step)
{
    Workbench bench = workbench_open(workbench_chain);
    assert_int_equal(workbench_script(&bench, "step\ndisable stablehlo.compose\nrun\n"
                                              "expect transposes 2\nenable stablehlo.comp*\nrun\n"
                                              "expect transposes 0"),
                     STATUS_OK);
    workbench_close(&bench);
}

TEST(every_state_knows_its_cost)
{
    for (uint64_t seed = 1; seed <= 30; seed++) {
        Random random = {seed};
        Workbench bench = workbench_open_tangle(&random);
        for (int i = 0; i < 20; i++) {
            workbench_wander(&bench, &random, 1);
            const Cost counted = cost_under(session_module(bench.session)->root);
            assert_int_equal(bench.session->history.current->cost.ops, counted.ops);
            assert_int_equal(bench.session->history.current->cost.transposes, counted.transposes);
        }
        workbench_close(&bench);
    }
}

TEST(a_cycle_fails_a_run_but_can_be_stepped_round)
{
    Workbench bench = workbench_open(NULL);
    workbench_run(&bench, "load \"%s/share/examples/cycle.mlir\"", PERMSCOPE_SOURCE_DIR);
    workbench_run(&bench, "use stablehlo.conv-sink, stablehlo.conv-hoist");
    assert_int_equal(workbench_try(&bench, "run"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "found a cycle after 2 steps");
    workbench_run(&bench, "step 5");
    assert_contains(buffer_text(&bench.err), "cycle");
    assert_int_equal(place(&bench), 7);
    workbench_close(&bench);
}

TEST(a_replaced_module_is_a_step_like_any_other)
{
    Workbench bench = workbench_open(workbench_chain);
    assert_int_equal(workbench_script(&bench, "step\nreplace other\n| %y = foo.bar %x\n"),
                     STATUS_OK);
    assert_string_equal(workbench_run(&bench, "print"), "%y = foo.bar %x\n");
    assert_int_equal(workbench_script(&bench, "undo\nrun\nexpect transposes 0\ngoto 2\n"
                                              "expect text foo.bar\ngoto 0"),
                     STATUS_OK);
    assert_string_equal(workbench_run(&bench, "print"), workbench_chain);
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_after_an_undo_starts_a_branch_and_loses_nothing),
        cmocka_unit_test(redo_follows_the_branch_visited_last),
        cmocka_unit_test(a_mark_names_one_step),
        cmocka_unit_test(a_rewrite_that_does_not_apply_gives_its_reason_and_makes_no_step),
        cmocka_unit_test(single_steps_with_undos_between_take_the_path_of_one_run),
        cmocka_unit_test(a_change_of_patterns_counts_from_the_next_step),
        cmocka_unit_test(every_state_knows_its_cost),
        cmocka_unit_test(a_cycle_fails_a_run_but_can_be_stepped_round),
        cmocka_unit_test(a_replaced_module_is_a_step_like_any_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
