#include "tui/screen/terminal/prompt.h"

#include <signal.h>

#include "core/session/complete.h"
#include "tui/progress_line.h"
#include "tui/screen/terminal/editor.h"

enum { MOST_CHOICES = 100 };

static volatile sig_atomic_t interrupted;

void prompt_complete(const Session *session, Span before, Buffer *insertion, Buffer *choices)
{
    Completions found = complete_line(session, before);
    const size_t typed = before.length - found.start;
    if (found.words.count && found.shared > typed)
        buffer_add_inert(insertion, (Span){found.words.at[0] + typed, found.shared - typed});
    if (found.words.count == 1 && !span_ends_with(span_of(found.words.at[0]), "/"))
        buffer_add_char(insertion, ' ');
    for (size_t i = 0; found.words.count > 1 && i < found.words.count && i < MOST_CHOICES; i++) {
        buffer_add_inert(choices, span_of(found.words.at[i]));
        buffer_add_text(choices, "  ");
    }
    buffer_add_text(choices, found.words.count > MOST_CHOICES ? "..." : "");
    completions_free(&found);
}

static void complete(void *session, Span before, Buffer *insertion, Buffer *choices)
{
    prompt_complete(session, before, insertion, choices);
}

static void note_interrupt(int number)
{
    interrupted = number;
}

static bool goes_on(void *context, const char *activity, int64_t done, int64_t total)
{
    return !interrupted && progress_line_report(context, activity, done, total);
}

Status prompt_run(Session *session, Store *store, const Output *output)
{
    Editor *editor = editor_open(store, (EditorHooks){.complete = complete, .context = session});
    struct sigaction former;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, &former);
    const Progress *former_progress = session->progress;
    const Progress progress = {.report = goes_on};
    session->progress = &progress;
    Buffer line = {0};
    for (EditorEnd end = EDITOR_ACCEPTED; end != EDITOR_AT_END && !session->quit;) {
        buffer_truncate(&line, 0);
        end = editor_read(editor, "", &line);
        interrupted = 0;
        buffer_add_text(output->out, end == EDITOR_ACCEPTED ? "" : "\n");
        editor_remember(editor, buffer_text(&line));
        const Status status =
            command_run(session, &(CommandLine){.text = buffer_span(&line)}, output);
        progress_line_clear();
        if (output->flush)
            output->flush(output, buffer_span(&line), status);
    }
    buffer_free(&line);
    session->progress = former_progress;
    sigaction(SIGINT, &former, NULL);
    editor_close(editor);
    return STATUS_OK;
}
