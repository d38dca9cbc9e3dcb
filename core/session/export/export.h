/* A session written out: as a script that makes it again, and as a handout. */
#pragma once

#include "core/session/session.h"

/* The whole tree, or with `last` only the path to that step. The script needs no other file. */
void export_script(Buffer *out, const Session *session, const Step *last);
/* The path to the current state, with graphs, diffs and notes. It ends where it began. */
void export_markdown(Buffer *out, Session *session);
