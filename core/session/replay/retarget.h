/* Carries a script's addresses over to another input. The script also runs on its own module, out
 * of sight, so that each address can be resolved there and its op looked for in the other. */
#pragma once

#include "core/session/replay/counterpart.h"
#include "core/session/script/script.h"

/* Set `recorded`, a new session that it then owns, and `actual`; zero the rest. */
typedef struct Retarget {
    Session *recorded, *actual;
    size_t renamed; /* how many addresses it has changed */

    /* Private. */
    bool is_lost;     /* the script has failed on its own module, so names are all that is left */
    Map counterparts; /* by recorded module */
    Map made;         /* from an op that a recorded step made to the one that the actual step did */
    size_t actual_steps;
    uint64_t actual_version;
    Buffer *error;
} Retarget;

/* Appends `line` with the actual module's addresses. False, with the cause, if one is in doubt. */
bool retarget_line(Retarget *retarget, Span line, Buffer *out, Buffer *error);
/* After the actual session has run what retarget_line made of `line`. */
void retarget_follow(Retarget *retarget, const CommandLine *line);
void retarget_free(Retarget *retarget);
