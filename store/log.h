/* Keeps a session in the store. When command_run returns, the command and all that it did are on
 * disk, unless log_status says otherwise; then the next command tries again, and nothing is lost.
 */
#pragma once

#include "core/session/session.h"
#include "store/store.h"

typedef struct Log Log;

/* Becomes the session's observer and saves what it holds as a new session. `name` may be NULL;
 * an older session that bears it keeps only its number.
 * Close the log before the session and the store. */
NEVER_NULL Log *log_start(Store *store, Session *session, const char *name);
/* Loads stored session `id` into a new `session`, and goes on logging to it. NULL on failure. */
Log *log_resume(Store *store, Session *session, int64_t id, Buffer *messages);
/* Saves what is still unsaved. False if it cannot. */
bool log_catch_up(Log *log);
void log_close(Log *log);

/* 0 until it has been saved. */
int64_t log_session_id(const Log *log);
/* A text in which the screen keeps its place, "" at first. It is saved with the next command, or at
 * the close. */
const char *log_view(const Log *log);
void log_set_view(Log *log, Span view);

/* Appends "session 7 saved" and gives true, or "not saved: the disk is full" and gives false. */
bool log_status(const Log *log, Buffer *out);
