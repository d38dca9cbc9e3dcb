#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/path.h"

enum { READ_BYTES = 64 << 10 };

static bool fail(Buffer *error, const char *verb, const char *path)
{
    const char *cause = errno == EFBIG && strcmp(verb, "read") == 0
                            ? "it is larger than the input limit of 2 GiB"
                            : strerror(errno);
    buffer_printf(error, "cannot %s ", verb);
    buffer_add_inert(error, span_of(path));
    buffer_printf(error, ": %s", cause);
    return false;
}

static bool read_all(int descriptor, Buffer *contents)
{
    struct stat status;
    const size_t expected =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected <= MAX_INPUT_BYTES)
        buffer_grow(contents, expected + READ_BYTES + 1);
    while (expected <= MAX_INPUT_BYTES && contents->length <= MAX_INPUT_BYTES) {
        buffer_grow(contents, READ_BYTES);
        const ssize_t count = read(descriptor, contents->data + contents->length,
                                   contents->capacity - contents->length - 1);
        if (count == 0 || (count < 0 && errno != EINTR))
            return count == 0;
        if (count > 0)
            buffer_truncate(contents, contents->length + (size_t)count);
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, Buffer *contents, Buffer *error)
{
    if (strcmp(path, "-") == 0)
        return read_all(STDIN_FILENO, contents) || fail(error, "read", "standard input");
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const bool done =
        (descriptor >= 0 && read_all(descriptor, contents)) || fail(error, "read", path);
    if (descriptor >= 0)
        close(descriptor);
    return done;
}

bool file_read_or_report(const char *path, Buffer *contents, Buffer *messages)
{
    Buffer cause = {0};
    const bool read = file_read(path, contents, &cause);
    if (!read)
        buffer_printf(messages, "error: %s\n", buffer_text(&cause));
    buffer_free(&cause);
    return read;
}

const char *file_shown_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

bool file_is_same(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool file_holds(const char *path, Span contents)
{
    struct stat status;
    Buffer text = {0}, ignored = {0};
    const bool holds = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                       (size_t)status.st_size == contents.length &&
                       file_read(path, &text, &ignored) && span_equal(buffer_span(&text), contents);
    buffer_free(&text);
    buffer_free(&ignored);
    return holds;
}

bool file_is_descriptor(const char *path)
{
    const Span name = span_of(path);
    return span_is_any(name, "/dev/stdin|/dev/stdout|/dev/stderr") ||
           span_starts_with(name, "/dev/fd/") || span_starts_with(name, "/proc/self/fd/");
}

bool file_is_standard_output(const char *path)
{
    return span_is_any(span_of(path), "-|/dev/stdout");
}

typedef struct Contents {
    FileWriter *write;
    const void *source;
} Contents;

static bool write_and_close(FILE *file, Contents contents, bool durable)
{
    if (!file)
        return false;
    contents.write(file, contents.source);
    const bool written =
        !ferror(file) && fflush(file) == 0 && (!durable || fsync(fileno(file)) == 0);
    const int cause = errno;
    const bool closed = fclose(file) == 0;
    if (!written)
        errno = cause;
    return written && closed;
}

/* Signals wait until the temporary file has been renamed or removed. */
static bool replace(const char *path, const struct stat *existing, Contents contents)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    Buffer temporary = {0};
    buffer_printf(&temporary, "%.*s.permscope-%ld.tmp", (int)(basename(path) - path), path,
                  (long)getpid());
    const mode_t mode = existing ? existing->st_mode & ACCESSPERMS : DEFFILEMODE;
    const int descriptor =
        open(buffer_text(&temporary), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0 && existing)
        fchmod(descriptor, mode);
    const bool done = descriptor >= 0 &&
                      write_and_close(fdopen(descriptor, "wb"), contents, existing != NULL) &&
                      rename(buffer_text(&temporary), path) == 0;
    const int cause = errno;
    if (descriptor >= 0 && !done)
        unlink(buffer_text(&temporary));
    buffer_free(&temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return done;
}

static void write_span(FILE *file, const void *source)
{
    const Span *text = source;
    if (text->length)
        fwrite(text->data, text->length, 1, file);
}

bool file_write(const char *path, Span contents, Buffer *error)
{
    return file_write_streamed(path, write_span, &contents, error);
}

bool file_write_streamed(const char *path, FileWriter *writer, const void *source, Buffer *error)
{
    const Contents contents = {writer, source};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    /* Renaming would replace a device, or a log that the shell has opened. */
    if (exists && (!S_ISREG(status.st_mode) || file_is_descriptor(path)))
        return write_and_close(fopen(path, "ab"), contents, false) || fail(error, "write", path);
    char *target = path_resolve(path);
    const bool writable = target && (!exists || access(target, W_OK) == 0);
    const bool done = writable && replace(target, exists ? &status : NULL, contents);
    const bool folder_refuses = !done && exists && writable && errno == EACCES;
    if (!done)
        fail(error, "write", path);
    if (folder_refuses)
        buffer_add_text(error, "; to replace a file whole, its folder must be writable too");
    free(target);
    return done;
}
