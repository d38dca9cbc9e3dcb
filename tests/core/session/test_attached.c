/* The commands of a session that is attached to a tool. */
#include <stdio.h>

#include "tests/support/folder.h"
#include "tests/support/mock_tool.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define QUOTED(word) " '" word "'"
#define FAULTY " --pass=Clean" QUOTED(NEVER) QUOTED(DROP) QUOTED(INVERT)

static Workbench attach(const char *text, const char *words)
{
    Workbench bench = workbench_open(text);
    workbench_run(&bench, "attach '%s' %s", MOCK_OPT, words);
    return bench;
}

static const char *label(const Workbench *bench)
{
    return bench->session->history.current->label;
}

TEST(a_step_keeps_the_users_names_comments_and_spelling)
{
    Workbench bench = attach(MOCK_MODULE, FAULTY);
    workbench_run(&bench, "step 2");
    assert_contains(buffer_text(&bench.err), "values: different");
    assert_string_equal(workbench_run(&bench, "print"),
                        "func.func @f(%x: " CUBE ") -> " CUBE " {\n"
                        "  // Two transposes do nothing.\n"
                        "  %rolled = vector.transpose %x, [2, 0, 1]" CUBES
                        "  %sum = arith.addf %rolled, %x : " CUBE "\n"
                        "  %again = vector.transpose %sum, [0, 1, 2]" CUBES
                        "  return %again : " CUBE "\n}\n");
    workbench_close(&bench);
}

TEST(stepping_again_after_an_undo_follows_the_same_steps)
{
    Workbench bench = attach(MOCK_MODULE, FAULTY);
    workbench_run(&bench, "run");
    assert_int_equal(workbench_try(&bench, "step"), STATUS_NO);
    workbench_run(&bench, "goto 1");
    workbench_run(&bench, "step");
    assert_string_equal(label(&bench), "Invert %rolled");
    assert_int_equal(bench.session->history.steps.count, 4);
    workbench_close(&bench);
}

TEST(run_stops_before_a_pattern_or_a_change_of_an_op)
{
    const struct {
        const char *target;
        size_t step;
    } cases[] = {{"Invert", 1}, {"Inv*", 1}, {"DropIdentity", 0}, {"%again", 2}, {"Never", 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Workbench bench = attach(MOCK_MODULE, FAULTY);
        workbench_run(&bench, "break %s", cases[i].target);
        workbench_run(&bench, "run");
        assert_int_equal(bench.session->history.current->number, cases[i].step);
        workbench_run(&bench, "run");
        assert_true(bench.session->history.current->number >= 2);
        assert_int_equal(workbench_try(&bench, "break Invret"), STATUS_BAD_INPUT);
        assert_contains(buffer_text(&bench.err), "did you mean Invert");
        workbench_close(&bench);
    }
}

TEST(one_can_branch_by_hand_and_attach_again)
{
    Workbench bench = attach(MOCK_MODULE, FAULTY);
    workbench_run(&bench, "step");
    workbench_run(&bench, "apply vector.identity %%again");
    assert_int_equal(workbench_try(&bench, "step"), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "did not lead to this state");
    workbench_run(&bench, "attach '%s' %s", MOCK_OPT, FAULTY);
    workbench_run(&bench, "run");
    assert_string_equal(label(&bench), "Invert %rolled");
    workbench_run(&bench, "goto 1");
    workbench_run(&bench, "detach");
    workbench_run(&bench, "step");
    assert_string_equal(label(&bench), "vector.identity %again");
    workbench_close(&bench);
}

TEST(a_script_attaches_only_under_allow_exec)
{
    Workbench bench = workbench_open(MOCK_MODULE);
    assert_int_equal(workbench_script(&bench, "attach '" MOCK_OPT "' --pass=P\n"), STATUS_NO);
    assert_null(bench.session->debuggee);
    workbench_close(&bench);
}

TEST(origin_names_the_pattern_that_made_an_op_and_not_one_that_rewired_it)
{
    Workbench bench = attach(MOCK_MODULE, FAULTY);
    workbench_run(&bench, "run");
    assert_contains(workbench_run(&bench, "origin %%rolled"), "step 2: Invert");
    assert_contains(workbench_run(&bench, "origin return"), "step 0");
    workbench_close(&bench);
}

enum { LINKS = 300, WRONG_LINK = 201 };

/* A chain of transposes that do nothing, with one that does. */
static Workbench attach_to_chain(Folder *folder, const char *words)
{
    Buffer text = {0};
    buffer_add_text(&text, "func.func @f(%v0: " CUBE ") -> " CUBE " {\n");
    for (int i = 1; i <= LINKS; i++)
        buffer_printf(&text, "  %%v%d = vector.transpose %%v%d, %s" CUBES, i, i - 1,
                      i == WRONG_LINK ? "[1, 2, 0]" : "[0, 1, 2]");
    buffer_printf(&text, "  return %%v%d : " CUBE "\n}\n", LINKS);
    Workbench bench = workbench_open(buffer_text(&text));
    workbench_run(&bench, "attach '%s' '--log=%s' %s", MOCK_OPT, folder_path(folder, "runs"),
                  words);
    buffer_free(&text);
    return bench;
}

static void bisect_goes_to_the_wrong_rewrite_in_few_runs(void **state)
{
    Workbench bench = attach_to_chain(*state, FAULTY);
    assert_contains(workbench_run(&bench, "bisect"), "is Invert at %v201, in pass Clean");
    assert_int_equal(bench.session->history.current->cost.transposes, LINKS - WRONG_LINK + 1);
    size_t runs = 0;
    for (const char *at = folder_read(*state, "runs"); *at; at++)
        runs += *at == '\n';
    assert_in_range(runs, 2, 20);
    workbench_run(&bench, "step");
    assert_contains(label(&bench), "%v202");
    workbench_close(&bench);
}

static void bisect_finds_where_an_expectation_starts_or_stops_to_hold(void **state)
{
    Workbench bench = attach_to_chain(*state, FAULTY);
    assert_contains(workbench_run(&bench, "bisect transposes <=4"), "<=4` holds is");
    assert_int_equal(bench.session->history.current->cost.transposes, 4);
    assert_contains(workbench_run(&bench, "origin %%v201"), "from Invert in Clean");
    assert_contains(workbench_run(&bench, "bisect text \"%%v17 =\""), "fails is");
    assert_contains(label(&bench), " %v17");
    const Step *found = bench.session->history.current;
    assert_int_equal(workbench_try(&bench, "bisect transposes 0"), STATUS_NO);
    assert_int_equal(workbench_try(&bench, "bisect nonsense"), STATUS_BAD_INPUT);
    assert_ptr_equal(bench.session->history.current, found);
    workbench_close(&bench);
}

TEST(bisect_says_when_nothing_is_wrong_and_when_it_cannot_tell)
{
    Workbench bench = attach(MOCK_MODULE, "--pass=P" QUOTED(DROP));
    assert_int_equal(workbench_try(&bench, "bisect"), STATUS_NO);
    workbench_run(&bench, "attach '%s' --pass=P --pattern=Hide/arith.addf/my.add", MOCK_OPT);
    assert_int_equal(workbench_try(&bench, "bisect"), STATUS_NOT_CHECKED);
    workbench_close(&bench);
}

TEST(bisect_looks_past_a_rewrite_that_it_cannot_check_and_short_of_a_crash)
{
    const char *const pipelines[] = {
        "--pass=A --pattern=Hide/arith.negf/my.neg --pass=B" QUOTED(INVERT),
        "--pass=B" QUOTED(INVERT) " --pass=C --pattern=Boom/addf/CRASH"};
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        Workbench bench = attach(MOCK_MODULE "func.func @g(%y: f32) -> f32 {\n"
                                             "  %n = arith.negf %y : f32\n  return %n : f32\n}\n",
                                 pipelines[i]);
        assert_contains(workbench_run(&bench, "bisect"), "is Invert at");
        workbench_close(&bench);
    }
}

