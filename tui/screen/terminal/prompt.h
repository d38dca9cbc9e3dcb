/* Commands typed at a libedit prompt, without the screen. */
#pragma once

#include "core/session/command.h"
#include "store/store.h"

/* Reads and runs commands until `quit` or the end of input, with completion and the history that
 * `store` keeps. A failed command does not end it. Ctrl-C drops the line or stops the command. */
Status prompt_run(Session *session, Store *store, const Output *output);
/* What Tab inserts after `before`; `choices` gets the candidates, inert, if there are several. */
void prompt_complete(const Session *session, Span before, Buffer *insertion, Buffer *choices);
