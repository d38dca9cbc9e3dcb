/* `sessions`, `resume` and `replay`, through the built program. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/logged.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

#define RUN(...) PROGRAM_RUN(*state, .arguments = WORDS(__VA_ARGS__))
#define FIXTURE(name) PERMSCOPE_SOURCE_DIR "/tests/fixtures/" name

/* Gives the module at the session's place, and removes the file. */
static const char *record_session(void **state, const char *name)
{
    const char *path = folder_write(*state, "in.mlir", workbench_chain);
    const ProgramResult result =
        RUN("batch", "in.mlir", "--session", name, "-erun", "-emark done", "-egoto 0",
            "-eapply stablehlo.compose %c", "-enote another way", "-eprint");
    assert_int_equal(result.status, 0);
    assert_int_equal(unlink(path), 0);
    return result.out;
}

static void a_session_outlives_its_file_and_its_script_the_database(void **state)
{
    const char *module = record_session(state, "mine");
    assert_contains(RUN("resume").out, "step 4: stablehlo.compose %c");
    assert_int_equal(mkdir(folder_path(*state, "mine"), 0700), 0);
    assert_string_equal(RUN("replay", "mine", "-o", "-").out, module);
    Folder empty = folder_create();
    folder_write(&empty, "s", RUN("sessions", "export", "1").out);
    const ProgramResult result = PROGRAM_RUN(&empty, .arguments = WORDS("replay", "s", "-o", "m"));
    assert_string_equal(result.out, "ok   s: 4 steps; ends with 2 transposes, 216 B\n");
    assert_string_equal(folder_read(&empty, "m"), module);
    assert_false(folder_has(&empty, "sessions.db"));
    folder_remove(&empty);
}

static void batch_goes_on_with_a_named_session(void **state)
{
    record_session(state, "mine");
    assert_int_equal(RUN("batch", "--session", "mine", "-e", "goto done").status, 0);
    const char *shown = RUN("sessions", "show", "mine").out;
    assert_contains(shown, "* 3 stablehlo.identity %c (0 transposes) [done]");
    assert_contains(shown, "# another way");
    assert_contains(shown, "  goto done\n");
}

static void options_override_the_settings_of_a_stored_session(void **state)
{
    record_session(state, "mine");
    assert_contains(RUN("resume", "--patterns", "none").out, "rewrites:\nnone\n");
    assert_contains(RUN("--session", "mine").out, "rewrites:\nnone\n");
    assert_string_equal(
        RUN("batch", "--session=1", "--order=bottom-up", "--fold-limit=5", "--check", "-esettings")
            .out,
        "use none\nset order bottom-up\nset fold-limit 5\nset check on\n");
    assert_contains(RUN("batch", "--session", "mnie", "-e", "run").err, "did you mean mine?");
}

static void an_output_never_replaces_the_database_or_the_script(void **state)
{
    record_session(state, "mine");
    const char *script = folder_write(*state, "s", RUN("sessions", "export").out);
    assert_contains(RUN("sessions", "export", "-o", "sessions.db").err, "is the session database");
    assert_contains(RUN("replay", "s", "-o", "./sessions.db").err, "is the session database");
    assert_contains(RUN("replay", "s", "-o", script).err, "is the script");
    assert_int_equal(RUN("replay", "s", "mine").status, 0);
    assert_int_equal(RUN("sessions", "-o", "list").status, 0);
    assert_contains(folder_read(*state, "list"), "mine");
}

static void a_replay_to_standard_output_writes_only_the_module(void **state)
{
    folder_write(*state, "in.mlir", workbench_chain);
    folder_write(*state, "s", "load in.mlir\necho hello\n");
    assert_string_equal(RUN("replay", "s", "-o", "-").out, workbench_chain);
}

static void sessions_are_listed_renamed_and_removed(void **state)
{
    assert_contains(RUN("sessions").err, "no session in ");
    record_session(state, "one");
    record_session(state, "two");
    assert_contains(RUN("sessions", "rename", "1", "two").err, "already named two");
    assert_int_equal(RUN("sessions", "rename", "one", "it's; --").status, 0);
    assert_int_equal(RUN("sessions", "rm", "two", "tow").status, 2);
    const char *listed = RUN("sessions").out;
    assert_contains(strstr(listed, "2  two"), "1  it's; --");
    assert_int_equal(RUN("sessions", "rm", "two").status, 0);
    assert_lacks(RUN("sessions", "list").out, "two");
    assert_int_equal(RUN("replay", "it's; --").status, 0);
}

static void an_export_can_be_one_path_or_a_handout(void **state)
{
    record_session(state, "mine");
    const char *path = RUN("sessions", "export", "--to", "done").out;
    assert_contains(path, "apply stablehlo.identity");
    assert_lacks(path, "goto");
    assert_contains(RUN("sessions", "export", "--markdown").out, "\nanother way\n");
    assert_int_equal(RUN("sessions", "export", "--to", "9").status, 2);
}

