#include "core/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"

enum { POLL_MILLISECONDS = 20, CHUNK_BYTES = 1 << 16, MOST_MESSAGE_BYTES = 1 << 20 };

/* A file and not a pipe, so that a command that does not read it all cannot raise SIGPIPE here. */
static int open_input(Span input)
{
    const int file = memfd_create("input", MFD_CLOEXEC);
    for (off_t done = 0; file >= 0 && (size_t)done < input.length;) {
        const ssize_t written = pwrite(file, input.data + done, input.length - done, done);
        if (written < 0) {
            close(file);
            return -1;
        }
        done += written;
    }
    return file;
}

/* In a session of its own it cannot touch the terminal, and it can be killed with its children. */
static int spawn_shell(const char *command, const int streams[3], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const char *const words[] = {"sh", "-c", command, NULL};
    const int error =
        posix_spawn(child, "/bin/sh", &actions, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void read_some(struct pollfd *stream, Buffer *text)
{
    char chunk[CHUNK_BYTES];
    const ssize_t count = read(stream->fd, chunk, sizeof chunk);
    if (count > 0)
        buffer_add(text, (Span){chunk, (size_t)count});
    else if (count == 0 || errno != EINTR)
        stream->fd = -1;
}

/* Returns the child's wait status. What it leaves running may keep the streams open, so its own
 * end counts once they have gone quiet. */
static int collect(pid_t child, struct pollfd streams[2], const Progress *progress,
                   ProcessResult *result)
{
    int status = 0;
    for (;;) {
        const bool closed = streams[0].fd < 0 && streams[1].fd < 0;
        const int ready = poll(streams, 2, closed ? 1 : POLL_MILLISECONDS);
        if (ready == 0 && waitpid(child, &status, WNOHANG) != 0)
            break;
        for (int i = 0; ready > 0 && i < 2; i++)
            if (streams[i].revents)
                read_some(&streams[i], i ? &result->err : &result->out);
        if (result->err.length > MOST_MESSAGE_BYTES)
            buffer_truncate(&result->err, MOST_MESSAGE_BYTES);
        const bool too_long = result->out.length > MAX_INPUT_BYTES;
        if (too_long || !progress_continues(progress, "waiting for the command", 0, 0)) {
            buffer_add_text(&result->failure,
                            too_long ? "printed more than 2 GiB" : "was interrupted");
            kill(-child, SIGKILL);
            waitpid(child, &status, 0);
            return status;
        }
    }
    /* What it wrote between the last poll and its end. */
    for (int i = 0; i < 2; i++)
        if (poll(&streams[i], 1, 0) > 0)
            read_some(&streams[i], i ? &result->err : &result->out);
    return status;
}

ProcessResult process_filter(const char *command, Span input, const Progress *progress)
{
    ProcessResult result = {0};
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    const int in = open_input(input);
    pid_t child = 0;
    const int error = in < 0 || pipe2(out, O_CLOEXEC) || pipe2(err, O_CLOEXEC)
                          ? errno
                          : spawn_shell(command, (const int[]){in, out[1], err[1]}, &child);
    close(in);
    close(out[1]);
    close(err[1]);
    struct pollfd streams[2] = {{out[0], POLLIN, 0}, {err[0], POLLIN, 0}};
    const int status = child > 0 ? collect(child, streams, progress, &result) : 0;
    close(out[0]);
    close(err[0]);
    if (child <= 0)
        buffer_printf(&result.failure, "could not be started: %s", strerror(error));
    else if (!result.failure.length && WIFSIGNALED(status))
        buffer_printf(&result.failure, "was ended by signal %d", WTERMSIG(status));
    else if (!result.failure.length && WEXITSTATUS(status))
        buffer_printf(&result.failure, "ended with status %d", WEXITSTATUS(status));
    return result;
}

void process_result_free(ProcessResult *result)
{
    buffer_free(&result->out);
    buffer_free(&result->err);
    buffer_free(&result->failure);
}
