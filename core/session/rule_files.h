/* Loads the user's ops and rules into a session. */
#pragma once

#include "core/session/session.h"

/* A path that was loaded before is loaded again in its place. Its new rules are enabled,
 * and the history keeps its steps; if it declares other ops, they get new modules. On false, with
 * located errors, the session is as it was. */
bool session_load_rules(Session *session, const char *path, Span text, Buffer *messages);
/* Goes back to the built-in ops and the default options. No module may be open. */
void session_forget_rules(Session *session);
