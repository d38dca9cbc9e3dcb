#include "tests/support/program.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/testing.h"

enum { DEADLINE_SECONDS = 120, CANNOT_START = 127, SIGNALLED = 128 };

_Noreturn void program_become(Folder *folder, const ProgramCall *call)
{
    setenv("HOME", folder->path, 1);
    setenv("PERMSCOPE_DB", folder_path(folder, "sessions.db"), 1);
    for (const char *const *entry = call->environment; entry && *entry; entry++)
        putenv(memory_string(*entry));

    VEC(char *) words = {0};
    VEC_PUSH(words, memory_string(call->program ? call->program : PERMSCOPE_BINARY));
    for (const char *const *word = call->arguments; word && *word; word++)
        VEC_PUSH(words, memory_string(*word));
    VEC_PUSH(words, NULL);

    alarm(DEADLINE_SECONDS);
    if (chdir(folder->path) == 0)
        execvp(words.at[0], words.at);
    perror(words.at[0]);
    _exit(CANNOT_START);
}

int program_wait(pid_t child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

static const char *collect(Folder *folder, FILE *stream)
{
    assert_int_equal(fseek(stream, 0, SEEK_END), 0);
    const size_t size = (size_t)ftell(stream);
    char *text = arena_alloc(&folder->arena, size + 1);
    rewind(stream);
    assert_int_equal(fread(text, 1, size, stream), size);
    return text;
}

ProgramResult program_run(Folder *folder, const ProgramCall *call)
{
    FILE *streams[3] = {tmpfile(), tmpfile(), tmpfile()};
    assert_true(streams[0] && streams[1] && streams[2]);
    fputs(call->input ? call->input : "", streams[0]);
    rewind(streams[0]);

    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        for (int i = 0; i < 3; i++)
            dup2(fileno(streams[i]), i);
        program_become(folder, call);
    }
    const int status = program_wait(child);

    const ProgramResult result = {
        .status = status,
        .out = collect(folder, streams[1]),
        .err = collect(folder, streams[2]),
    };
    for (int i = 0; i < 3; i++)
        fclose(streams[i]);
    return result;
}