static void replay_gives_a_verdict_for_each_script_and_a_count(void **state)
{
    record_session(state, "mine");
    char *script = (char *)RUN("sessions", "export").out;
    folder_write(*state, "good", script);
    strstr(script, "%x, dims = [1, 0, 2]")[12] = '9';
    folder_write(*state, "bad", script);
    const ProgramResult result = RUN("replay", "bad", "good", "mine");
    assert_string_equal(result.out, "FAIL bad: line 17: apply stablehlo.compose %b\n"
                                    "ok   good: 4 steps; ends with 2 transposes, 216 B\n"
                                    "ok   mine: 4 steps; ends with 2 transposes, 216 B\n"
                                    "2 passed, 1 failed\n");
    assert_contains(result.err, "bad:17:1: error: ");
    assert_contains(result.err, "recorded:");
    assert_int_equal(result.status, 1);
    assert_int_equal(RUN("replay", "bad", "-o", "out").status, 1);
    assert_false(folder_has(*state, "out"));
    folder_write(*state, "blank", "# nothing\n");
    assert_int_equal(RUN("replay", "blank").status, 2);
    assert_int_equal(RUN("replay", "good", "missing").status, 2);
}

static void replay_runs_the_steps_on_another_input(void **state)
{
    record_session(state, "mine");
    RUN("sessions", "export", "--to", "done", "-o", "s");
    char *other = memory_string(workbench_chain);
    for (char *at = other; (at = strstr(at, "f32")) != NULL;)
        *at = 'i';
    folder_write(*state, "other.mlir", other);
    free(other);
    assert_contains(RUN("replay", "s", "--input", "other.mlir", "-o", "-").out,
                    "return %x : tensor<3x3x3xi32>");
    folder_write(*state, "other.mlir", "foo.op\n");
    assert_int_equal(RUN("replay", "s", "--input", "other.mlir").status, 1);
}

static void batch_says_when_its_session_is_not_saved(void **state)
{
    folder_write(*state, "sessions.db", workbench_chain);
    const ProgramResult result =
        RUN("batch", "sessions.db", "--session", "s", "-e", "run", "-e", "export script s");
    assert_contains(result.err, "warning: not saved: the database is damaged");
    assert_int_equal(result.status, 1);
    assert_int_equal(RUN("replay", "s").status, 0);
    assert_int_equal(RUN("sessions").status, 2);
}

static void the_default_database_is_in_the_data_folder(void **state)
{
    folder_write(*state, "in.mlir", workbench_chain);
    const char *const *batch = WORDS("batch", "in.mlir", "--session", "s");
    PROGRAM_RUN(*state, .arguments = batch, .environment = WORDS("PERMSCOPE_DB", "XDG_DATA_HOME"));
    assert_true(folder_has(*state, ".local/share/permscope/sessions.db"));
    Buffer setting = {0};
    buffer_printf(&setting, "XDG_DATA_HOME=%s", folder_path(*state, "x"));
    PROGRAM_RUN(*state, .arguments = batch, .environment = WORDS("PERMSCOPE_DB", setting.data));
    buffer_free(&setting);
    assert_true(folder_has(*state, "x/permscope/sessions.db"));
    const ProgramResult homeless = PROGRAM_RUN(
        *state, .arguments = batch, .environment = WORDS("PERMSCOPE_DB", "XDG_DATA_HOME", "HOME"));
    assert_contains(homeless.err, "not saved: HOME is not set; give --db");
    assert_int_equal(homeless.status, 1);
}

static void install_fixture(void **state, const char *fixture, const char *mode)
{
    assert_int_equal(
        PROGRAM_RUN(*state, .program = "install", .arguments = WORDS(mode, fixture, "sessions.db"))
            .status,
        0);
}

/* The fixtures are never made again: every release has to read them as they are. */
static void the_frozen_script_and_database_of_format_1_still_open(void **state)
{
    const char *const script = FIXTURE("format-1.script");
    const char *expected =
        PROGRAM_RUN(*state, .program = "cat", .arguments = WORDS(FIXTURE("format-1.mlir"))).out;
    assert_contains(expected, "[[1, 4], [2, 5], [3, 6]]");
    assert_string_equal(RUN("replay", script, "-o", "-").out, expected);
    const char *const database = FIXTURE("format-1.db");
    install_fixture(state, database, "-m600");
    assert_string_equal(RUN("batch", "--session", "frozen", "-e", "print").out, expected);
    const char *shown = RUN("sessions", "show", "frozen").out;
    assert_contains(shown, "benefit any.cse 3\nset order bottom-up\nset fold-limit 6\n");
    assert_contains(shown, "\\ 2 stablehlo.compose %c (3 transposes, 240 B) [outer first]\n");
    assert_contains(shown, "# the \"inner\" pair\n");
    assert_contains(shown, "3 some pass (0 transposes)");
    assert_contains(RUN("learn").out, "done  01-permutation");
}

