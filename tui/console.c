#include "tui/console.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tui/progress_line.h"

static volatile sig_atomic_t interrupted;

static void write_stream(FILE *stream, Span text)
{
    if (!text.length)
        return;
    Buffer inert = {0};
    if (isatty(fileno(stream))) {
        progress_line_clear();
        for (const char *end; (end = span_find(text, "\r\n")) != NULL;) {
            buffer_add_inert(&inert, span_between(text.data, end));
            text = span_between(end + 1, span_end(text));
        }
        buffer_add_inert(&inert, text);
        text = buffer_span(&inert);
    }
    fwrite(text.data, 1, text.length, stream);
    fflush(stream);
    buffer_free(&inert);
}

void console_out(Buffer *text)
{
    write_stream(stdout, buffer_span(text));
    buffer_truncate(text, 0);
}

void console_err(Buffer *text)
{
    write_stream(stderr, buffer_span(text));
    buffer_truncate(text, 0);
}

Status console_finish(Buffer *text, Status status)
{
    (status == STATUS_OK ? console_out : console_err)(text);
    buffer_free(text);
    return status;
}

Status console_fail(Status status, const char *format, ...)
{
    Buffer message = {0};
    buffer_add_text(&message, "permscope: error: ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    buffer_add_char(&message, '\n');
    console_err(&message);
    buffer_free(&message);
    return status;
}

Status console_fail_with(Status status, Buffer *cause)
{
    console_fail(status, "%.*s", SPAN_ARG(span_trim(buffer_span(cause))));
    buffer_free(cause);
    return status;
}

Status console_write_file(const char *path, Span contents)
{
    Buffer error = {0};
    if (!path || file_is_standard_output(path))
        write_stream(stdout, contents);
    else if (!file_write(path, contents, &error))
        return console_fail_with(STATUS_BAD_INPUT, &error);
    return STATUS_OK;
}

static void end_as_interrupted(int number)
{
    (void)number;
    raise(SIGINT);
}

/* Work that does not ask whether to go on is ended by the signal after all. */
static void note_interrupt(int number)
{
    (void)number;
    interrupted = 1;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = end_as_interrupted}, NULL);
    alarm(1);
}

static bool goes_on(void *context, const char *activity, int64_t done, int64_t total)
{
    if (!interrupted)
        return progress_line_report(context, activity, done, total);
    alarm(0);
    return false;
}

const Progress *console_progress(void)
{
    static const Progress progress = {.report = goes_on};
    const struct sigaction once = {.sa_handler = note_interrupt, .sa_flags = (int)SA_RESETHAND};
    interrupted = 0;
    sigaction(SIGINT, &once, NULL);
    return &progress;
}

bool console_is_terminal(void)
{
    const char *kind = getenv("TERM");
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && kind && *kind &&
           strcmp(kind, "dumb") != 0;
}
