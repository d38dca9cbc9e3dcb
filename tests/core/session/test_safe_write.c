/* What may be written, and by whom, through the built program. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/program.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define RUN(...) PROGRAM_RUN(*state, .arguments = WORDS(__VA_ARGS__))

static void assert_refused(ProgramResult result, const char *reason)
{
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, reason);
}

/* A folder `theirs` with links that lead out of it, beside a folder whose name starts alike. */
static void lay_out(Folder *folder)
{
    folder_write(folder, "in.mlir", workbench_chain);
    folder_write(folder, "victim", "precious");
    assert_int_equal(mkdir(folder_path(folder, "theirs"), 0700) |
                         mkdir(folder_path(folder, "theirs/sub"), 0700) |
                         mkdir(folder_path(folder, "theirs2"), 0700) |
                         symlink("..", folder_path(folder, "theirs/up")) |
                         symlink("../victim", folder_path(folder, "theirs/soft")) |
                         symlink("../new", folder_path(folder, "theirs/dangling")) |
                         link(folder_path(folder, "victim"), folder_path(folder, "theirs/hard")),
                     0);
}

static ProgramResult replayed(void **state, const char *commands)
{
    folder_write(*state, "theirs/s", commands);
    return RUN("replay", "theirs/s", "--input", "in.mlir");
}

