#include "core/base/file.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/folder.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

static void every_byte_comes_back(void **state)
{
    const char *path = folder_path(*state, "bytes");
    Buffer contents = {0}, error = {0};
    assert_true(file_write(path, SPAN("a\0\r\n\xFF"), &error));
    assert_true(file_read(path, &contents, &error));
    assert_true(span_equal(buffer_span(&contents), SPAN("a\0\r\n\xFF")));
    buffer_free(&contents);
}

static void writing_follows_a_link_and_keeps_the_mode_but_for_setuid(void **state)
{
    const char *target = folder_write(*state, "target", "old"), *link = folder_path(*state, "link");
    assert_int_equal(chmod(target, 06750) | symlink(target, link), 0);
    assert_true(file_write(link, SPAN("new"), &(Buffer){0}));
    assert_string_equal(folder_read(*state, "target"), "new");
    struct stat status;
    assert_int_equal(stat(target, &status), 0);
    assert_int_equal(status.st_mode & 07777, 0750);
}

static void writing_follows_a_link_to_a_new_file(void **state)
{
    assert_int_equal(symlink("new", folder_path(*state, "link")), 0);
    folder_write(*state, "link", "text");
    assert_string_equal(folder_read(*state, "new"), "text");
}

static void a_write_that_fails_halfway_leaves_the_old_file(void **state)
{
    const char *path = folder_write(*state, "out", "old");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max}), 0);
    Buffer error = {0};
    const bool written = file_write(path, SPAN("longer than the limit"), &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_false(written);
    assert_contains(buffer_text(&error), path);
    assert_string_equal(folder_read(*state, "out"), "old");
    buffer_free(&error);
}

/* The limit on size sends a deadly signal in the middle of the write, as a hang-up might. */
static void a_signal_leaves_no_temporary_file(void **state)
{
    const char *path = folder_write(*state, "out", "old");
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
        _exit(file_write(path, SPAN("longer than the limit"), &(Buffer){0}));
    }
    assert_int_equal(program_wait(child), 128 + SIGXFSZ);
    const char *files = PROGRAM_RUN(*state, .program = "ls", .arguments = WORDS("-A")).out;
    assert_lacks(files, "tmp");
    assert_string_equal(folder_read(*state, "out"), "old");
}

static void a_refused_read_names_the_path_and_the_cause(void **state)
{
    Buffer contents = {0}, error = {0};
    assert_false(file_read(folder_path(*state, "absent"), &contents, &error));
    assert_contains(buffer_text(&error), "absent: No such file");
    const char *huge = folder_write(*state, "huge", "");
    assert_int_equal(truncate(huge, (off_t)MAX_INPUT_BYTES + 1), 0);
    assert_false(file_read(huge, &contents, &error));
    assert_contains(buffer_text(&error), "huge: it is larger than the input limit of 2 GiB");
    buffer_free(&contents);
    buffer_free(&error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(every_byte_comes_back),
        folder_test(writing_follows_a_link_and_keeps_the_mode_but_for_setuid),
        folder_test(writing_follows_a_link_to_a_new_file),
        folder_test(a_write_that_fails_halfway_leaves_the_old_file),
        folder_test(a_signal_leaves_no_temporary_file),
        folder_test(a_refused_read_names_the_path_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
