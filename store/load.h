/* Makes a stored session live again. */
#pragma once

#include "core/session/session.h"
#include "store/store.h"

/* How far a stored session had got when it was read. */
typedef struct Stored {
    int64_t id, revision, commands;
} Stored;

/* Rebuilds the rules, the tree, the place and the settings in a new `session`, and starts no
 * program. Errors and warnings go to `messages`, as whole lines. `stored` may be NULL. */
bool load_session(Store *store, int64_t id, Session *session, Stored *stored, Buffer *messages);
/* Appends what log_set_view last saved. */
void load_view(Store *store, int64_t id, Buffer *view);
