#include "core/rewrite/example.h"
#include "core/session/record/record.h"
#include "core/text/printer.h"
#include "tests/support/rewriting.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

/* Returns how many steps it tried. */
static size_t assert_records_rebuild_their_steps(Workbench *bench)
{
    History *history = &bench->session->history;
    for (size_t i = 1; i < history->steps.count; i++) {
        Step *step = history->steps.at[i];
        Buffer printed = {0};
        Buffer spliced = {0};
        history_print_state(history, step, &printed);
        session_goto(bench->session, step->parent);
        assert_true(record_splice(session_module(bench->session), step->record, &spliced));
        assert_string_equal(buffer_text(&spliced), buffer_text(&printed));
        buffer_free(&printed);
        buffer_free(&spliced);
    }
    return history->steps.count - 1;
}

TEST(the_record_of_every_pattern_rebuilds_its_step)
{
    for (size_t i = 0; i < test_context()->patterns.count; i++) {
        Buffer example = {0};
        pattern_example(&example, test_context(), test_context()->patterns.at[i]);
        Workbench bench = workbench_open(buffer_text(&example));
        workbench_run(&bench, "apply %s %%r", test_context()->patterns.at[i]->name);
        assert_int_equal(assert_records_rebuild_their_steps(&bench), 1);
        workbench_close(&bench);
        buffer_free(&example);
    }
}

TEST(records_of_random_sessions_rebuild_their_steps)
{
    size_t steps = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Random random = {seed};
        Workbench bench = workbench_open_tangle(&random);
        workbench_wander(&bench, &random, 15);
        steps += assert_records_rebuild_their_steps(&bench);
        workbench_close(&bench);
    }
    assert_true(steps > 200);
}

#define IDENTITY "%t = vector.transpose %x, [0, 1] : vector<2x2xf32> to vector<2x2xf32>"

TEST(a_record_leaves_out_the_body_of_an_op_whose_operand_changes)
{
    Workbench bench = workbench_open(IDENTITY "\nfoo.loop %t {\n  foo.body\n}\n");
    workbench_run(&bench, "apply vector.identity %%t");
    assert_string_equal(bench.session->history.current->record.data,
                        "@ %t\n- " IDENTITY "\n- foo.loop %t {\n+ foo.loop %x {\n");
    workbench_close(&bench);
}

TEST(a_record_keeps_crlf_and_a_missing_line_end)
{
    Workbench bench = workbench_open(IDENTITY "\r\n// kept\r\nfoo.use %t");
    workbench_run(&bench, "apply vector.identity %%t");
    assert_contains(bench.session->history.current->record.data, "+ foo.use %x\n! no line end\n");
    assert_int_equal(assert_records_rebuild_their_steps(&bench), 1);
    workbench_close(&bench);
}

TEST(a_record_of_another_text_does_not_fit)
{
    Workbench bench = workbench_open(workbench_chain);
    const char *const misfits[] = {"@ %a\n-   %a = other\n", "@ %gone\n+ x\n", "- no heading\n"};
    for (size_t i = 0; i < COUNT_OF(misfits); i++)
        assert_false(record_splice(session_module(bench.session), span_of(misfits[i]), &bench.out));
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_record_of_every_pattern_rebuilds_its_step),
        cmocka_unit_test(records_of_random_sessions_rebuild_their_steps),
        cmocka_unit_test(a_record_leaves_out_the_body_of_an_op_whose_operand_changes),
        cmocka_unit_test(a_record_keeps_crlf_and_a_missing_line_end),
        cmocka_unit_test(a_record_of_another_text_does_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