/* It has a rule that is corrected between two steps, a digest, a tool's step and a pipe. */
static void the_frozen_script_and_database_of_format_2_still_open(void **state)
{
    const char *const script = FIXTURE("format-2.script");
    const char *expected =
        PROGRAM_RUN(*state, .program = "cat", .arguments = WORDS(FIXTURE("format-2.mlir"))).out;
    assert_contains(expected, "order = [1, 0, 2]");
    assert_string_equal(RUN("replay", script, "-o", "-").out, expected);
    install_fixture(state, FIXTURE("format-2.db"), "-m600");
    const ProgramResult result = RUN("batch", "--session", "frozen", "-e", "print");
    assert_string_equal(result.out, expected);
    assert_string_equal(result.err, "");
    assert_int_equal(RUN("batch", "--session", "frozen", "-e", "goto 1", "-e", "check").status, 1);
    assert_contains(RUN("sessions", "export").out, "\nexpect bytes <=40KiB\n");
}

static mode_t database_mode(void **state)
{
    struct stat status;
    assert_int_equal(stat(folder_path(*state, "sessions.db"), &status), 0);
    return status.st_mode & ACCESSPERMS;
}

/* Format 1 kept them only among the commands, without the options of the command line. */
static void sessions_of_format_1_export_their_expectations(void **state)
{
    install_fixture(state, FIXTURE("format-1-expectations.db"), "-m644");
    const char *script = RUN("sessions", "export", "ord").out;
    assert_contains(script, "format 1\n");
    assert_contains(script, "use tosa.compose,tosa.to-reshape-eager\nexpect outcomes 2\nuse "
                            "default\nexpect transposes 2\n\n# step 1");
    assert_contains(script, "\nexpect equal\n\nend\n");
    assert_lacks(script, "break");
    assert_contains(RUN("sessions", "export", "cyc").out, "\nexpect cycle\n\n# step 1");
    const ProgramResult result = RUN("replay", "ord", "cyc", "lost");
    assert_int_equal(result.status, 0);
    assert_contains(result.err,
                    "the settings under which `expect cycle` held at step 0 are not known");
    assert_int_equal(database_mode(state), 0600);
}

static void a_database_that_a_group_writes_stays_shared(void **state)
{
    install_fixture(state, FIXTURE("format-1.db"), "-m660");
    assert_contains(RUN("sessions").out, "frozen");
    assert_int_equal(database_mode(state), 0660);
}

static void a_read_only_database_of_format_1_opens_and_stays_as_it_is(void **state)
{
    enum { NOBODY = 65534 };
    install_fixture(state, FIXTURE("format-1-expectations.db"), "-m444");
    assert_int_equal(chmod(((Folder *)*state)->path, 0755), 0);
    /* Modes do not bind root. */
    const uid_t user = getuid();
    if (user == 0 && setresuid(NOBODY, NOBODY, 0) != 0)
        skip();
    Logged logged = logged_resume(*state, "ord");
    assert_contains(workbench_run(&logged.bench, "export script -"), "expect outcomes 2");
    assert_contains(logged_status(&logged), "read-only");
    logged_close(&logged);
    assert_int_equal(setresuid(user, user, user), 0);
    assert_int_equal(
        PROGRAM_RUN(*state, .program = "cmp",
                    .arguments = WORDS(FIXTURE("format-1-expectations.db"), "sessions.db"))
            .status,
        0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_session_outlives_its_file_and_its_script_the_database),
        folder_test(batch_goes_on_with_a_named_session),
        folder_test(options_override_the_settings_of_a_stored_session),
        folder_test(an_output_never_replaces_the_database_or_the_script),
        folder_test(a_replay_to_standard_output_writes_only_the_module),
        folder_test(sessions_are_listed_renamed_and_removed),
        folder_test(an_export_can_be_one_path_or_a_handout),
        folder_test(replay_gives_a_verdict_for_each_script_and_a_count),
        folder_test(replay_runs_the_steps_on_another_input),
        folder_test(batch_says_when_its_session_is_not_saved),
        folder_test(the_default_database_is_in_the_data_folder),
        folder_test(the_frozen_script_and_database_of_format_1_still_open),
        folder_test(the_frozen_script_and_database_of_format_2_still_open),
        folder_test(sessions_of_format_1_export_their_expectations),
        folder_test(a_database_that_a_group_writes_stays_shared),
        folder_test(a_read_only_database_of_format_1_opens_and_stays_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
