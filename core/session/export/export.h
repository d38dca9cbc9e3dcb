/* A session written out: as a script that makes it again, and as a handout or a page. */
#pragma once

#include "core/session/session.h"

/* The whole tree, or with `last` only the path to that step. The script needs no other file. */
void export_script(Buffer *out, const Session *session, const Step *last);
/* These write the path to the current state, with graphs, diffs and notes, and end where they
 * began. False if they were interrupted. */
bool export_markdown(Buffer *out, Session *session);
bool export_html(Buffer *out, Session *session);
/* Only the totals, the steps or their counts, the notes and one diff, to fit a code review. */
void export_short_markdown(Buffer *out, Session *session);
