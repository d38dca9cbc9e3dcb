/* What a session carries into the database and into a script, and back. */
#include <unistd.h>

#include "core/session/record/patch.h"
#include "tests/support/logged.h"
#include "tests/support/testing.h"

static const char *exported(Workbench *bench)
{
    return workbench_run(bench, "export script -");
}

/* The script makes the same session, and exports as itself. */
static void assert_replays(Workbench *bench)
{
    const char *script = exported(bench);
    Workbench again = workbench_open(NULL);
    if (workbench_script(&again, script) != STATUS_OK)
        fail_msg("%s\n%s", buffer_text(&again.err), script);
    assert_string_equal(workbench_snapshot(&again), workbench_snapshot(bench));
    assert_string_equal(exported(&again), script);
    workbench_close(&again);
}

static void assert_comes_back(Folder *folder, Logged *logged)
{
    assert_replays(&logged->bench);
    Logged resumed = logged_resume(folder, NULL);
    assert_string_equal(buffer_text(&resumed.bench.err), "");
    assert_string_equal(exported(&resumed.bench), exported(&logged->bench));
    logged_close(&resumed);
}

TEST(a_patch_turns_any_text_into_any_other)
{
    static const char *const lines[] = {"a\n", "b\n", "\n", "@ 1\n", "- c\r\n", "! no line end\n",
                                        "d"};
    Random random = {7};
    for (int round = 0; round < 2000; round++) {
        Buffer texts[2] = {{0}}, patch = {0}, made = {0};
        for (int side = 0; side < 2; side++)
            for (int count = random_below(&random, 7); count > 0; count--)
                buffer_add_text(&texts[side], lines[random_below(&random, COUNT_OF(lines))]);
        patch_print(&patch, buffer_span(&texts[0]), buffer_span(&texts[1]));
        assert_true(patch_apply(&made, buffer_span(&texts[0]), buffer_span(&patch)));
        assert_string_equal(buffer_text(&made), buffer_text(&texts[1]));
        buffer_free(&texts[0]), buffer_free(&texts[1]), buffer_free(&patch), buffer_free(&made);
    }
}

TEST(a_patch_for_another_text_is_refused)
{
    static const char *const patches[] = {"@ 2\n- a\n", "@ 4\n+ c\n",      "@ 0\n",
                                          "- a\n",      "@ 2\n- b\n- c\n", "@ 2\n- b\n@ 1\n- a\n"};
    Buffer made = {0};
    for (size_t i = 0; i < COUNT_OF(patches); i++)
        assert_false(patch_apply(&made, SPAN("a\nb\n"), span_of(patches[i])));
    buffer_free(&made);
}

static void expectations_stay_at_their_steps_with_their_settings(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
    Workbench *bench = &logged.bench;
    assert_int_equal(workbench_script(bench,
                                      "use none\nbenefit any.cse 4\nexpect outcomes 1\n"
                                      "use default\nbenefit any.cse 1\nrun\nexpect transposes 0\n"
                                      "expect transposes 0\ngoto 1\nexpect transposes 2\ngoto 3\n"),
                     STATUS_OK);
    assert_int_equal(workbench_try(bench, "expect transposes 9"), STATUS_NO);
    const char *script = exported(bench);
    assert_contains(script, "format 1\n");
    assert_contains(script, "use none\nbenefit any.cse 4\nexpect outcomes 1\n");
    assert_contains(script, "benefit any.cse 1\nuse default\nexpect transposes 2\n\n# step 2");
    assert_contains(script, "\nexpect transposes 0\n\nend\n");
    assert_lacks(script, "transposes 0\nexpect");
    assert_lacks(script, "transposes 9");
    assert_lacks(workbench_run(bench, "export script - 1"), "expect transposes 0");
    assert_comes_back(*state, &logged);
    logged_close(&logged);
}

TEST(expect_bytes_takes_units)
{
    static const struct {
        const char *size;
        Status status;
    } cases[] = {
        {"324", STATUS_OK},           {"<=324B", STATUS_OK},         {"<=323", STATUS_NO},
        {"325", STATUS_NO},           {"<=0.32KiB", STATUS_OK},      {"<=0.32 kB", STATUS_NO},
        {"<= 1 MiB", STATUS_OK},      {"<=1e9", STATUS_BAD_INPUT},   {"<=-1", STATUS_BAD_INPUT},
        {"<=1B B", STATUS_BAD_INPUT}, {"<=1,5MB", STATUS_BAD_INPUT}, {"<=", STATUS_BAD_INPUT}};
    Workbench bench = workbench_open(workbench_chain);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(workbench_try(&bench, "expect bytes %s", cases[i].size), cases[i].status);
    assert_contains(exported(&bench), "format 2\n");
    workbench_close(&bench);
    bench = workbench_open(
        "%t = stablehlo.transpose %x, dims = [1, 0] : (tensor<?x4xf32>) -> tensor<4x?xf32>\n");
    assert_int_equal(workbench_try(&bench, "expect bytes <=1GiB"), STATUS_NOT_CHECKED);
    assert_int_equal(workbench_try(&bench, "expect bytes <=15"), STATUS_NO);
    workbench_close(&bench);
}

