/* Writers that are killed, and writers that compete. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/logged.h"
#include "tests/support/testing.h"

#define MEMORY_FOLDER "/dev/shm"

enum { KILLS = 200, KILLS_PER_DATABASE = 20, WRITERS = 8, STEPS_PER_WRITER = 40 };

/* Sends a byte for each step that its status line would show as saved. */
static _Noreturn void write_steps(Folder *folder, const char *name, int steps, int receipts)
{
    Logged logged = logged_start(folder, workbench_open(workbench_chain), name);
    for (int i = 0; i < steps; i++) {
        workbench_try(&logged.bench, "goto %d", i % 3);
        if (workbench_try(&logged.bench, "step") != STATUS_OK ||
            !log_status(logged.log, &logged.bench.err) || write(receipts, "+", 1) != 1)
            _exit(1);
    }
    logged_close(&logged);
    _exit(0);
}

typedef struct Writer {
    pid_t process;
    int receipts;
    char name[16];
} Writer;

static Writer start_writer(Folder *folder, int number, int steps)
{
    Writer writer = {.name = {'w', (char)('a' + number)}};
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    writer.process = fork();
    assert_true(writer.process >= 0);
    if (writer.process == 0)
        write_steps(folder, writer.name, steps, ends[1]);
    close(ends[1]);
    writer.receipts = ends[0];
    return writer;
}

static size_t read_receipts(const Writer *writer, size_t most)
{
    size_t count = 0;
    for (char byte; count < most && read(writer->receipts, &byte, 1) == 1;)
        count++;
    return count;
}

static int finish_writer(const Writer *writer)
{
    int status = 0;
    assert_int_equal(waitpid(writer->process, &status, 0), writer->process);
    close(writer->receipts);
    return status;
}

static size_t stored_steps(Folder *folder, const char *name)
{
    Logged resumed = logged_resume(folder, name);
    const size_t steps = resumed.bench.session->history.steps.count - 1;
    logged_close(&resumed);
    return steps;
}

/* The first kill in a folder may fall while the database is being made. */
static size_t kill_one(Folder *folder, Random *random, int number)
{
    const Writer writer = start_writer(folder, number, INT32_MAX);
    size_t acknowledged = read_receipts(&writer, number ? (size_t)random_below(random, 6) : 0);
    usleep((useconds_t)random_below(random, 3000));
    assert_int_equal(kill(writer.process, SIGKILL), 0);
    acknowledged += read_receipts(&writer, SIZE_MAX);
    assert_true(WIFSIGNALED(finish_writer(&writer)));
    if (acknowledged)
        assert_in_range(stored_steps(folder, writer.name), acknowledged, acknowledged + 1);
    assert_string_equal(database_ask(folder, "PRAGMA integrity_check"), "ok");
    return acknowledged;
}

TEST(no_kill_loses_an_acknowledged_step)
{
    /* A kill leaves the kernel's cache intact, so waiting for a disk would show nothing more. */
    if (access(MEMORY_FOLDER, W_OK) == 0)
        setenv("TMPDIR", MEMORY_FOLDER, 1);
    Random random = {9};
    size_t acknowledged = 0;
    for (int round = 0; round < KILLS / KILLS_PER_DATABASE; round++) {
        Folder folder = folder_create();
        for (int i = 0; i < KILLS_PER_DATABASE; i++)
            acknowledged += kill_one(&folder, &random, i);
        folder_remove(&folder);
    }
    assert_true(acknowledged > KILLS);
}

static void concurrent_writers_lose_nothing(void **state)
{
    Writer writers[WRITERS];
    for (int i = 0; i < WRITERS; i++)
        writers[i] = start_writer(*state, i, STEPS_PER_WRITER);
    for (int i = 0; i < WRITERS; i++) {
        assert_int_equal(read_receipts(&writers[i], SIZE_MAX), STEPS_PER_WRITER);
        assert_int_equal(finish_writer(&writers[i]), 0);
    }
    for (int i = 0; i < WRITERS; i++)
        assert_int_equal(stored_steps(*state, writers[i].name), STEPS_PER_WRITER);
    assert_string_equal(database_ask(*state, "PRAGMA integrity_check"), "ok");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(concurrent_writers_lose_nothing),
        cmocka_unit_test(no_kill_loses_an_acknowledged_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
