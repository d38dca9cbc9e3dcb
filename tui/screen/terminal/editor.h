/* Line editing through libedit, with completion and a history that the store keeps. */
#pragma once

#include "store/store.h"

typedef struct Editor Editor;

enum { EDITOR_CANCEL = -1 };

typedef struct EditorHooks {
    /* For Tab: what to insert after `before`, and the choices, if there are several. */
    void (*complete)(void *context, Span before, Buffer *insertion, Buffer *choices);
    /* NULL lets libedit have the terminal. Otherwise this shows the line and gives the next
     * character or EDITOR_CANCEL, and the editor must be opened before ncurses starts. */
    int (*next_character)(void *context, Span line, size_t caret, Span choices);
    void *context;
} EditorHooks;

typedef enum EditorEnd { EDITOR_ACCEPTED, EDITOR_CANCELLED, EDITOR_AT_END } EditorEnd;

/* NULL if no pseudo-terminal is to be had. */
Editor *editor_open(Store *store, EditorHooks hooks);
void editor_close(Editor *editor);
/* Appends the line, without its end. It starts out as `start`. */
EditorEnd editor_read(Editor *editor, const char *start, Buffer *line);
void editor_remember(Editor *editor, const char *line);