static void a_long_run_frees_its_modules_and_every_state_comes_back(void **state)
{
    enum { STEPS = 12 };
    Workbench bench = attach_to_chain(*state, "--pass=P" QUOTED(DROP));
    workbench_run(&bench, "step %d", STEPS);
    assert_true(bench.session->history.steps.at[STEPS / 2]->is_unloaded);
    assert_contains(workbench_run(&bench, "origin %%v%d", STEPS + 1), "step 0");
    for (int step = 3; step < STEPS; step += 4) {
        workbench_run(&bench, "goto %d", step);
        workbench_run(&bench, "expect text '%%v%d = vector.transpose %%v0,'", step + 1);
        workbench_run(&bench, "check");
    }
    workbench_close(&bench);
}

static void reduce_keeps_the_blame_and_export_lit_has_the_command(void **state)
{
    Workbench bench = attach_to_chain(*state, FAULTY);
    workbench_run(&bench, "reduce");
    assert_int_equal(bench.session->history.current->cost.transposes, 1);
    assert_contains(workbench_run(&bench, "bisect"), "is Invert at %v201");
    const char *test = workbench_run(&bench, "export lit -");
    assert_contains(test,
                    "--pass=Clean" QUOTED(NEVER) QUOTED(DROP) QUOTED(INVERT) " < %s | FileCheck");
    assert_contains(test, "\n  %v201 = vector.transpose %v200, [1, 2, 0]");
    assert_contains(test, "= vector.transpose %1, [2, 0, 1]");
    workbench_close(&bench);
}

TEST(reduce_shrinks_for_a_crash_and_refuses_when_nothing_is_to_blame)
{
    Workbench bench = attach(MOCK_MODULE, "--pass=P --pattern=Boom/addf/CRASH");
    workbench_run(&bench, "reduce");
    workbench_run(&bench, "expect transposes 0");
    workbench_run(&bench, "expect text addf");
    workbench_run(&bench, "attach '%s' --pass=P", MOCK_OPT);
    assert_int_equal(workbench_try(&bench, "reduce"), STATUS_NO);
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_keeps_the_users_names_comments_and_spelling),
        cmocka_unit_test(stepping_again_after_an_undo_follows_the_same_steps),
        cmocka_unit_test(run_stops_before_a_pattern_or_a_change_of_an_op),
        cmocka_unit_test(one_can_branch_by_hand_and_attach_again),
        cmocka_unit_test(a_script_attaches_only_under_allow_exec),
        cmocka_unit_test(origin_names_the_pattern_that_made_an_op_and_not_one_that_rewired_it),
        folder_test(bisect_goes_to_the_wrong_rewrite_in_few_runs),
        folder_test(bisect_finds_where_an_expectation_starts_or_stops_to_hold),
        cmocka_unit_test(bisect_says_when_nothing_is_wrong_and_when_it_cannot_tell),
        cmocka_unit_test(bisect_looks_past_a_rewrite_that_it_cannot_check_and_short_of_a_crash),
        folder_test(a_long_run_frees_its_modules_and_every_state_comes_back),
        folder_test(reduce_keeps_the_blame_and_export_lit_has_the_command),
        cmocka_unit_test(reduce_shrinks_for_a_crash_and_refuses_when_nothing_is_to_blame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
