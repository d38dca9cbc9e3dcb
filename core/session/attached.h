/* A session that takes its steps from an outside tool. All but the first two need one attached. */
#pragma once

#include "core/compiler/debuggee.h"
#include "core/session/session.h"

/* Starts the tool at the current state, in place of any other. False, with the cause in `error`. */
bool session_attach(Session *session, const Tool *tool, Buffer *error);
void session_detach(Session *session);

/* Of the current state; NULL if the tool did not lead there. */
const Place *attached_place(const Session *session);
Step *attached_step_at(const Session *session, const Place *place);
/* What the tool does next, after a wait of at most `milliseconds`. The state must have a place. */
const Next *attached_poll(Session *session, int milliseconds);
/* Waits until that is known. It stays pending only if the session's progress says to stop. */
const Next *attached_await(Session *session);
/* Makes the next rewrite, which is known, or goes to the step that has made it before. */
Step *attached_advance(Session *session);
/* Goes to the state at `stop`, which works, with one step for what has not been stepped through.
 * False if it is interrupted or the state cannot be read; Debuggee.next then says which. */
bool attached_reach(Session *session, size_t stop);
/* Whether the current state closes a cycle. If so, `out` gets a line that names it. */
bool attached_in_cycle(const Session *session, Buffer *out);
/* The breakpoint that stops the next rewrite, which is known; or NULL. */
const Breakpoint *attached_breakpoint(const Session *session);

typedef struct NameCount {
    const char *name;
    size_t count;
} NameCount;

/* In order of first mention. Zero-initialise it; its owner calls VEC_FREE. */
typedef VEC(NameCount) Tally;

void tally_add(Tally *tally, const char *name);
/* The patterns that are tried in vain before the next rewrite or the end, the latest first. */
Tally attached_failures(const Session *session);
