#include "core/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"

enum {
    POLL_MILLISECONDS = 20,
    CHUNK_BYTES = 1 << 16,
    PIPE_BYTES = 1 << 20,
    MOST_MESSAGE_BYTES = 1 << 20,
    SHELL_SIGNAL_BASE = 128,
};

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

/* Returns only on failure. */
static void become(const char *const *words, const int streams[3])
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int i = 0; i < 3; i++)
        dup2(streams[i], i);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(words[0], (char *const *)words);
}

/* posix_spawn cannot tie a child's life to its parent's. Returns an errno value. */
static int spawn(const char *const *words, const int streams[3], pid_t *child)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC))
        return errno;
    const pid_t id = fork();
    if (id == 0) {
        become(words, streams);
        _exit(write(report[1], &errno, sizeof errno) > 0);
    }
    int error = id < 0 ? errno : 0;
    close(report[1]);
    while (read(report[0], &error, sizeof error) < 0 && errno == EINTR)
        continue;
    close(report[0]);
    if (error && id > 0)
        waitpid(id, NULL, 0);
    *child = error ? 0 : id;
    return error;
}

static void close_stream(int *stream)
{
    if (*stream >= 0)
        close(*stream);
    *stream = -1;
}

static void note_end(Process *process)
{
    close_stream(&process->streams[0]);
    close_stream(&process->streams[1]);
    process->id = 0;
}

Process process_start(const char *const *words, Span input)
{
    Process process = {0};
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    int in = open_input(input);
    const int error = in < 0 || pipe2(out, O_CLOEXEC) || pipe2(err, O_CLOEXEC)
                          ? errno
                          : spawn(words, (const int[]){in, out[1], err[1]}, &process.id);
    close_stream(&in);
    close_stream(&out[1]);
    close_stream(&err[1]);
    process.streams[0] = out[0];
    process.streams[1] = err[0];
    if (!process.id) {
        buffer_printf(&process.failure, "could not be started: %s", strerror(error));
        note_end(&process);
        return process;
    }
    fcntl(out[0], F_SETPIPE_SZ, PIPE_BYTES);
    fcntl(out[0], F_SETFL, O_NONBLOCK);
    fcntl(err[0], F_SETFL, O_NONBLOCK);
    return process;
}

/* At most what a pipe holds, since a writer may never pause. */
static void read_stream(int *stream, Buffer *text)
{
    char chunk[CHUNK_BYTES];
    for (size_t taken = 0; *stream >= 0 && taken <= PIPE_BYTES; taken += sizeof chunk) {
        const ssize_t count = read(*stream, chunk, sizeof chunk);
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            return;
        if (count > 0)
            buffer_add(text, (Span){chunk, (size_t)count});
        else
            close_stream(stream);
    }
}

static void describe_status(Process *process, int status)
{
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    process->crashed =
        WIFSIGNALED(status) || (code > SHELL_SIGNAL_BASE && code < SHELL_SIGNAL_BASE + NSIG);
    if (WIFSIGNALED(status))
        buffer_printf(&process->failure, "was ended by signal %d", WTERMSIG(status));
    else if (code)
        buffer_printf(&process->failure, "ended with status %d", code);
}

/* What it leaves running may keep the streams open, so its own end is what counts. */
static void attend(Process *process)
{
    int status = 0;
    const bool ended = waitpid(process->id, &status, WNOHANG) != 0;
    read_stream(&process->streams[0], &process->out);
    read_stream(&process->streams[1], &process->err);
    if (process->err.length > MOST_MESSAGE_BYTES)
        buffer_truncate(&process->err, MOST_MESSAGE_BYTES);
    if (ended) {
        describe_status(process, status);
        note_end(process);
    } else if (process->out.length > MAX_INPUT_BYTES) {
        process_stop(process, "printed more than 2 GiB");
    }
}

void processes_attend(Process *const *processes, size_t count, int milliseconds)
{
    VEC(struct pollfd) streams = {0};
    for (size_t i = 0; i < count; i++) {
        const Process *process = processes[i];
        for (size_t k = 0; process->id && k < 2; k++)
            VEC_PUSH(streams, (struct pollfd){process->streams[k], POLLIN, 0});
        if (process->id && process->streams[0] < 0 && process->streams[1] < 0)
            milliseconds = milliseconds > 0;
    }
    if (streams.count)
        poll(streams.at, streams.count, milliseconds);
    VEC_FREE(streams);
    for (size_t i = 0; i < count; i++)
        if (processes[i]->id)
            attend(processes[i]);
}

void process_stop(Process *process, const char *failure)
{
    if (!process->id)
        return;
    kill(-process->id, SIGKILL);
    while (waitpid(process->id, NULL, 0) < 0 && errno == EINTR)
        continue;
    buffer_add_text(&process->failure, failure);
    note_end(process);
}

void process_free(Process *process)
{
    process_stop(process, "");
    buffer_free(&process->out);
    buffer_free(&process->err);
    buffer_free(&process->failure);
}

Process process_filter(const char *command, Span input, const Progress *progress)
{
    Process process = process_start((const char *const[]){"/bin/sh", "-c", command, NULL}, input);
    while (process.id) {
        processes_attend((Process *const[]){&process}, 1, POLL_MILLISECONDS);
        if (!progress_continues(progress, "waiting for the command", 0, 0))
            process_stop(&process, "was interrupted");
    }
    return process;
}
