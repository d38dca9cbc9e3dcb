/* libedit has its own `History`, so nothing of core/session can be included here. */
#include "tui/screen/terminal/editor.h"

#include <errno.h>
#include <fcntl.h>
#include <histedit.h>
#include <unistd.h>

enum { HISTORY_SIZE = 1000 };

struct Editor {
    EditLine *line;
    History *history;
    Store *store;
    EditorHooks hooks;
    /* Under ncurses libedit gets a terminal of its own, as it edits on nothing else. */
    int master, slave;
    FILE *sink; /* takes what it draws there */
    Buffer choices;
    bool cancelled;
    char prompt[sizeof "(permscope) "];
};

static Editor *editor_of(EditLine *line)
{
    Editor *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static char *give_prompt(EditLine *line)
{
    return editor_of(line)->prompt;
}

static int give_character(EditLine *line, wchar_t *character)
{
    Editor *editor = editor_of(line);
    const LineInfo *info = el_line(line);
    const int next = editor->cancelled
                         ? EDITOR_CANCEL
                         : editor->hooks.next_character(editor->hooks.context,
                                                        span_between(info->buffer, info->lastchar),
                                                        (size_t)(info->cursor - info->buffer),
                                                        buffer_span(&editor->choices));
    buffer_truncate(&editor->choices, 0);
    editor->cancelled = next == EDITOR_CANCEL;
    *character = editor->cancelled ? L'\n' : (wchar_t)next;
    return 1;
}

static unsigned char complete(EditLine *line, __attribute__((unused)) int character)
{
    Editor *editor = editor_of(line);
    const LineInfo *info = el_line(line);
    Buffer insertion = {0};
    buffer_truncate(&editor->choices, 0);
    editor->hooks.complete(editor->hooks.context, span_between(info->buffer, info->cursor),
                           &insertion, &editor->choices);
    if (insertion.length)
        el_insertstr(line, buffer_text(&insertion));
    buffer_free(&insertion);
    if (editor->hooks.next_character || !editor->choices.length)
        return CC_REFRESH;
    printf("\n%s\n", buffer_text(&editor->choices));
    return CC_REDISPLAY;
}

static bool open_private_terminal(Editor *editor)
{
    editor->master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (editor->master < 0)
        return false;
    const bool ready = grantpt(editor->master) == 0 && unlockpt(editor->master) == 0;
    editor->slave = ready ? open(ptsname(editor->master), O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    if (editor->slave < 0)
        close(editor->master);
    return editor->slave >= 0;
}

static void load_history(Editor *editor)
{
    HistEvent event;
    editor->history = history_init();
    history(editor->history, &event, H_SETSIZE, HISTORY_SIZE);
    history(editor->history, &event, H_SETUNIQUE, 1);
    Arena arena = {0};
    size_t count = 0;
    const char **lines = store_prompt_lines(editor->store, &arena, &count);
    for (size_t i = 0; i < count; i++)
        history(editor->history, &event, H_ENTER, lines[i]);
    arena_free(&arena);
    el_set(editor->line, EL_HIST, history, editor->history);
}

Editor *editor_open(Store *store, EditorHooks hooks)
{
    Editor *editor = memory_zeroed(1, sizeof *editor);
    *editor = (Editor){.store = store, .hooks = hooks, .prompt = "(permscope) "};
    if (hooks.next_character && !open_private_terminal(editor)) {
        free(editor);
        return NULL;
    }
    FILE *nothing = hooks.next_character ? fopen("/dev/null", "r+e") : NULL;
    editor->sink = nothing;
    editor->line = nothing ? el_init_fd("permscope", nothing, nothing, nothing, editor->slave,
                                        editor->slave, editor->slave)
                           : el_init("permscope", stdin, stdout, stderr);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_PROMPT, give_prompt);
    el_set(editor->line, EL_EDITOR, "emacs");
    el_set(editor->line, EL_SIGNAL, !hooks.next_character);
    /* The narrow call would copy these names and never free them. */
    el_wset(editor->line, EL_ADDFN, L"complete", L"Complete a word", complete);
    el_set(editor->line, EL_BIND, "^I", "complete", NULL);
    el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    if (hooks.next_character)
        el_wset(editor->line, EL_GETCFN, give_character);
    load_history(editor);
    return editor;
}

void editor_close(Editor *editor)
{
    el_end(editor->line);
    history_end(editor->history);
    if (editor->sink) {
        fclose(editor->sink);
        close(editor->slave);
        close(editor->master);
    }
    buffer_free(&editor->choices);
    free(editor);
}

EditorEnd editor_read(Editor *editor, const char *start, Buffer *line)
{
    editor->cancelled = false;
    if (*start)
        el_push(editor->line, start);
    int count = 0;
    errno = 0;
    const char *text = el_gets(editor->line, &count);
    if (editor->cancelled || (!text && errno == EINTR))
        return EDITOR_CANCELLED;
    if (!text)
        return EDITOR_AT_END;
    buffer_add(line, span_trim(span_of(text)));
    return EDITOR_ACCEPTED;
}

void editor_remember(Editor *editor, const char *line)
{
    HistEvent event;
    if (*line && history(editor->history, &event, H_ENTER, line) > 0)
        store_add_prompt_line(editor->store, line);
}
