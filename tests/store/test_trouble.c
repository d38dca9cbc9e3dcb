/* Databases that cannot be written: the session goes on, says so, and catches up when it can. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "store/database.h"
#include "tests/support/logged.h"
#include "tests/support/testing.h"

enum { NOBODY = 65534 };

static void assert_works_unsaved(Logged *logged, const char *cause)
{
    workbench_run(&logged->bench, "step");
    assert_contains(workbench_run(&logged->bench, "export script -"), "apply stablehlo.compose");
    assert_contains(logged_status(logged), "not saved: ");
    assert_contains(logged_status(logged), cause);
}

static void assert_catches_up(Folder *folder, Logged *logged)
{
    workbench_run(&logged->bench, "note mended");
    assert_lacks(logged_status(logged), "not saved");
    Logged resumed = logged_resume(folder, NULL);
    assert_string_equal(workbench_snapshot(&resumed.bench), workbench_snapshot(&logged->bench));
    logged_close(&resumed);
    logged_close(logged);
    assert_string_equal(database_ask(folder, "SELECT count(*) FROM commands WHERE line = 'step'"),
                        "1");
    assert_string_equal(database_ask(folder, "PRAGMA integrity_check"), "ok");
}

static void a_full_disk(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, limit.rlim_max});
    const Status stepped = workbench_script(&logged.bench, "step\nexport script -");
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(stepped, STATUS_OK);
    assert_contains(buffer_text(&logged.bench.out), "apply stablehlo.compose");
    assert_string_equal(logged_status(&logged), "not saved: the disk is full");
    assert_catches_up(*state, &logged);
}

static void a_locked_database(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
    sqlite3 *holder = NULL;
    sqlite3_open(folder_path(*state, DATABASE), &holder);
    assert_int_equal(sqlite3_exec(holder, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    /* Spares the test the first, long wait. */
    sqlite3_busy_timeout(logged.store->connection, 1);
    assert_works_unsaved(&logged, "locked");
    sqlite3_close(holder);
    assert_catches_up(*state, &logged);
}

static void a_read_only_database_and_folder(void **state)
{
    Folder *folder = *state;
    Logged logged = logged_start(folder, workbench_open(workbench_chain), NULL);
    logged_close(&logged);
    chmod(folder_path(folder, DATABASE), 0444);
    chmod(folder_write(folder, "open", "old"), 0666);
    mkdir(folder_path(folder, "closed"), 0);
    chmod(folder->path, 0555);
    /* Modes do not bind root. */
    const uid_t user = getuid();
    if (user == 0 && setresuid(NOBODY, NOBODY, 0) != 0)
        skip();
    logged = logged_resume(folder, NULL);
    assert_works_unsaved(&logged, "read-only");
    assert_false(file_write(folder_path(folder, "open"), SPAN("new"), &logged.bench.err));
    assert_contains(buffer_text(&logged.bench.err), "its folder must be writable");
    Store *hidden = store_open(folder_path(folder, "closed/" DATABASE));
    assert_int_equal(store_find_session(hidden, NULL, &logged.bench.err), 0);
    assert_contains(buffer_text(&logged.bench.err), "no permission to read the database");
    store_close(hidden);
    assert_int_equal(setresuid(user, user, user), 0);
    assert_false(folder_has(folder, DATABASE "-shm"));
    chmod(folder->path, 0700);
    rmdir(folder_path(folder, "closed"));
    chmod(folder_path(folder, DATABASE), 0600);
    assert_catches_up(folder, &logged);
}

static void a_deleted_database(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
    assert_int_equal(unlink(folder_path(*state, DATABASE)), 0);
    workbench_run(&logged.bench, "step");
    assert_catches_up(*state, &logged);
}

static void assert_refused_untouched(Folder *folder, const char *cause)
{
    const char *path = folder_path(folder, DATABASE);
    Buffer before = {0};
    Buffer after = {0};
    assert_true(file_read(path, &before, &after));
    Logged logged = logged_start(folder, workbench_open(workbench_chain), NULL);
    assert_works_unsaved(&logged, cause);
    assert_int_equal(store_find_session(logged.store, NULL, &logged.bench.err), 0);
    assert_contains(buffer_text(&logged.bench.err), cause);
    assert_true(file_read(path, &after, &before));
    assert_true(span_equal(buffer_span(&before), buffer_span(&after)));
    assert_false(folder_has(folder, DATABASE "-wal"));
    buffer_free(&before);
    buffer_free(&after);
    assert_int_equal(unlink(path), 0);
    assert_catches_up(folder, &logged);
}

static void a_damaged_database(void **state)
{
    folder_write(*state, DATABASE, workbench_chain);
    assert_refused_untouched(*state, "damaged");
}

static void a_database_from_a_newer_release(void **state)
{
    Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
    logged_close(&logged);
    database_ask(*state, "PRAGMA user_version = 1000");
    assert_refused_untouched(*state, "newer release");
}

static void a_database_of_another_program(void **state)
{
    database_ask(*state, "CREATE TABLE recipes (name TEXT)");
    assert_refused_untouched(*state, "another program");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_full_disk),
        folder_test(a_locked_database),
        folder_test(a_read_only_database_and_folder),
        folder_test(a_deleted_database),
        folder_test(a_damaged_database),
        folder_test(a_database_from_a_newer_release),
        folder_test(a_database_of_another_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
