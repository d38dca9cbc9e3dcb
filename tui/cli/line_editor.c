#include "tui/cli/line_editor.h"

#include <errno.h>
#include <stdio.h>

/* libedit's History would clash with the session's. */
#define History EditHistory
#include <histedit.h>
#undef History

#include "core/session/complete.h"
#include "tui/cli/console.h"

enum { HISTORY_LINES = 1000, LISTED_COMPLETIONS = 60 };

struct LineEditor {
    EditLine *editor;
    EditHistory *lines;
    const Session *session;
    Store *store;
    Buffer line;
};

static const char *prompt(EditLine *editor)
{
    (void)editor;
    return "(permscope) ";
}

static void list_completions(const Completions *found)
{
    Buffer list = {0};
    for (size_t i = 0; i < found->words.count && i < LISTED_COMPLETIONS; i++)
        buffer_printf(&list, "%s%s", i ? "  " : "\n", found->words.at[i]);
    buffer_add_text(&list, found->words.count > LISTED_COMPLETIONS ? "  ...\n" : "\n");
    console_err(&list);
    buffer_free(&list);
}

static unsigned char complete(EditLine *editor, int key)
{
    (void)key;
    void *client = NULL;
    el_get(editor, EL_CLIENTDATA, &client);
    const LineInfo *info = el_line(editor);
    const Span line = span_between(info->buffer, info->cursor);
    Completions found = complete_line(((const LineEditor *)client)->session, line);
    Buffer rest = {0};
    completions_print_rest(&rest, &found, line);
    if (rest.length)
        el_insertstr(editor, buffer_text(&rest));
    else if (found.words.count)
        list_completions(&found);
    buffer_free(&rest);
    completions_free(&found);
    return CC_REDISPLAY;
}

LineEditor *line_editor_open(const Session *session, Store *store)
{
    LineEditor *self = memory_zeroed(1, sizeof *self);
    *self = (LineEditor){.editor = el_init("permscope", stdin, stderr, stderr),
                         .lines = history_init(),
                         .session = session,
                         .store = store};
    HistEvent event;
    history(self->lines, &event, H_SETSIZE, HISTORY_LINES);
    Arena arena = {0};
    size_t count = 0;
    const char **earlier = store_prompt_lines(store, &arena, &count);
    for (size_t i = 0; i < count; i++)
        history(self->lines, &event, H_ENTER, earlier[i]);
    arena_free(&arena);
    el_set(self->editor, EL_CLIENTDATA, self);
    el_set(self->editor, EL_EDITOR, "emacs");
    el_set(self->editor, EL_SIGNAL, 1);
    el_set(self->editor, EL_PROMPT, prompt);
    el_set(self->editor, EL_HIST, history, self->lines);
    el_set(self->editor, EL_ADDFN, "complete", "Complete a word", complete);
    el_set(self->editor, EL_BIND, "^I", "complete", NULL);
    el_set(self->editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(self->editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    return self;
}

const char *line_editor_read(LineEditor *editor)
{
    int length = 0;
    const char *typed = el_gets(editor->editor, &length);
    if (!typed) {
        /* Ctrl-C drops the line; Ctrl-D ends the input. */
        const bool interrupted = length < 0 && errno == EINTR;
        fputc('\n', stderr);
        return interrupted ? "" : NULL;
    }
    buffer_truncate(&editor->line, 0);
    buffer_add(&editor->line, span_trim(span_of(typed)));
    if (editor->line.length) {
        HistEvent event;
        history(editor->lines, &event, H_ENTER, buffer_text(&editor->line));
        store_add_prompt_line(editor->store, buffer_text(&editor->line));
    }
    return buffer_text(&editor->line);
}

void line_editor_close(LineEditor *editor)
{
    el_end(editor->editor);
    history_end(editor->lines);
    buffer_free(&editor->line);
    free(editor);
}
