/* What a stored session holds, and how it comes back. */
#include "store/load.h"
#include "store/schema.h"
#include "tests/support/logged.h"
#include "tests/support/testing.h"

static void assert_resumes_as(Folder *folder, const char *name, const char *snapshot)
{
    Logged resumed = logged_resume(folder, name);
    assert_string_equal(workbench_snapshot(&resumed.bench), snapshot);
    logged_close(&resumed);
}

static void random_sessions_come_back_whole_and_go_on(void **state)
{
    for (uint64_t seed = 1; seed <= 12; seed++) {
        Random random = {seed};
        Logged first = logged_start(*state, workbench_open_tangle(&random), NULL);
        workbench_wander(&first.bench, &random, 15);
        Logged second = logged_resume(*state, NULL);
        assert_string_equal(buffer_text(&second.bench.err), "");
        assert_string_equal(workbench_snapshot(&second.bench), workbench_snapshot(&first.bench));
        logged_close(&first);
        workbench_wander(&second.bench, &random, 10);
        assert_resumes_as(*state, NULL, workbench_snapshot(&second.bench));
        logged_close(&second);
    }
    assert_string_equal(database_ask(*state, "SELECT count(*) FROM sessions"), "12");
}

static void every_command_is_kept_and_a_text_only_once(void **state)
{
    for (int i = 0; i < 2; i++) {
        Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
        workbench_script(&logged.bench, "break stablehlo.identity\nrun\nstats\nundo 'x");
        logged_close(&logged);
    }
    assert_string_equal(database_ask(*state, "SELECT group_concat(line || '/' || status || '/' || "
                                             "step) FROM commands WHERE session = 2"),
                        "break stablehlo.identity/0/0,run/0/2,stats/0/2,undo 'x/2/2");
    assert_string_equal(database_ask(*state, "SELECT group_concat(text) FROM texts"),
                        workbench_chain);
    assert_lacks(database_ask(*state, "SELECT group_concat(change) FROM steps"), "func.func");
    Logged resumed = logged_resume(*state, "1");
    assert_int_equal(resumed.bench.session->breakpoints.list.count, 1);
    logged_close(&resumed);
}

static void a_step_that_a_pattern_no_longer_makes_stands_as_recorded(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
    workbench_run(&logged.bench, "run");
    const char *last = workbench_run(&logged.bench, "print");
    database_ask(*state, "UPDATE steps SET change = replace(change, '%x, dims = [1, 0, 2]', "
                         "'%x, dims = [2, 1, 0]'); "
                         "UPDATE steps SET pattern = 'retired' WHERE number = 3");
    Logged resumed = logged_resume(*state, NULL);
    assert_contains(buffer_text(&resumed.bench.err), "would not make 3 steps");
    assert_string_equal(workbench_run(&resumed.bench, "print"), last);
    workbench_run(&resumed.bench, "goto 1");
    assert_contains(workbench_run(&resumed.bench, "print %%b"), "[2, 1, 0]");
    workbench_run(&resumed.bench, "run");
    assert_resumes_as(*state, NULL, workbench_snapshot(&resumed.bench));
    logged_close(&resumed);
    logged_close(&logged);
}

#define REGION                                                                                     \
    "foo.region {\n  %t = vector.transpose %x, [0, 1] : vector<2x2xf32> to vector<2x2xf32>\n"      \
    "  // apart\n  foo.yield %t\n}\n"

static void recorded_steps_find_their_ops_among_namesakes(void **state)
{
    Logged logged = logged_start(*state, workbench_open(REGION REGION REGION), NULL);
    workbench_run(&logged.bench, "apply vector.identity %%t~1");
    workbench_run(&logged.bench, "apply vector.identity %%t~2");
    database_ask(*state, "UPDATE steps SET pattern = 'retired' WHERE number = 1");
    assert_resumes_as(*state, NULL, workbench_snapshot(&logged.bench));
    logged_close(&logged);
}

static void a_damaged_session_is_refused_with_its_step(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
    workbench_run(&logged.bench, "run");
    const char *const damage[] = {"UPDATE steps SET parent = 7 WHERE number = 3",
                                  "UPDATE steps SET change = '@ %q' WHERE number = 2",
                                  "UPDATE steps SET label = char(10) WHERE number = 1",
                                  "UPDATE texts SET text = '{'"};
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        database_ask(*state, damage[i]);
        Workbench bench = workbench_open(NULL);
        assert_false(load_session(logged.store, 1, bench.session, NULL, &bench.err));
        buffer_printf(&bench.out, "step %zu is damaged", COUNT_OF(damage) - 1 - i);
        assert_contains(buffer_text(&bench.err), buffer_text(&bench.out));
        workbench_close(&bench);
    }
    logged_close(&logged);
}

