/* The prompt of `permscope batch` on a terminal, with history and completion. */
#pragma once

#include "core/session/session.h"
#include "store/store.h"

typedef struct LineEditor LineEditor;

LineEditor *line_editor_open(const Session *session, Store *store);
/* The next line, valid until the next call; NULL at the end of input. */
const char *line_editor_read(LineEditor *editor);
void line_editor_close(LineEditor *editor);