static void steps_from_outside_are_kept_as_changes(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
    Workbench *bench = &logged.bench;
    workbench_run(bench, "step");
    workbench_run(bench, "pipe sed '1i// piped'");
    assert_contains(exported(bench), "format 1\n");
    Module *module =
        session_patched_module(bench->session, SPAN("@ 1\n- // piped\n+ // made\n"), &bench->err);
    session_add_tool_step(bench->session, &(ToolStep){"(anonymous namespace)::Fold<a, b>", "%b",
                                                      "canonicalize", module});
    module = session_patched_module(bench->session, SPAN(""), &bench->err);
    session_add_tool_step(bench->session, &(ToolStep){.pass = "cse", .module = module});
    workbench_run(bench, "run");
    assert_contains(exported(bench),
                    "tool-step \"(anonymous namespace)::Fold<a, b>\" %b canonicalize\n"
                    "| @ 1\n| - // piped\n| + // made\n\n");
    assert_contains(exported(bench), "format 2\n");
    assert_string_equal(database_ask(*state, "SELECT count(*) FROM texts"), "1");
    assert_comes_back(*state, &logged);
    logged_close(&logged);
}

static void a_large_constant_is_a_digest_in_a_script(void **state)
{
    Logged logged =
        logged_start(*state,
                     workbench_open("%i = stablehlo.iota dim = 0 : tensor<200x200xi32>\n"
                                    "%t = stablehlo.transpose %i, dims = [1, 0] : "
                                    "(tensor<200x200xi32>) -> tensor<200x200xi32>\n"),
                     NULL);
    Workbench *bench = &logged.bench;
    workbench_run(bench, "apply stablehlo.fold-iota %%i");
    workbench_run(bench, "apply stablehlo.fold-constant %%t");
    char *script = (char *)exported(bench);
    assert_true(strlen(script) < 2000);
    assert_contains(script, "format 2\n");
    assert_comes_back(*state, &logged);
    strstr(script, "| +~ ")[5] ^= 1;
    assert_int_equal(workbench_script(bench, script), STATUS_NO);
    assert_contains(buffer_text(&bench->err), "changes something other than was recorded");
    logged_close(&logged);
}

#define SPLAT "%c = arith.constant 1.0 : f32\n"
#define FILL "%v = vector.broadcast %c : f32 to vector<2x3xf32>\n"
#define USED "%a = vector.transpose %v, [1, 0] : vector<2x3xf32> to vector<3x2xf32>\n"

/* As if it had been recorded when the broadcast was not known to be pure. */
TEST(a_dead_op_that_the_record_leaves_stays)
{
    Workbench bench = workbench_open(NULL);
    assert_int_equal(workbench_script(&bench, "load m\n| func.func @f() {\n| " SPLAT "| " FILL
                                              "| " USED "| return\n| }\n"
                                              "apply any.erase-dead %a\n| @ %a\n| - " USED),
                     STATUS_OK);
    assert_contains(workbench_run(&bench, "print"), SPLAT FILL "return");
    assert_replays(&bench);
    workbench_run(&bench, "undo");
    workbench_run(&bench, "apply any.erase-dead %%a");
    assert_lacks(workbench_run(&bench, "print"), "%v");
    workbench_close(&bench);
}

static void rule_files_come_back_in_their_order_after_the_file_has_gone(void **state)
{
    Workbench first = workbench_open(workbench_chain);
    const char *path = folder_write(*state, "my.rules", "# first\r\n");
    Logged logged = logged_start(*state, first, NULL);
    Workbench *bench = &logged.bench;
    workbench_run(bench, "rules %s", path);
    workbench_run(bench, "rules %s", path);
    workbench_run(bench, "step");
    folder_write(*state, "my.rules", "# second\n");
    workbench_run(bench, "rules %s", path);
    workbench_run(bench, "undo");
    workbench_run(bench, "expect transposes 3");
    assert_int_equal(unlink(path), 0);
    const char *script = exported(bench);
    assert_contains(script, "format 2\n");
    assert_contains(strstr(strstr(script, "|\"# first\\r\\n\""), "# step 1"),
                    "| # second\n\ngoto 0\n");
    assert_string_equal(database_ask(*state, "SELECT count(*) FROM rule_files"), "2");
    assert_comes_back(*state, &logged);
    logged_close(&logged);
}

TEST(a_step_at_several_places_needs_format_2)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_run(&bench, "apply stablehlo.compose %%b %%c");
    assert_contains(exported(&bench), "format 2\n");
    assert_replays(&bench);
    workbench_close(&bench);
}

static void the_view_and_what_was_written_outlast_the_process(void **state)
{
    const char *path = folder_write(*state, "in.mlir", workbench_chain);
    Logged logged = logged_start(*state, workbench_open(NULL), NULL);
    workbench_run(&logged.bench, "load %s", path);
    workbench_run(&logged.bench, "step");
    workbench_run(&logged.bench, "write %s", path);
    log_set_view(logged.log, SPAN("cursor %c\n"));
    logged_close(&logged);
    logged = logged_resume(*state, NULL);
    assert_string_equal(log_view(logged.log), "cursor %c\n");
    workbench_run(&logged.bench, "step");
    workbench_run(&logged.bench, "write %s", path);
    logged_close(&logged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patch_turns_any_text_into_any_other),
        cmocka_unit_test(a_patch_for_another_text_is_refused),
        folder_test(expectations_stay_at_their_steps_with_their_settings),
        cmocka_unit_test(expect_bytes_takes_units),
        folder_test(steps_from_outside_are_kept_as_changes),
        folder_test(a_large_constant_is_a_digest_in_a_script),
        cmocka_unit_test(a_dead_op_that_the_record_leaves_stays),
        folder_test(rule_files_come_back_in_their_order_after_the_file_has_gone),
        cmocka_unit_test(a_step_at_several_places_needs_format_2),
        folder_test(the_view_and_what_was_written_outlast_the_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