static void two_processes_on_one_session_both_keep_their_steps(void **state)
{
    Logged first = logged_start(*state, workbench_open(workbench_chain), "shared");
    workbench_run(&first.bench, "note common");
    Logged second = logged_resume(*state, "shared");
    workbench_run(&first.bench, "apply stablehlo.compose %%b");
    workbench_run(&second.bench, "apply stablehlo.compose %%c");
    assert_string_equal(logged_status(&second), "session 2 saved");
    assert_resumes_as(*state, "shared", workbench_snapshot(&first.bench));
    assert_resumes_as(*state, "2", workbench_snapshot(&second.bench));
    assert_string_equal(database_ask(*state, "SELECT count(*) FROM commands WHERE session = 2"),
                        "2");
    logged_close(&first);
    logged_close(&second);
}

static void load_starts_a_new_session_and_keeps_the_old(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), "old");
    workbench_run(&logged.bench, "run");
    const char *old = workbench_snapshot(&logged.bench);
    workbench_script(&logged.bench, "load new\n| foo.op\nreplace pass\n| foo.other\n");
    assert_resumes_as(*state, "old", old);
    assert_resumes_as(*state, "2", workbench_snapshot(&logged.bench));
    logged_close(&logged);
}

static void removing_a_session_gives_its_room_back(void **state)
{
    Buffer large = {0};
    buffer_printf(&large, "foo.op //%1000000s\n", "x");
    Logged logged = logged_start(*state, workbench_open(buffer_text(&large)), NULL);
    const long before = strtol(database_ask(*state, "PRAGMA page_count"), NULL, 10);
    assert_true(store_remove_session(logged.store, 1, &large));
    assert_true(strtol(database_ask(*state, "PRAGMA page_count"), NULL, 10) < before / 4);
    buffer_free(&large);
    logged_close(&logged);
}

static void prompt_lines_are_remembered(void **state)
{
    Folder *folder = *state;
    Store *store = store_open(folder_path(folder, "new/folder?/#1%.db"));
    size_t count = 0;
    store_prompt_lines(store, &folder->arena, &count);
    assert_false(folder_has(folder, "new"));
    store_add_prompt_line(store, "first");
    store_add_prompt_line(store, "second");
    store_close(store);
    assert_true(folder_has(folder, "new/folder?/#1%.db"));
    store = store_open(folder_path(folder, "new/folder?/#1%.db"));
    const char **lines = store_prompt_lines(store, &folder->arena, &count);
    assert_int_equal(count, 2);
    assert_string_equal(lines[1], "second");
    store_close(store);
}

static void a_migration_runs_from_the_stored_format_and_keeps_the_rows(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), "kept");
    logged_close(&logged);
    VEC(const char *) migrations = {0};
    for (int i = 0; i < schema.format; i++)
        VEC_PUSH(migrations, schema.migrations[i]);
    VEC_PUSH(migrations, "ALTER TABLE sessions ADD COLUMN colour TEXT DEFAULT 'red';");
    sqlite3 *connection = NULL;
    sqlite3_open(folder_path(*state, DATABASE), &connection);
    const Schema next = {migrations.at, schema.format + 1};
    assert_int_equal(schema_migrate(connection, &next, schema.format), SQLITE_OK);
    sqlite3_close(connection);
    VEC_FREE(migrations);
    assert_string_equal(database_ask(*state, "SELECT name || colour FROM sessions"), "keptred");
    assert_int_equal(strtol(database_ask(*state, "PRAGMA user_version"), NULL, 10), next.format);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(random_sessions_come_back_whole_and_go_on),
        folder_test(every_command_is_kept_and_a_text_only_once),
        folder_test(a_step_that_a_pattern_no_longer_makes_stands_as_recorded),
        folder_test(recorded_steps_find_their_ops_among_namesakes),
        folder_test(a_damaged_session_is_refused_with_its_step),
        folder_test(two_processes_on_one_session_both_keep_their_steps),
        folder_test(load_starts_a_new_session_and_keeps_the_old),
        folder_test(removing_a_session_gives_its_room_back),
        folder_test(prompt_lines_are_remembered),
        folder_test(a_migration_runs_from_the_stored_format_and_keeps_the_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