static void a_script_stays_in_its_folder_and_replaces_nothing(void **state)
{
    lay_out(*state);
    folder_write(*state, "writer", "write new\n");
    folder_write(*state, "theirs/sub/climber", "write ../new\n");
    static const char *const commands[] = {"write ../victim",
                                           "write ../new",
                                           "write ~/new",
                                           "write sub/../../new",
                                           "write up/new",
                                           "write soft",
                                           "write dangling",
                                           "write hard",
                                           "write s",
                                           "write ../theirs2/new",
                                           "export script soft",
                                           "export dot ../new",
                                           "export lit hard",
                                           "export markdown up/new",
                                           "source ../writer",
                                           "source sub/climber"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_refused(replayed(state, commands[i]), "--allow-write");
    assert_string_equal(folder_read(*state, "victim"), "precious");
    assert_false(folder_has(*state, "new") || folder_has(*state, "theirs2/new"));
    assert_refused(RUN("batch", "in.mlir", "-e", "source theirs/sub/climber"), "--allow-write");
    assert_refused(
        PROGRAM_RUN(*state, .arguments = WORDS("batch", "in.mlir"), .input = "write victim\n"),
        "--allow-write");
}

static void a_script_creates_files_and_can_run_again(void **state)
{
    lay_out(*state);
    const char *commands = "write a\nrun\nwrite up/theirs/sub/b\nwrite /dev/null\nwrite -\n";
    assert_int_equal(replayed(state, commands).status, 0);
    assert_int_equal(replayed(state, commands).status, 0);
    assert_string_equal(folder_read(*state, "theirs/a"), workbench_chain);
    assert_lacks(folder_read(*state, "theirs/sub/b"), "transpose");
}

static void the_user_and_allow_write_reach_any_file(void **state)
{
    lay_out(*state);
    folder_write(*state, "theirs/s", "write ../victim\n");
    assert_int_equal(RUN("replay", "theirs/s", "--input", "in.mlir", "--allow-write").status, 0);
    assert_string_equal(folder_read(*state, "victim"), workbench_chain);
    assert_int_equal(RUN("batch", "in.mlir", "-erun", "-ewrite victim").status, 0);
    assert_lacks(folder_read(*state, "victim"), "transpose");
}

static void nothing_overwrites_the_database(void **state)
{
    folder_write(*state, "in.mlir", workbench_chain);
    assert_int_equal(RUN("batch", "in.mlir", "--session", "kept", "-erun").status, 0);
    assert_int_equal(link(folder_path(*state, "sessions.db"), folder_path(*state, "hard")) |
                         symlink("sessions.db-wal", folder_path(*state, "soft")),
                     0);
    static const char *const commands[] = {"write sessions.db", "export script ./sessions.db-shm",
                                           "export lit hard", "export dot soft",
                                           "write sessions.db-journal"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_refused(RUN("batch", "--session", "kept", "-e", commands[i]), "session database");
        assert_refused(RUN("batch", "in.mlir", "--allow-write", "-e", commands[i]),
                       "session database");
    }
    assert_refused(RUN("opt", "in.mlir", "-o", "hard"), "session database");
    assert_refused(RUN("sessions", "-o", "soft"), "session database");
    assert_int_equal(RUN("replay", "kept").status, 0);
}

static void nothing_overwrites_a_loaded_rule_file(void **state)
{
    const char *rules = "op my.mix is elementwise\n", *reason = "is a loaded rule file";
    folder_write(*state, "in.mlir", workbench_chain);
    folder_write(*state, "my.rules", rules);
    assert_int_equal(symlink("my.rules", folder_path(*state, "soft")), 0);
    static const char *const commands[] = {"write my.rules", "export script ./my.rules",
                                           "export dot soft"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_refused(RUN("batch", "in.mlir", "--rules", "my.rules", "-e", commands[i]), reason);
    assert_refused(RUN("batch", "in.mlir", "-erules my.rules", "-ewrite soft"), reason);
    assert_refused(RUN("batch", "in.mlir", "--rules", "soft", "-erun", "-o", "my.rules"), reason);
    assert_refused(RUN("opt", "in.mlir", "--rules", "my.rules", "-o", "soft"), reason);
    assert_string_equal(folder_read(*state, "my.rules"), rules);
}

static void an_export_spares_the_input_of_a_stored_session(void **state)
{
    lay_out(*state);
    assert_int_equal(RUN("batch", "in.mlir", "--session", "kept", "-erun").status, 0);
    assert_refused(RUN("sessions", "export", "-o", "in.mlir"), "is the open module");
    assert_refused(RUN("batch", "--session", "kept", "-eexport lit in.mlir"), "is the open module");
    assert_refused(RUN("sessions", "show", "-o", "theirs/up/in.mlir"), "is the open module");
    const char *const elsewhere = "cd theirs && \"$0\" sessions export --markdown -o ../in.mlir";
    assert_refused(
        PROGRAM_RUN(*state, .program = "sh", .arguments = WORDS("-c", elsewhere, PERMSCOPE_BINARY)),
        "is the open module");
    assert_string_equal(folder_read(*state, "in.mlir"), workbench_chain);
}

static void write_keeps_edits_made_since_the_file_was_opened(void **state)
{
    const char *path = folder_write(*state, "in.mlir", workbench_chain);
    Workbench bench = workbench_open(NULL);
    workbench_run(&bench, "load %s", path);
    for (int i = 0; i < 2; i++) {
        workbench_run(&bench, "step");
        workbench_run(&bench, "write %s", path);
    }
    folder_write(*state, "in.mlir", "// edited\n");
    assert_int_equal(workbench_try(&bench, "write %s", path), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "has changed since it was opened");
    assert_int_equal(workbench_try(&bench, "export lit %s", path), STATUS_NO);
    assert_string_equal(folder_read(*state, "in.mlir"), "// edited\n");
    workbench_close(&bench);
}

static void a_sealed_session_uses_no_file_or_program(void **state)
{
    const char *path = folder_write(*state, "in.mlir", workbench_chain);
    Workbench bench = workbench_open(workbench_chain);
    bench.session->sealed = bench.session->allow_exec = bench.session->allow_write = true;
    static const char *const commands[] = {"load", "source", "write", "export script", "pipe cat"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_int_equal(workbench_try(&bench, "%s %s", commands[i], path), STATUS_NO);
        assert_contains(buffer_text(&bench.err), "may not use files or programs");
    }
    assert_int_equal(workbench_script(&bench, "load other\n| my.op\n"), STATUS_OK);
    workbench_close(&bench);
}

static void the_database_and_its_side_files_are_private(void **state)
{
    folder_write(*state, "in.mlir", workbench_chain);
    const char *const script =
        "umask 0; unset PERMSCOPE_DB; XDG_DATA_HOME=relative \"$0\" batch in.mlir --session s "
        "-e 'pipe cat; cd .local/share; stat -c \"%a %n\" permscope permscope/* >&2'";
    const ProgramResult result =
        PROGRAM_RUN(*state, .program = "sh", .arguments = WORDS("-c", script, PERMSCOPE_BINARY));
    assert_contains(result.err, "700 permscope\n600 permscope/sessions.db\n"
                                "600 permscope/sessions.db-shm\n600 permscope/sessions.db-wal\n");
    assert_false(folder_has(*state, "relative"));
}

static void batch_fails_if_its_named_session_is_not_saved(void **state)
{
    folder_write(*state, "in.mlir", workbench_chain);
    ProgramResult result = RUN("batch", "in.mlir", "--db", "in.mlir/db", "--session", "s", "-erun");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "session s is not saved");
    assert_refused(RUN("batch", "--session", "s", "-eecho"), "nothing is saved");
}

static void a_line_end_in_a_name_stays_in_the_markdown_heading(void **state)
{
    folder_write(*state, "a\n# b.mlir", workbench_chain);
    assert_contains(RUN("batch", "a\n# b.mlir", "-e", "export markdown -").out,
                    "# a\\\\x0A\\# b.mlir\n\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_script_stays_in_its_folder_and_replaces_nothing),
        folder_test(a_script_creates_files_and_can_run_again),
        folder_test(the_user_and_allow_write_reach_any_file),
        folder_test(nothing_overwrites_the_database),
        folder_test(nothing_overwrites_a_loaded_rule_file),
        folder_test(an_export_spares_the_input_of_a_stored_session),
        folder_test(write_keeps_edits_made_since_the_file_was_opened),
        folder_test(a_sealed_session_uses_no_file_or_program),
        folder_test(the_database_and_its_side_files_are_private),
        folder_test(batch_fails_if_its_named_session_is_not_saved),
        folder_test(a_line_end_in_a_name_stays_in_the_markdown_heading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
